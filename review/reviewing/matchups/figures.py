"""What a matchup's preferences come to. Only the finished start of its order is extrapolated."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from datasets.tasks.selectors import excluded_among
from evaluation.runs.models import Run
from review.reviewing.matchups.models import Better, Matchup, Pair, Preference
from review.reviewing.matchups.preferring import live
from review.statistics.preferences import Wins, win_rate
from review.statistics.proportions import wilson

DECISIVE = (Better.FIRST, Better.SECOND)


@dataclass(frozen=True)
class Ruled:
    """A pair, with each person's standing preference."""

    pair: Pair
    preferences: Sequence[Preference]

    @property
    def is_settled(self) -> bool:
        return self.pair.equal or bool(self.preferences)

    def share(self, better: str) -> float:
        return sum(one.better == better for one in self.preferences) / (len(self.preferences) or 1)

    @property
    def wins(self) -> Wins:
        return Wins(self.share(Better.FIRST), self.share(Better.SECOND))


class Standing:
    def __init__(self, matchup: Matchup) -> None:
        self.matchup = matchup
        pairs = list(Pair.objects.filter(places__matchup=matchup).order_by("places__position"))
        out = excluded_among([pair.task_id for pair in pairs], matchup.dataset.version)
        said: dict[int, dict[int, Preference]] = defaultdict(dict)
        for one in live().filter(pair__places__matchup=matchup).order_by("pk"):
            said[one.pair_id][one.by_id] = one
        self.pairs = [Ruled(p, [*said[p.pk].values()]) for p in pairs if p.task_id not in out]
        self.left = sum(not ruled.is_settled for ruled in self.pairs)

    @cached_property
    def start(self) -> list[Ruled]:
        """Until it is finished, it ends on a ruling: equal answers alone would only add ties."""
        start = list(takewhile(lambda ruled: ruled.is_settled, self.pairs))
        while self.left and start and start[-1].pair.equal:
            start.pop()
        return start

    def figures(self, candidate_pk: int) -> dict[str, Any] | None:
        """As the candidate sees it. None until the first pair has a ruling."""
        if not self.start:
            return None
        is_second = candidate_pk == self.matchup.second_id
        wins = [ruled.wins if is_second else Wins(*ruled.wins[::-1]) for ruled in self.start]
        found, count = win_rate(wins), Counter(_sign(one) for one in wins)
        decisive = [(r.pair, p) for r in self.pairs for p in r.preferences if p.better in DECISIVE]
        return {
            "win_rate": found.rate,
            "low": found.low,
            "high": found.high,
            "judged": len(self.start),
            "size": len(self.pairs),
            "finished": not self.left,
            "matchup": self.matchup.pk,
            "wins": count[1],
            "losses": count[-1],
            "ties": count[0],
            "equal": sum(ruled.pair.equal for ruled in self.start),
            "both_bad": sum(r.share(Better.BOTH_BAD) > 0 and not _sign(r.wins) for r in self.start),
            "left": _lean(one.better == one.left for _, one in decisive if one.left),
            "longer": _lean(one.better == pair.longer for pair, one in decisive if pair.longer),
        }


def _sign(wins: Wins) -> int:
    return (wins.second > wins.first) - (wins.second < wins.first)


def _lean(picks: Iterable[bool]) -> dict[str, Any] | None:
    """How often that answer was picked where one was, and whether that is beyond chance."""
    count = Counter(picks)
    if not (total := count.total()):
        return None
    low, high = wilson(count[True], total)
    found = {"share": count[True] / total, "low": low, "high": high, "rulings": total}
    return {**found, "leans": not low <= 0.5 <= high}


def standings_among(runs: Sequence[Run]) -> list[Standing]:
    """For each two of these runs that have met: the matchup that has come furthest."""
    leading: dict[tuple[int, int], Standing] = {}
    found = Matchup.objects.filter(first__in=runs, second__in=runs).select_related("dataset")
    for standing in map(Standing, found.order_by("pk")):
        both = (standing.matchup.first_id, standing.matchup.second_id)
        if both not in leading or len(standing.start) >= len(leading[both].start):
            leading[both] = standing
    return list(leading.values())


def preference_of(baseline: Run, candidate: Run) -> dict[str, Any] | None:
    """The candidate's win rate against the baseline, for `compare`."""
    return next((one.figures(candidate.pk) for one in standings_among([baseline, candidate])), None)
