"""One reader for tasks, runs and decisions, whatever file they come in. No Django here."""

from .arguments import add_read_arguments, read_options
from .fields import FIELDS, Field, fields_for
from .previews import Preview, preview
from .reader import decisions_from_records, read_decisions, read_rows, rows_from_records
from .readings import Reading
from .rows import DecisionRow, InputError, InputRow, Problem, Purpose, Question, ReadOptions
from .together import as_one, told_apart

__all__ = [
    "FIELDS",
    "DecisionRow",
    "Field",
    "InputError",
    "InputRow",
    "Preview",
    "Problem",
    "Purpose",
    "Question",
    "ReadOptions",
    "Reading",
    "add_read_arguments",
    "as_one",
    "decisions_from_records",
    "fields_for",
    "preview",
    "read_decisions",
    "read_options",
    "read_rows",
    "rows_from_records",
    "told_apart",
]
