"""Finding the task that each row of a run answers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from capbench_site.core.bulk import BATCH, batches
from datasets.reading import InputRow, Problem, Reading
from datasets.tasks.conversations import conversation_key, only_instructed
from datasets.tasks.lookalikes import NONE, Lookalikes, Traits, hashed
from datasets.tasks.models import Dataset, Task, Version
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import TaskState, answers_key, plain_spacing, question_key

MANY = 20  # tasks with one question, from which on they are loaded once for the whole file
PAGE = 1024

HOW_TO_ADD = "import_tasks adds tasks, and --logs lets new questions join"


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
        known = (self.state.accepted, self.task.source.accepted)
        return answers_key(given) not in map(answers_key, known)

    @property
    def unknown_turns(self) -> bool:
        """The row has earlier turns, and its task was imported as the last turn alone."""
        return len(self.row.messages) > 1 and not self.state.messages


@dataclass(frozen=True, slots=True)
class NewQuestion(Problem):
    """A row that no task is left for. In a log, it brings its own."""

    given: InputRow
    twin: TaskState | None = None  # a task that asks the very same


def spellings_of(task_id: str) -> list[str]:
    """The id as given, then the whole number that pandas saves as `12.0` beside an empty cell."""
    whole = re.fullmatch(r"(\d+)\.0", task_id)
    return [task_id, whole[1]] if whole else [task_id]


def difference(task: TaskState, row: InputRow) -> str:
    """Why a row does not speak of this task, if so. What it leaves out does not count."""
    asked = row.input_text
    if asked not in ("", task.input_text) and plain_spacing(asked) != plain_spacing(
        task.input_text
    ):
        return "another question or other options"
    if row.choices and hashed(row.choices) != hashed(task.choices):
        return "another question or other options"
    messages = row.messages
    if messages and task.messages and conversation_key(messages) != task.conversation:
        return "another conversation before the question"
    return ""


def match_rows(
    dataset: Dataset, reading: Reading[InputRow], *, logs: bool = False
) -> Iterator[Match | Problem]:
    """With `logs`, a row takes only a task that asks exactly what it does."""
    matcher = _Matcher(dataset, reading.name, logs)
    for rows in batches(reading):
        yield from matcher.match(rows)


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


class _Choice(NamedTuple):
    pk: int = 0  # the task; with a cause, one that asks the same
    cause: str = ""
    is_new: bool = False


class _Answered:
    """The row in which one run answered each task, at four bytes a task."""

    def __init__(self) -> None:
        self._pages: dict[int, array[int]] = defaultdict(lambda: array("I", bytes(4 * PAGE)))

    def row_of(self, position: int) -> int:
        """Counted from 1, so that 0 is none."""
        return self._pages[position // PAGE][position % PAGE]

    def add(self, position: int, row: int) -> None:
        self._pages[position // PAGE][position % PAGE] = row + 1


class _Matcher:
    def __init__(self, dataset: Dataset, file: str, logs: bool) -> None:
        self.dataset, self.file, self.logs = dataset, file, logs
        self.answered: dict[str, _Answered] = defaultdict(_Answered)
        self.by_question: dict[str, Lookalikes] = {}
        self.loaded: dict[int, tuple[Task, TaskState]] = {}

    def match(self, rows: list[InputRow]) -> Iterator[Match | Problem]:
        self.loaded = {}
        ids = [one for row in rows if row.id_given for one in spellings_of(row.task_id)]
        by_id = {task.task_id: task for task in self._load(task_id__in=ids)}
        named = [
            next(filter(None, map(by_id.get, spellings_of(row.task_id))), None)
            if row.id_given
            else None
            for row in rows
        ]
        keys = [
            "" if task else question_key(row.input_text)
            for row, task in zip(rows, named, strict=True)
        ]
        states = {pk: state for pk, (_, state) in self.loaded.items()}
        self._load_lookalikes(set(keys) - {""})
        choices = [
            self._named(row, task, states[task.pk])
            if task
            else self._asked(row, self.by_question.get(key, NONE))
            for row, task, key in zip(rows, named, keys, strict=True)
        ]
        self._load(pk__in={choice.pk for choice in choices} - self.loaded.keys() - {0})
        for row, (pk, cause, is_new) in zip(rows, choices, strict=True):
            if not cause:
                yield Match(row, *self.loaded[pk])
            elif is_new and row.input_text:
                twin = self.loaded[pk][1] if pk else None
                yield NewQuestion(self.file, row.row, cause, row, twin)
            else:
                yield Problem(self.file, row.row, cause)

    def _load(self, **which: Collection[object]) -> list[Task]:
        tasks = list(tasks_in(self.dataset).filter(**which))
        states = states_of(tasks, self.dataset.version)
        self.loaded.update((task.pk, (task, states[task.pk])) for task in tasks)
        return tasks

    def _load_lookalikes(self, keys: set[str]) -> None:
        kept = {key: found for key, found in self.by_question.items() if len(found.members) >= MANY}
        members: dict[str, list[Traits]] = defaultdict(list)
        asking = tasks_in(self.dataset).filter(question_key__in=keys - kept.keys())
        for pks in batches(sorted(asking.values_list("pk", flat=True))):
            if len(self.loaded) > 2 * BATCH:
                self.loaded.clear()
            for task in self._load(pk__in=pks):
                members[task.question_key].append(Traits.of(*self.loaded[task.pk]))
        self.by_question = kept | {key: Lookalikes(sorted(some)) for key, some in members.items()}

    def _named(self, row: InputRow, task: Task, state: TaskState) -> _Choice:
        if other := difference(state, row):
            return _Choice(cause=f"{self.dataset.name} has {other} for {row.task_id!r}")
        if first := self.answered[row.run].row_of(task.position):
            return _Choice(cause=f"{row.task_id!r} was already answered in row {first - 1}")
        self.answered[row.run].add(task.position, row.row)
        return _Choice(task.pk)

    def _asked(self, row: InputRow, asking: Lookalikes) -> _Choice:
        """Also for an unknown id: other tools number their samples in their own way."""
        groups = _exactly(row, asking) if self.logs else _best_first(row, asking)
        groups = [group for group in groups if group]
        if not groups:
            what = "with this conversation" if asking and row.messages else "with this question"
            what = repr(row.task_id) if row.id_given else what
            return _Choice(0, f"{self.dataset.name} has no task {what}; {HOW_TO_ADD}", is_new=True)
        if groups[-1].differ_in("conversation"):
            return _Choice(cause="several chats end in this question; add task_id or the messages")
        if groups[-1].differ_in("choices"):
            cause = "several tasks ask this question with other options; add task_id or the options"
            return _Choice(cause=cause)
        answered = self.answered[row.run]
        for group in groups:
            if found := group.first_free(row.run, answered.row_of):
                answered.add(found.position, row.row)
                return _Choice(found.pk)
        twin = groups[-1].members[0]
        cause = f"this question was already answered in row {answered.row_of(twin.position) - 1}"
        return _Choice(twin.pk, cause, is_new=True)


def _best_first(row: InputRow, asking: Lookalikes) -> list[Lookalikes]:
    """Repeats of one question are answered in their order, unless the row says which it means."""
    if row.choices:
        asking = asking.having("choices", hashed(row.choices))
    same = asking.having("conversation", conversation_key(row.messages))
    fitting = same or (asking.having("bare", True) if row.messages else asking)
    groups = [fitting]
    if len(fitting.members) > 1 and (given := answers_key((row.expected_output, *row.references))):
        groups.insert(0, fitting.having("answers", hash(given)))
    if len(fitting.members) > 1 and row.context:
        context = hashed([row.context])
        groups = [one for group in groups for one in (group.having("context", context), group)]
    return groups


def _exactly(row: InputRow, asking: Lookalikes) -> list[Lookalikes]:
    """A system prompt alone does not part a logged question from a golden one that has none."""
    asking = asking.having("choices", hashed(row.choices)).having("context", hashed([row.context]))
    same = asking.having("conversation", conversation_key(row.messages))
    return [same, asking.having("bare", True)] if only_instructed(row.messages) else [same]
