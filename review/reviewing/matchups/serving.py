"""Which pair a person sees next, and on which sides."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from datasets.tasks.selectors import excluded_among
from datasets.tasks.state import TaskState
from datasets.versions.promotions import states_to_score
from evaluation.runs.models import Result
from review.reviewing.matchups.drawing import shown_text
from review.reviewing.matchups.models import Better, Matchup, Pair, Place, Showing
from review.reviewing.matchups.preferring import live

LEASE = timedelta(minutes=5)  # for this long, others are first served another pair


@dataclass(frozen=True)
class Side:
    response: str
    contexts: list[str]


@dataclass(frozen=True)
class Shown:
    """All that a reviewer gets. Nothing in it tells which run gave which answer."""

    pair: int
    task: TaskState
    left: Side
    right: Side


def waiting(matchup: Matchup, again_for: User | None = None) -> list[int]:
    """The pairs that nobody has ruled on, in order; or those that this person has not."""
    ruled = live().filter(pair=OuterRef("pair"))
    ruled = ruled.filter(by=again_for) if again_for else ruled
    places: QuerySet[Place] = matchup.places.filter(~Exists(ruled), pair__equal=False)
    tasks: dict[int, Any] = dict(places.order_by("position").values_list("pair", "pair__task_id"))
    out = excluded_among([*tasks.values()], matchup.dataset.version)
    return [pair for pair, task in tasks.items() if task not in out]


def next_of(pair_pks: list[int], by: User) -> Shown | None:
    """The first that nobody else has open, or else the first."""
    recent = Showing.objects.filter(pair__in=pair_pks[:200], at__gt=timezone.now() - LEASE)
    held = dict(recent.order_by("-at").values_list("pair", "by"))
    free = (pk for pk in pair_pks if held.get(pk, by.pk) == by.pk)
    return show(next(free, pair_pks[0]), by) if pair_pks else None


def show(pair_pk: int, by: User) -> Shown:
    left = secrets.choice([Better.FIRST.value, Better.SECOND.value])
    showing, _ = Showing.objects.update_or_create(
        pair_id=pair_pk, by=by, defaults={"at": timezone.now()}, create_defaults={"left": left}
    )
    pair = Pair.objects.select_related("task__dataset", "first", "second").get(pk=pair_pk)
    sides = (_side(getattr(pair, side)) for side in (showing.left, showing.right))
    return Shown(pair.pk, state_for(pair), *sides)


def state_for(pair: Pair) -> TaskState:
    """With no reference that came from one of the two answers, which would favour that one."""
    task, runs = pair.task, (pair.first.run_id, pair.second.run_id)
    states = [states_to_score([task], task.dataset.version, run)[task.pk] for run in runs]
    return max(states, key=lambda state: state.is_open)


def _side(result: Result) -> Side:
    return Side(shown_text(result), result.contexts)
