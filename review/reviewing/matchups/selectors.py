"""Finding matchups, and their rows."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from capbench_site.core.canonical import timestamp
from review.reviewing.matchups.models import Better, Matchup, Preference
from review.reviewing.matchups.preferring import live

COLUMNS = ("task_id", "better", "by", "at", "left", "note")


def all_matchups() -> QuerySet[Matchup]:
    """Not those of a run that is being erased."""
    whole = Matchup.objects.filter(first__scoring__isnull=False, second__scoring__isnull=False)
    return whole.select_related("dataset", "first", "second", "by")


def current_matchups() -> QuerySet[Matchup]:
    """Newest first, without those that a larger one goes on from."""
    same = {name: OuterRef(name) for name in ("first", "second", "seed")}
    larger = Matchup.objects.filter(**same, size__gt=OuterRef("size"))
    return all_matchups().filter(~Exists(larger)).order_by("-pk")


def preferences_of(matchup: Matchup) -> QuerySet[Preference]:
    """Each person's standing preference on each pair."""
    later = live().filter(pair=OuterRef("pair"), by=OuterRef("by"), pk__gt=OuterRef("pk"))
    standing = live().filter(~Exists(later), pair__places__matchup=matchup)
    return standing.select_related("pair__task", "by").order_by("pk")


def row_of(matchup: Matchup, one: Preference) -> dict[str, Any]:
    """As `import_preferences` reads it."""
    names = {Better.FIRST.value: matchup.first.name, Better.SECOND.value: matchup.second.name}
    said = (one.pair.task.task_id, names.get(one.better, one.better), one.by.username)
    more = (timestamp(one.at), names.get(one.left), one.note)
    return dict(zip(COLUMNS, (*said, *more), strict=True))
