"""Choosing among tasks that end in the same question, at a cost that does not grow with them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from datasets.tasks.models import Task
from datasets.tasks.state import TaskState, answers_key, plain_spacing


class Traits(NamedTuple):
    """What tells one such task from another. Texts are kept as hashes."""

    position: int
    pk: int
    conversation: str
    bare: bool  # it was imported with no `messages`, so what came before it is unknown
    choices: int
    context: int
    answers: tuple[int, int]  # as imported, and as they are now

    @classmethod
    def of(cls, task: Task, state: TaskState) -> "Traits":
        imported = (task.expected_output, *task.references)
        answers = (hash(answers_key(imported)), hash(answers_key(state.accepted)))
        texts = (hashed(state.choices), hashed([state.context]))
        return cls(task.position, task.pk, state.conversation, not state.messages, *texts, answers)


def hashed(texts: Iterable[str]) -> int:
    return hash(tuple(map(plain_spacing, texts)))


class Lookalikes:
    """Some tasks in import order, and narrower groups of them."""

    def __init__(self, members: list[Traits]) -> None:
        self.members = members
        self._by: dict[str, dict[Hashable, Lookalikes]] = {}
        self._passed: dict[str, int] = {}  # for each run, how many at the start it has answered

    def __bool__(self) -> bool:
        return bool(self.members)

    def having(self, trait: str, value: Hashable) -> "Lookalikes":
        return self._groups(trait).get(value) or NONE

    def differ_in(self, trait: str) -> bool:
        return len(self.members) > 1 and len(self._groups(trait)) > 1

    def first_free(self, run: str, answered: Callable[[int], int]) -> Traits | None:
        at = self._passed.get(run, 0)
        while at < len(self.members) and answered(self.members[at].position):
            at += 1
        if at:
            self._passed[run] = at
        return self.members[at] if at < len(self.members) else None

    def _groups(self, trait: str) -> dict[Hashable, "Lookalikes"]:
        if trait not in self._by:
            groups: dict[Hashable, list[Traits]] = defaultdict(list)
            for member in self.members:
                value = getattr(member, trait)
                for one in set(value) if trait == "answers" else [value]:
                    groups[one].append(member)
            self._by[trait] = {value: Lookalikes(members) for value, members in groups.items()}
        return self._by[trait]


NONE = Lookalikes([])
