"""Drafting one quality flag, or its removal, for any number of tasks."""

from collections.abc import Iterable
from dataclasses import dataclass

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.wording import counted
from datasets.tasks.models import Dataset, Task
from datasets.tasks.rows import quality_mark
from datasets.versions.drafts import Edit, draft_changes, drafted_states
from datasets.versions.edits import apply
from datasets.versions.models import Change


@dataclass(frozen=True)
class Mark:
    flag: str
    reason: str
    value: bool | str = True
    clear: bool = False

    def __post_init__(self) -> None:
        quality_mark(self.flag, "high" if self.clear else self.value, self.reason)
        if not self.reason.strip():
            raise UserError("A quality flag needs a reason, also to take it off.")

    def edit(self, task: Task) -> Edit:
        if self.clear:
            return Edit(task, Change.Kind.CLEAR_FLAG, {"flag": self.flag}, self.reason)
        value = {"flag": self.flag, "value": self.value, "reason": self.reason}
        return Edit(task, Change.Kind.SET_FLAG, value, self.reason)


def flag_tasks(
    *,
    dataset: Dataset,
    tasks: Iterable[Task],
    mark: Mark,
    by: User | None,
    progress: Progress = SILENT,
) -> int:
    """Tasks that are so marked already are passed over, so a second go adds nothing."""
    count = 0
    for batch in batches(tasks):
        states = drafted_states(dataset, batch)
        edits = [
            edit
            for task in batch
            if apply(states[task.pk], (edit := mark.edit(task)).kind, edit.value) != states[task.pk]
        ]
        with short_write():
            count += len(draft_changes(dataset=dataset, edits=edits, by=by))
        progress.advance(len(batch))
    return count


def drafted_message(count: int) -> str:
    if not count:
        return "Nothing new waits to be published: it already stands that way."
    return f"{counted(count, 'change')} saved. Changes count once they are published."
