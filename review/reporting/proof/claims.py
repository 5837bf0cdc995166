"""What the trail says of the datasets and runs that are being checked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import pages_of
from capbench_site.core.sight import current_sight
from capbench_site.trail.models import TrailEntry
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run

ERASURES = ("run.erased", "dataset.erased")


@dataclass(frozen=True)
class Claim:
    """One entry, with the primary key of what it is about."""

    number: int
    about: int
    details: dict[str, Any]


class Claims:
    """Of one dataset, or with None of the whole home. What was erased is excused."""

    def __init__(self, dataset: Dataset | None) -> None:
        self.dataset = dataset
        self.erased: dict[str, set[int]] = {"run": set(), "dataset": set(), "user": set()}
        for entry in TrailEntry.objects.filter(action__in=ERASURES):
            with suppress(ValueError, TypeError, KeyError):
                self.erased["run"].update(map(int, entry.details["runs"]))
                if entry.action == "dataset.erased":
                    self.erased["dataset"].add(int(entry.details["dataset"]))

    @property
    def datasets(self) -> QuerySet[Dataset]:
        kept = Dataset.objects.exclude(pk__in=self.erased["dataset"])
        return kept.filter(pk=self.dataset.pk) if self.dataset else kept

    @property
    def runs(self) -> QuerySet[Run]:
        return Run.objects.filter(dataset__in=self.datasets).exclude(pk__in=self.erased["run"])

    @property
    def ready(self) -> QuerySet[Run]:
        return self.runs.filter(scoring__isnull=False).select_related("dataset", "scoring")

    def of(self, *actions: str, kind: str = "run") -> Iterator[Claim]:
        """Oldest first. An entry that cannot be read vouches for nothing."""
        entries = TrailEntry.objects.filter(action__in=actions)
        if (self.dataset or not current_sight().is_whole) and kind != "user":
            keys = (self.runs if kind == "run" else self.datasets).values_list("pk", flat=True)
            entries = entries.filter(subject__in=[f"{kind}:{pk}" for pk in keys])
        for page in pages_of(entries):
            for entry in page:
                try:
                    about = int(entry.subject.removeprefix(f"{kind}:"))
                    claim = Claim(entry.number, about, entry.details)
                except (ValueError, TypeError):
                    continue
                if about not in self.erased[kind]:
                    yield claim

    def last(self, *actions: str, kind: str = "run") -> dict[int, Claim]:
        return {claim.about: claim for claim in self.of(*actions, kind=kind)}
