"""A file's rows as results, each tied to its task, before any is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from capbench_site.core.bulk import batches
from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from datasets.reading import InputRow, Problem, Reading
from datasets.reading.rows import OPEN_MARK
from datasets.reading.spools import Spool
from datasets.tasks.matching import Match, NewQuestion, match_rows, spellings_of
from datasets.tasks.models import Dataset
from evaluation.runs.models import COLUMNS, USAGE
from evaluation.runs.sameness import answer_key, passages_key

STORED = (*COLUMNS, "contexts", "passages_key", "steps", "replied_in_messages")
LABELS = ("category", "subcategory", "capability")

_OF_THE_TASK = ("quality_flags", OPEN_MARK)
_MEMORY = 8 << 20  # for all runs together


class Results:
    """For each run of a file, the values of its results from `task` on."""

    def __init__(self, reading: Reading[InputRow]) -> None:
        self.reading = reading
        self.of_run: dict[str, Spool] = defaultdict(lambda: Spool(_MEMORY // len(reading.runs)))
        self.models: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.new_questions = 0
        self.kinds: set[tuple[str, bool]] = set()  # of tasks: their profile, and whether options
        self._differing: Counter[str] = Counter()

    def match(self, dataset: Dataset, progress: Progress, *, logs: bool) -> "Results":
        progress.stage("Matching tasks", len(self.reading))
        for found in match_rows(dataset, self.reading, logs=logs):
            if isinstance(found, Match):
                self._add_match(found)
            elif logs and isinstance(found, NewQuestion):
                self.new_questions += 1
                self.kinds.add(kind_of(found.given))
            else:
                self.problems.append(found)
            progress.advance()
        return self

    def take_own_tasks(self, dataset: Dataset) -> "Results":
        """Where these very rows have just become the dataset's tasks, in their order."""
        start = 0
        for rows in batches(self.reading):
            tasks = dataset.tasks.filter(position__gte=start).order_by("position")
            found = dict(tasks.values_list("task_id", "pk")[: len(rows)])
            for row in rows:
                self._add(row, found[row.task_id], bool(row.choices), row.metadata, {})
            start += len(rows)
        return self

    def warnings(self, dataset: Dataset) -> Iterator[str]:
        for what, count in self._differing.items():
            rows = f"{self.reading.name}: {counted(count, 'row gives', 'rows give')}"
            if what == "references":
                yield f"{rows} other references than {dataset} does. The dataset's are used."
            elif what == "context":
                yield f"{rows} another context than {dataset} does. It is kept as their passages."
            else:
                yield (
                    f"{rows} {'a' if what in LABELS else 'earlier'} {what} that {dataset} lacks. "
                    "A run changes no task, so each result keeps its own in its metadata."
                    + (" To change the tasks, import the file as tasks." if what in LABELS else "")
                )

    def _add_match(self, match: Match) -> None:
        row, task = match.row, match.state
        self.kinds.add((task.profile, bool(task.choices)))
        own: dict[str, Any] = {
            name: given
            for name in (*LABELS, "context")
            if (given := getattr(row, name))
            and given not in (getattr(task, name), getattr(match.task, name))
        }
        if match.unknown_turns:
            own["messages"] = row.messages
        self._differing.update(own.keys())
        if match.other_references:
            self._differing["references"] += 1
        if row.id_given and task.task_id not in spellings_of(row.task_id):
            own["given_task_id"] = row.task_id
        self._add(row, match.task.pk, bool(task.choices), task.metadata, own)

    def _add(
        self,
        row: InputRow,
        task_pk: int,
        has_choices: bool,
        of_task: Mapping[str, Any],
        own: dict[str, Any],
    ) -> None:
        status = "failed" if row.response is None and row.status == "ok" else row.status
        passages = row.contexts or ((own.pop("context"),) if "context" in own else ())
        given = {**row.extra, **row.metadata}
        for name, value in given.items():
            if name not in _OF_THE_TASK and (name not in of_task or of_task[name] != value):
                own[name] = value
        if row.run not in self.models:
            shared = self.reading.groups.get(row.run, row.run)
            self.models[row.run] = str(row.extra.get("model") or shared)
        self.of_run[row.run].append(
            (
                *(task_pk, row.response, status, answer_key(row.response, has_choices=has_choices)),
                *(_count(given.get(name)) for name in USAGE),
                *(own, passages, passages_key(passages), row.steps, row.replied_in_messages),
            )
        )


def kind_of(row: InputRow) -> tuple[str, bool]:
    return str(row.metadata.get("scoring_profile") or ""), bool(row.choices)


def _count(value: Any) -> int | None:
    try:
        number = -1 if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return round(number) if 0 <= number < 2**31 - 1 else None
