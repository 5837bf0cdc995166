"""Recording preferences. The rows and their trail entry commit together."""

import uuid
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.reviewing.matchups.drawing import lock_runs
from review.reviewing.matchups.models import Better, Matchup, Preference, Showing

CHOICES = ("left", "right", Better.TIE.value, Better.BOTH_BAD.value)
LONGEST_NOTE = 10_000


def live() -> QuerySet[Preference]:
    """Those that are neither undone nor an undo."""
    return Preference.objects.filter(undoes=None, undone_by=None)


@transaction.atomic
def prefer(
    *, matchup: Matchup, pair_pk: int, choice: str, token: uuid.UUID | None = None, by: User
) -> Preference:
    """`choice` names a side as this person was shown it. The same token again adds nothing."""
    lock_runs(matchup.first, matchup.second)
    if token and (known := Preference.objects.filter(token=token).first()):
        if (known.pair_id, known.by_id) != (pair_pk, by.pk):
            raise UserError("That token belongs to another preference.")
        return known
    showing = Showing.objects.filter(pair=pair_pk, pair__places__matchup=matchup, by=by).first()
    if showing is None:
        raise UserError("That pair was not shown to you in this matchup.")
    better = {"left": showing.left, "right": showing.right}.get(choice, choice)
    new = Preference(pair_id=pair_pk, by=by, better=str(better), left=showing.left)
    new.token = token or new.token
    return record([new], matchup.first, matchup.second, actor=by)[0]


def last_of(matchup: Matchup, by: User) -> Preference | None:
    """What this person would undo: their newest preference that was made on the screen."""
    own = live().filter(pair__places__matchup=matchup, by=by).exclude(left="")
    return own.order_by("pk").last()


@transaction.atomic
def undo(*, matchup: Matchup, preference_pk: int, by: User) -> Preference:
    """What the person said before it stands again. A second undo of it is the first again."""
    lock_runs(matchup.first, matchup.second)
    own = Preference.objects.filter(pair__places__matchup=matchup, by=by, undoes=None)
    if (old := own.filter(pk=preference_pk).first()) is None:
        raise UserError("You can undo only a preference of your own.")
    if done := Preference.objects.filter(undoes=old).first():
        return done
    new = Preference(pair_id=old.pair_id, by=by, better=Better.UNDONE.value, undoes=old)
    return record([new], matchup.first, matchup.second, actor=by)[0]


def record(
    preferences: list[Preference], first: Run, second: Run, *, actor: User | None
) -> list[Preference]:
    """One person's, within the caller's transaction. `actor` is who brought them in."""
    batch = uuid.uuid4()
    for preference in preferences:
        preference.batch = batch
    Preference.objects.bulk_create(preferences, batch_size=500)
    chain.record(
        actor,
        "preferences.made",
        first.dataset,
        runs=[first.pk, second.pk],
        batch=str(batch),
        count=len(preferences),
        author=preferences[0].by.username,
        digest=digest_of(preferences),
    )
    return preferences


def digest_of(preferences: Sequence[Preference]) -> str:
    return digest([one.content() for one in sorted(preferences, key=lambda one: one.pk)])
