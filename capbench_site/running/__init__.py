"""Running the product: the command line, the server, its health and backups."""
