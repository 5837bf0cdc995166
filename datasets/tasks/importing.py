"""Moved to `datasets.versions.importing`."""

from datasets.versions.importing import TaskImport, import_tasks

__all__ = ["TaskImport", "import_tasks"]
