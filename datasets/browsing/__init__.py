"""Pages that list, search and edit a dataset's tasks."""
