"""To drop a matchup, or edit a preference, is to choose the win rate."""

from capbench_site.trail.problems import Problems
from review.reporting.proof.claims import Claim, Claims
from review.reviewing.matchups import drawing, preferring
from review.reviewing.matchups.models import Matchup, Preference


def check_matchups(claims: Claims, problems: Problems) -> int:
    left = Matchup.objects.filter(first__in=claims.runs, second__in=claims.runs).in_bulk()
    total = len(left)
    for claim in _of(claims, "matchup.drawn"):
        number = claim.details.get("matchup")
        if not isinstance(number, int) or (matchup := left.pop(number, None)) is None:
            problems.add(f"Matchup {number}, of entry {claim.number}, was removed.")
        elif drawing.digest_of(matchup) != claim.details.get("digest"):
            problems.add(f"Matchup {number} was edited: it does not match entry {claim.number}.")
    for number in left:
        problems.add(f"Matchup {number} is on no entry of the trail.")
    _check_preferences(claims, problems)
    return total


def _check_preferences(claims: Claims, problems: Problems) -> None:
    batches: dict[str, list[Preference]] = {}
    runs = {"pair__first__run__in": claims.runs, "pair__second__run__in": claims.runs}
    for one in Preference.objects.filter(**runs).iterator():
        batches.setdefault(str(one.batch), []).append(one)
    for claim in _of(claims, "preferences.made"):
        stored = batches.pop(str(claim.details.get("batch")), [])
        if preferring.digest_of(stored) != claim.details.get("digest"):
            problems.add(f"The preferences of entry {claim.number} were edited or removed.")
    for first, *_ in batches.values():
        problems.add(f"Preference {first.pk} is on no entry of the trail.")


def _of(claims: Claims, action: str) -> list[Claim]:
    """A matchup goes with either of its runs."""
    found = claims.of(action, kind="dataset")
    return [one for one in found if claims.erased["run"].isdisjoint(one.details.get("runs", ()))]
