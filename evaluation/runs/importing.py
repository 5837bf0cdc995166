from evaluation.importing.runs import import_run
from evaluation.runs.models import COLUMNS, USAGE

__all__ = ["COLUMNS", "USAGE", "import_run"]
