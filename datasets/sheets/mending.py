"""A sheet that comes back mended takes the place of its earlier upload in the draft."""

from collections import defaultdict
from dataclasses import dataclass, field

from capbench_site.core.canonical import canonical
from datasets.sheets.reading import Sheet
from datasets.tasks.models import Dataset
from datasets.versions.drafts import Edit, draft_of, stored_value
from datasets.versions.models import Change

ORIGIN = "sheet"


def origin_of(sheet: Sheet) -> str:
    return f"{ORIGIN}:{sheet.name}"[:60]


def mended_by(
    sheet: Sheet, dataset: Dataset, touched: set[str], share: set[str] | None
) -> tuple[list[Change], int]:
    """The changes of the uploads that this sheet mends, and how many other sheets have made.

    Someone else's copy has another name and mostly other edits, and their `share` other rows.
    """
    uploads: dict[str, list[Change]] = defaultdict(list)
    for change in draft_of(dataset).filter(origin__startswith=ORIGIN).select_related("task"):
        uploads[change.origin].append(change)
    mended: list[Change] = []
    for origin, changes in uploads.items():
        theirs = {task_id_of(change) for change in changes}
        edited = {task_id_of(change) for change in changes if change.kind == Change.Kind.EDIT}
        alike = touched <= theirs or 2 * len(touched & theirs) >= len(theirs)
        if (share is None or edited <= share) and (alike or origin == origin_of(sheet)):
            mended += changes
    return mended, sum(map(len, uploads.values())) - len(mended)


def task_id_of(change: Change) -> str:
    return change.task.task_id if change.task else str(change.value["task_id"])


@dataclass
class Difference:
    new: list[Edit] = field(default_factory=list)
    kept: list[Change] = field(default_factory=list)
    withdrawn: list[Change] = field(default_factory=list)


def difference(earlier: list[Change], edits: list[Edit]) -> Difference:
    """What the earlier upload drafted and the sheet still asks for is left where it is."""
    found = Difference()
    left = {canonical([c.task_id, c.kind, c.value]): c for c in earlier}
    for edit in edits:
        key = canonical([edit.task and edit.task.pk, edit.kind, stored_value(edit)]) if left else ""
        if same := left.pop(key, None):
            found.kept.append(same)
        else:
            found.new.append(edit)
    kept = {change.pk for change in found.kept}
    found.withdrawn = [change for change in earlier if change.pk not in kept]
    return found
