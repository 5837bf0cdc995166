"""Pages that list, search and edit a dataset's tasks, and publish its versions."""
