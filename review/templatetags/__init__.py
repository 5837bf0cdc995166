"""Tags and filters for review's pages."""
