"""What each version of a dataset brought."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from django.db.models import Count, Min

from capbench_site.core.bulk import batches
from datasets.tasks.models import Dataset, Revision, Version
from datasets.tasks.selectors import Histories, revised_between
from datasets.tasks.state import TaskState
from evaluation.scores.models import Score, Scoring
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import Queue, Source, Value, Verdict


@dataclass
class Turn:
    """One version. The counts are its own; `agreed` of `decided` is how things stood under it."""

    version: Version
    answers_added: int = 0
    keys_corrected: int = 0
    tasks_excluded: int = 0
    reviews_saved: int = 0
    decided: int = 0
    agreed: int = 0

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.decided if self.decided else None


@dataclass(frozen=True)
class Gain:
    """How a task differs from what was imported, so that a rollback takes its counts back."""

    answers: int
    rekeyed: bool
    excluded: bool


def turns_of(dataset: Dataset) -> list[Turn]:
    versions = dataset.versions.filter(number__lte=dataset.version).order_by("number")
    turns = {version.number: Turn(version) for version in versions}
    for number, before, after in _revisions(dataset):
        turns[number].answers_added += after.answers - before.answers
        turns[number].keys_corrected += after.rekeyed - before.rekeyed
        turns[number].tasks_excluded += after.excluded - before.excluded
    for number, count in _reuses(dataset):
        turns[min(number, dataset.version)].reviews_saved += count
    _count_agreement(dataset, turns)
    return list(turns.values())


def _answers(task: TaskState) -> set[str]:
    return {*task.accepted, *task.facts.replace("<AND>", "<OR>").split("<OR>")} - {""}


def _gain(source: TaskState, task: TaskState) -> Gain:
    rekeyed = bool(source.expected_output) and source.expected_output not in task.accepted
    added = _answers(task) - _answers(source) - {task.expected_output if rekeyed else ""}
    return Gain(len(added), rekeyed, task.excluded and not source.excluded)


def _revisions(dataset: Dataset) -> Iterator[tuple[int, Gain, Gain]]:
    """From the versions themselves, so that an edited sheet counts as a proposal does."""
    for task_pks in batches(revised_between(dataset, 1, dataset.version)):
        histories = Histories(task_pks)
        revisions = Revision.objects.filter(task__in=task_pks, since__lte=dataset.version)
        for task_pk, number in revisions.values_list("task_id", "since"):
            source, before, after = (histories.at(task_pk, n) for n in (0, number - 1, number))
            if source and before and after:
                yield number, _gain(source, before), _gain(source, after)


def _reuses(dataset: Dataset) -> Iterator[tuple[int, int]]:
    """Flagged results that a twin's decision settled, by the version in which both first stood."""
    scorings = Scoring.objects.filter(run__dataset=dataset).values_list("run_id")
    arrived = dict(scorings.annotate(Min("version__number")))
    decisions = Decision.objects.filter(run__in=arrived)
    reused = Verdict.objects.filter(origin__in=decisions, source=Source.REUSED, queue=Queue.NONE)
    groups = reused.exclude(flags="").values_list("run_id", "origin__version")
    for run_pk, decided, count in groups.annotate(Count("pk")):
        yield max(arrived.get(run_pk, 1), decided), count


def _count_agreement(dataset: Dataset, turns: dict[int, Turn]) -> None:
    """People's standing decisions, against the last score that each had under each version."""
    scores = Score.objects.filter(
        result__in=Decision.objects.filter(run__dataset=dataset).values("result"),
        result__verdict__source=Source.HUMAN,
        scoring__state=Scoring.State.DONE,
        passed__isnull=False,
    )
    fields = ("result_id", "scoring__version__number", "passed", "result__verdict__value")
    rows = scores.order_by(*fields[:2], "scoring_id").values_list(*fields)
    # Only what changes at each version is counted, and summed afterwards.
    for _, history in groupby(rows.iterator(), itemgetter(0)):
        was: bool | None = None
        for _, number, passed, ruling in history:
            if number in turns:
                agrees = passed == (ruling == Value.CORRECT)
                turns[number].decided += was is None
                turns[number].agreed += agrees - bool(was)
                was = agrees
    for number in sorted(turns)[1:]:
        turns[number].decided += turns[number - 1].decided
        turns[number].agreed += turns[number - 1].agreed
