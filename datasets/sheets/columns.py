"""The columns of the sheet that experts edit."""

import re
from dataclasses import dataclass

from datasets.sheets.cells import EARLIER, cells_of
from datasets.tasks.models import Version
from datasets.tasks.state import TaskState

STAMP = "exported_from"
REASON = "reason_for_change"
CUT = " […too long for a cell: edit it on the task’s page]"
_CELL_UNITS = 32_000  # Excel holds 32,767 UTF-16 units


@dataclass(frozen=True)
class Column:
    name: str
    width: int
    hint: str
    shaded: bool = False  # one that is seldom meant to be edited


_REPLACES = "Changing it excludes this task and adds a new one, which no run has answered yet."
_FLAG = "Write the reason to set this. Empty the cell, or write no, to take it off."

COLUMNS = (
    Column("task_id", 18, "Leave it as it is. A new row needs none.", shaded=True),
    Column("question", 56, _REPLACES),
    Column("options", 36, f"One on each line. {_REPLACES}"),
    Column("reference", 26, "The answer. With options, its letter."),
    Column("also_accepted", 26, "One on each line. Alt+Enter starts a new line."),
    Column("known_wrong", 24, "One on each line. Alt+Enter starts a new line."),
    Column("facts", 24, "What an answer must hold. <OR> separates variants, <AND> facts."),
    Column(REASON, 26, "Why you changed this row. It goes into the task's history."),
    Column("exclude_from_score", 22, _FLAG),
    Column("time_sensitive", 18, _FLAG),
    Column("ambiguous", 18, _FLAG),
    Column("source_answer_confidence", 28, "high, medium or low."),
    Column("confidence_reason", 22, "Why the confidence is what it is."),
    Column("category", 18, "Reports are broken down by it."),
    Column("subcategory", 18, "Reports are broken down by it."),
    Column("capability", 16, "What the task tests."),
    Column("context", 40, _REPLACES),
    Column(EARLIER, 40, "The chat before the question. It cannot be edited.", shaded=True),
    Column("source_dataset", 18, "Where the task came from.", shaded=True),
    Column("scoring_profile", 18, "Empty: the run's profile.", shaded=True),
    Column(STAMP, 20, "Keep it: your edits are found by comparing with this version.", shaded=True),
)


def sheet_cells(task: TaskState) -> dict[str, str]:
    return {name: _fitted(text) for name, text in cells_of(task).items()}


def _fitted(text: str) -> str:
    if len(text) <= _CELL_UNITS // 2 or len(units := text.encode("utf-16-le")) <= 2 * _CELL_UNITS:
        return text
    return units[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore") + CUT


def stamp_of(version: Version) -> str:
    """It ends in a bracket, since Excel counts a final number up when a cell is dragged down."""
    return f"v{version.number} ({version.fingerprint[:12]})"


def versions_stamped(stamp: str) -> list[Version]:
    """Every version with that content, those that also have its number first."""
    found = re.fullmatch(r"v(\d{1,9}) \(([0-9a-f]{12})\)", stamp.strip())
    if not found:
        return []
    versions = Version.objects.filter(fingerprint__startswith=found[2]).select_related("dataset")
    return sorted(versions, key=lambda version: (version.number != int(found[1]), version.pk))
