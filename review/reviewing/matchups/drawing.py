"""Drawing a matchup. A larger one with the same seed begins as the smaller one does."""

import heapq
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import BATCH, batches, values_in_order
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.tasks.selectors import excluded_among
from evaluation.runs.models import Result, Run
from evaluation.scoring.cleaning import without_reasoning
from review.ledger.verdicts.keeping import lock_dataset
from review.reviewing.matchups.models import Better, Matchup, Pair, Place

LARGEST = 10_000


class Shared(NamedTuple):
    """A task that both runs answer, with their two results."""

    task_id: str
    task_pk: int
    first: int
    second: int


def in_order(one: Run, other: Run) -> tuple[Run, Run]:
    if one == other:
        raise UserError("Name two different runs.")
    if one.dataset_id != other.dataset_id:
        raise UserError(f"{one.name} and {other.name} answer different datasets.")
    return (one, other) if one.pk < other.pk else (other, one)


def draw_matchup(*, runs: Sequence[Run], size: int, seed: int | None, by: User | None) -> Matchup:
    """With no seed it goes on from the runs' last matchup, whose preferences then all count."""
    first, second = in_order(*runs)
    if not 1 <= size <= LARGEST:
        raise UserError(f"The size must be from 1 to {LARGEST:,}, not {size}.")
    if seed is None:
        last = Matchup.objects.filter(first=first, second=second).order_by("pk").last()
        seed = last.seed if last else secrets.randbelow(10**9)
    if abs(seed) >= 2**63:
        raise UserError("The seed must have at most 18 digits.")
    matchup = Matchup(dataset_id=first.dataset_id, first=first, second=second, seed=seed, by=by)
    matchup.frame = 0

    def luck(shared: Shared) -> str:
        matchup.frame += 1
        return digest(["matchup", seed, shared.task_id])

    drawn = heapq.nsmallest(size, shared_by(first, second), key=luck)
    if not drawn:
        raise UserError(f"{first.name} and {second.name} have no task that both answer.")
    matchup.size = len(drawn)
    return _save(matchup, drawn)


def shared_by(first: Run, second: Run) -> Iterator[Shared]:
    """A failed call is no answer, and an excluded task is out."""
    version = first.dataset.version
    answers = Result.objects.filter(status=Result.Status.OK, response__isnull=False)
    ours = answers.filter(run=first)
    fields = ("position", "task__task_id", "task_id", "pk")
    for rows in values_in_order(ours, *fields, size=BATCH):
        tasks = {row[2] for row in rows}
        left = answers.filter(run=second, task__in=tasks - excluded_among(tasks, version))
        theirs = dict(left.values_list("task_id", "pk"))
        yield from (Shared(name, t, pk, theirs[t]) for _, name, t, pk in rows if t in theirs)


def lock_runs(first: Run, second: Run) -> None:
    lock_dataset(first.dataset_id)
    if Run.ready.filter(pk__in=[first.pk, second.pk]).count() < 2:
        raise UserError("One of these runs has been erased, so nothing was done.")


def pairs_for(tasks: Iterable[Shared]) -> Iterator[Pair]:
    """In the same order, made where they are new. The caller holds the dataset's lock."""
    for some in batches(tasks, 500):
        found = Pair.objects.filter(first__in=[shared.first for shared in some])
        known = {(pair.first_id, pair.second_id): pair for pair in found}
        new = [shared for shared in some if shared[2:] not in known]
        results = Result.objects.only("response", "answer_key")
        answers = results.in_bulk(pk for shared in new for pk in shared[2:])
        made = Pair.objects.bulk_create(_pair(s, answers[s.first], answers[s.second]) for s in new)
        known |= {(pair.first_id, pair.second_id): pair for pair in made}
        yield from (known[shared.first, shared.second] for shared in some)


def shown_text(result: Result) -> str:
    """Reasoning is no part of the answer, and its markers would name the model."""
    return without_reasoning(result.response or "").strip()


def _pair(shared: Shared, first: Result, second: Result) -> Pair:
    one, other = shown_text(first), shown_text(second)
    longer = Better.FIRST if len(one) > len(other) else Better.SECOND
    return Pair(
        task_id=shared.task_pk,
        first=first,
        second=second,
        equal=first.answer_key == second.answer_key or one == other,
        longer=longer if len(one) != len(other) else "",
    )


@transaction.atomic
def _save(matchup: Matchup, drawn: list[Shared]) -> Matchup:
    lock_runs(matchup.first, matchup.second)
    same = {name: getattr(matchup, name) for name in ("first", "second", "seed", "size", "frame")}
    if earlier := Matchup.objects.filter(**same).first():
        return earlier
    matchup.save()
    places = (Place(matchup=matchup, pair=p, position=at) for at, p in enumerate(pairs_for(drawn)))
    Place.objects.bulk_create(places, batch_size=500)
    chain.record(
        matchup.by,
        "matchup.drawn",
        matchup.dataset,
        matchup=matchup.pk,
        runs=[matchup.first_id, matchup.second_id],
        size=matchup.size,
        seed=matchup.seed,
        digest=digest_of(matchup),
    )
    return matchup


def digest_of(matchup: Matchup) -> str:
    """Of all that the draw froze."""
    fields = ("pair", "pair__task", "pair__first", "pair__second", "pair__equal", "pair__longer")
    places = list(matchup.places.order_by("position").values_list(*fields))
    runs = [matchup.first_id, matchup.second_id]
    return digest([runs, matchup.seed, matchup.size, matchup.frame, places])


def task_ids_of(matchup: Matchup) -> list[str]:
    return list(matchup.places.order_by("position").values_list("pair__task__task_id", flat=True))
