"""Finding the task that each row of a run answers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from capbench_site.core.bulk import batches
from datasets.reading import InputRow, Problem, Reading
from datasets.tasks.models import Dataset, Task, Version
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import TaskState, question_key, same_answers, same_question


@dataclass(frozen=True, slots=True)
class Match:
    row: InputRow
    task: Task
    state: TaskState

    @property
    def other_references(self) -> bool:
        """The row's own references are neither the task's source nor its current ones."""
        given = (self.row.expected_output, *self.row.references)
        if not any(given):
            return False
        return not (same_answers(self.state, given) or same_answers(self.task.source, given))


def spellings_of(task_id: str) -> list[str]:
    """The id as given, then the whole number that pandas saves as `12.0` beside an empty cell."""
    whole = re.fullmatch(r"(\d+)\.0", task_id)
    return [task_id, whole[1]] if whole else [task_id]


def match_rows(dataset: Dataset, reading: Reading[InputRow]) -> Iterator[Match | Problem]:
    answered: dict[str, dict[int, int]] = defaultdict(dict)  # run -> task -> row
    for rows in batches(reading):
        candidates = _Candidates(dataset, rows)
        for row in rows:
            found = candidates.task_for(row, answered[row.run])
            if isinstance(found, str):
                yield Problem(reading.name, row.row, found)
            else:
                answered[row.run][found.task.pk] = row.row
                yield found


def datasets_with_exactly(reading: Reading[InputRow]) -> list[Dataset]:
    """The datasets whose tasks are just those that the file answers, oldest first."""
    count = len(reading) if len(reading.runs) == 1 else len({row.task_id for row in reading})
    versions = Version.objects.filter(task_count=count).select_related("dataset")
    return [
        version.dataset
        for version in versions.order_by("dataset")
        if version.number == version.dataset.version
        and all(_same_task(found) for found in match_rows(version.dataset, reading))
    ]


def _same_task(found: Match | Problem) -> bool:
    if isinstance(found, Problem) or found.other_references:
        return False
    row, states = found.row, (found.state, found.task.source)
    if row.id_given and found.state.task_id not in spellings_of(row.task_id):
        return False
    # Joining must not quietly drop anything that the file would have scored differently.
    profile = row.metadata.get("scoring_profile")
    given = {"facts": row.facts, "context": row.context, "profile": profile}
    given["incorrect_references"] = row.incorrect_references
    return all(
        not value or any(getattr(state, name) == value for state in states)
        for name, value in given.items()
    )


class _Candidates:
    def __init__(self, dataset: Dataset, rows: list[InputRow]) -> None:
        self.dataset = dataset
        ids = [one for row in rows if row.id_given for one in spellings_of(row.task_id)]
        tasks = list(tasks_in(dataset).filter(task_id__in=ids))
        known = {task.task_id for task in tasks}
        unknown = (row for row in rows if not (row.id_given and row.task_id in known))
        keys = {question_key(row.input_text) for row in unknown}
        tasks += tasks_in(dataset).filter(question_key__in=keys)
        self.states = states_of(tasks, dataset.version)
        self.by_id = {task.task_id: task for task in tasks}
        self.by_question: dict[str, list[Task]] = defaultdict(list)
        for task in sorted(self.by_id.values(), key=lambda task: task.position):
            self.by_question[task.question_key].append(task)

    def task_for(self, row: InputRow, answered: dict[int, int]) -> Match | str:
        """The match, or why there is none."""
        if not row.id_given:
            return self._by_question(row, answered)
        task = next(filter(None, map(self.by_id.get, spellings_of(row.task_id))), None)
        if task is None:
            # Other tools number their samples in their own way.
            if row.input_text and self.by_question[question_key(row.input_text)]:
                return self._by_question(row, answered)
            return f"{self.dataset.name} has no task {row.task_id!r}; import_tasks adds tasks"
        if not same_question(self.states[task.pk], row.input_text, row.choices):
            return f"{self.dataset.name} has another question or other options for {row.task_id!r}"
        if task.pk in answered:
            return f"{row.task_id!r} was already answered in row {answered[task.pk]}"
        return Match(row, task, self.states[task.pk])

    def _by_question(self, row: InputRow, answered: dict[int, int]) -> Match | str:
        matches = [
            Match(row, task, self.states[task.pk])
            for task in self.by_question[question_key(row.input_text)]
            if same_question(self.states[task.pk], row.input_text, row.choices)
        ]
        if not matches:
            return f"{self.dataset.name} has no task with this question; import_tasks adds tasks"
        if len({match.state.choices for match in matches}) > 1:
            return "several tasks ask this question with other options; add task_id or the options"
        free = [match for match in matches if match.task.pk not in answered]
        if not free:
            return f"this question was already answered in row {answered[matches[0].task.pk]}"
        # Repeats of one question are answered in their order, unless the row says which it means.
        return min(
            free,
            key=lambda m: (
                m.other_references,
                bool(row.context) and row.context != m.state.context,
            ),
        )
