"""Long work that survives a restart, and the worker that does it."""
