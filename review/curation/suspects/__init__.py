"""Tasks whose key is probably wrong."""
