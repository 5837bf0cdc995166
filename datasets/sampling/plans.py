"""A plan: which tasks of which version, and a fingerprint of just that."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from datasets.sampling.drawing import Ticket, random_order, stratified_order
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import revised_between, states_of, tasks_in, version_of

STRATEGIES = ("auto", "stratified", "random")


@dataclass(frozen=True)
class Sampling:
    size: int | None = None  # None: every task, in the dataset's order
    seed: int = 0
    strategy: str = "auto"
    version: int | None = None  # None: the last

    def __post_init__(self) -> None:
        if self.size is not None and self.size < 1:
            raise UserError("A sample's size must be 1 or more.")
        if self.strategy not in STRATEGIES:
            raise UserError(f"The strategy must be one of {', '.join(STRATEGIES)}.")


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    sampling: Sampling  # with its version and strategy settled
    tickets: list[Ticket]
    available: int
    excluded: int
    fingerprint: str

    def __len__(self) -> int:
        return len(self.tickets)

    @property
    def version(self) -> int:
        return self.sampling.version or self.dataset.version

    @property
    def task_ids(self) -> list[str]:
        return [ticket.task_id for ticket in self.tickets]

    @property
    def shortfall(self) -> str:
        """A warning where more was asked for than there is."""
        if (self.sampling.size or 0) <= self.available:
            return ""
        return f"{self.dataset.name} has only {self.available:,} tasks to draw from: all are taken."

    def counts(self, stratum: str) -> dict[str, int]:
        """By `source` or by `category`, the largest first."""
        counts = Counter(getattr(ticket, stratum) for ticket in self.tickets)
        ordered = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        return {name or "(none)": count for name, count in ordered} if any(counts) else {}

    def as_json(self) -> dict[str, Any]:
        return {
            "dataset": self.dataset.name,
            "version": self.version,
            "size": len(self),
            "seed": self.sampling.seed,
            "strategy": self.sampling.strategy,
            "excluded": self.excluded,
            "sources": self.counts("source"),
            "categories": self.counts("category"),
            "fingerprint": self.fingerprint,
        }


def draw_plan(dataset: Dataset, sampling: Sampling) -> Plan:
    version = version_of(dataset, sampling.version)
    tickets = _tickets(dataset, version.number)
    available = len(tickets)
    if not version.task_count:
        raise UserError(f"{dataset.name} has no tasks in version {version.number}.")
    if not available:
        raise UserError(f"Every task of {dataset.name} is excluded.")
    strategy = _auto(tickets) if sampling.strategy == "auto" else sampling.strategy
    if sampling.size is not None:
        order = stratified_order if strategy == "stratified" else random_order
        tickets = list(islice(order(tickets, sampling.seed), min(sampling.size, available)))
    return Plan(
        dataset=dataset,
        sampling=replace(sampling, strategy=strategy, version=version.number),
        tickets=tickets,
        available=available,
        excluded=version.task_count - available,
        fingerprint=digest([version.fingerprint, sorted(ticket.task_id for ticket in tickets)]),
    )


def _auto(tickets: list[Ticket]) -> str:
    """Equal shares would tilt the rate of a golden set whose own mix is what matters."""
    mixed = len({ticket.source for ticket in tickets}) > 1
    curated = "curated_dataset" in Task.objects.get(pk=tickets[0].pk).metadata
    return "stratified" if mixed or curated else "random"


def _tickets(dataset: Dataset, version: int) -> list[Ticket]:
    """The tasks that are not excluded, without loading their text."""
    tasks = tasks_in(dataset, version).order_by("position")
    rows = tasks.values_list("pk", "task_id", "source_dataset", "category", "excluded")
    found = {row[0]: None if row[4] else Ticket(*row[:4]) for row in rows.iterator()}
    for keys in batches(revised_between(dataset, 0, version)):
        for pk, state in states_of(tasks.filter(pk__in=keys), version).items():
            ticket = Ticket(pk, state.task_id, state.source_dataset, state.category)
            found[pk] = None if state.excluded else ticket
    return [ticket for ticket in found.values() if ticket]
