"""Three runs or more in one order, from the matchups between them."""

from collections.abc import Sequence
from math import exp
from typing import Any

from evaluation.runs.models import Run
from review.reviewing.matchups.figures import Standing, standings_among
from review.statistics.preferences import Game, bradley_terry


def preference_ranking(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """The most preferred first. Empty until matchups join three; those not joined are left out."""
    standings = [standing for standing in standings_among(runs) if standing.start]
    joined = _largest_group(standings)
    ranked = [run for run in runs if run.pk in joined]
    if len(ranked) < 3:
        return []
    places = {run.pk: at for at, run in enumerate(ranked)}
    games = [
        Game(ruled.pair.task_id, places[m.first_id], places[m.second_id], ruled.wins.outcome)
        for standing in standings
        if (m := standing.matchup).first_id in joined
        for ruled in standing.start
    ]
    rows = [
        {
            "run": run.name,
            "strength": strength,
            "win_rate": _chance(strength),
            "low": _chance(low),
            "high": _chance(high),
            "judged": sum(at in (game.first, game.second) for game in games),
        }
        for at, (run, (strength, (low, high))) in enumerate(
            zip(ranked, bradley_terry(len(ranked), games), strict=True)
        )
    ]
    return sorted(rows, key=lambda row: -row["strength"])


def _chance(strength: float) -> float:
    """That of being preferred to a run of average strength."""
    return 1 / (1 + exp(-strength))


def _largest_group(standings: Sequence[Standing]) -> set[int]:
    groups: list[set[int]] = []
    for standing in standings:
        both = {standing.matchup.first_id, standing.matchup.second_id}
        joined = both.union(*(group for group in groups if group & both))
        groups = [*(group for group in groups if not group & both), joined]
    return max(groups, key=len, default=set())
