"""Runs in order of accuracy, with ties where the difference is within noise."""

from collections import Counter
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.outcomes import UNSCORED
from review.reporting.comparing.pairing import leads
from review.reporting.comparing.testing import by_question, moves
from review.reviewing.audits.differences import differences_of
from review.reviewing.audits.selectors import shared_audits
from review.reviewing.audits.standing import standings_of
from review.reviewing.matchups.ranking import preference_ranking
from review.statistics.paired import holm, mcnemar
from review.statistics.proportions import wilson

LEVEL = 0.05  # for all pairs together

Wins = set[tuple[int, int]]  # the better run's place among those ranked, and the worse one's


class Ranking(NamedTuple):
    tasks: int
    figures: list[dict[str, float]]
    wins: Wins


def leaderboard(lineup: Lineup) -> dict[str, Any]:
    runs, left_out = _large_enough(lineup)
    unaudited = _by_verdicts(lineup, runs)
    audited = None if lineup.part else _by_audit(lineup, runs, unaudited)
    tasks, figures, wins = audited or unaudited
    return {
        "figure": "audited" if audited else "adjudicated_rate",
        "tasks": tasks,
        "runs": ranked([lineup.runs[run].name for run in runs], figures, wins),
        "left_out": left_out,
        "preference_ranking": [] if lineup.part else preference_ranking(lineup.runs),
    }


def ranked(names: list[str], figures: list[dict[str, float]], wins: Wins) -> list[dict[str, Any]]:
    order = sorted(range(len(figures)), key=lambda run: -figures[run]["estimate"])
    ranks = _ranks(order, wins)
    sharing = Counter(ranks.values())
    return [
        {
            "run": names[run],
            "rank": ranks[run],
            "tied": sharing[ranks[run]] > 1,
            **figures[run],
            "within_noise_of": [
                names[other]
                for other in order
                if other != run and not {(run, other), (other, run)} & wins
            ],
        }
        for run in order
    ]


def _ranks(order: list[int], wins: Wins) -> dict[int, int]:
    """From the top, a run joins the tie above it unless one of that tie clearly beats it."""
    ranks, first = {}, 0
    for place, run in enumerate(order):
        if any((above, run) in wins for above in order[first:place]):
            first = place
        ranks[run] = first + 1
    return ranks


def _large_enough(lineup: Lineup) -> tuple[list[int], list[dict[str, Any]]]:
    """All are ranked on the tasks that all have, so one trial run would cut the rest down."""
    answered = lineup.cells["verdict"] > UNSCORED
    usual = answered.sum(axis=0) >= max(2, len(lineup.runs) / 2)
    sizes = answered[:, usual].sum(axis=1)
    small = 2 * sizes < usual.sum()
    if (~small).sum() < 2:
        small[:] = False
    runs = zip(lineup.runs, sizes.tolist(), small, strict=True)
    left_out = [{"run": run.name, "tasks": size} for run, size, out in runs if out]
    return np.flatnonzero(~small).tolist(), left_out


def _by_verdicts(lineup: Lineup, runs: list[int]) -> Ranking:
    graded, correct, _ = lineup.alike(*runs)
    if not graded.any():
        return Ranking(0, [], set())
    right = by_question(correct[:, graded], lineup.questions[graded])
    hits, count = right.sum(axis=1).tolist(), right.shape[1]
    pairs = [(a, b) if hits[a] >= hits[b] else (b, a) for a, b in combinations(range(len(runs)), 2)]
    p_values = holm([mcnemar(*moves(right[a], right[b])) for a, b in pairs])
    wins = {pair for pair, p in zip(pairs, p_values, strict=True) if p < LEVEL}
    figures = [{"estimate": n / count, **wilson(n, count)._asdict()} for n in hits]
    return Ranking(int(graded.sum()), figures, wins)


def _by_audit(lineup: Lineup, runs: list[int], unaudited: Ranking) -> Ranking | None:
    """From the newest audit of them all that says more than the verdicts do."""
    plain = unaudited.figures or [{"low": 0.0, "high": 1.0}] * len(runs)
    for parts in shared_audits([lineup.runs[run] for run in runs]):
        found = [standing["figures"] for standing in standings_of(parts)]
        if all(own and leads(own, other) for own, other in zip(found, plain, strict=True)):
            tail = LEVEL / len(parts) / (len(parts) - 1)
            gaps = differences_of(parts, tail=tail, distinct=lineup.distinct(*runs))
            clear = {pair: gap for pair, gap in gaps.items() if gap and gap["beyond_noise"]}
            wins = {(b, a) if gap["estimate"] > 0 else (a, b) for (a, b), gap in clear.items()}
            figures = [{end: own[end] for end in ("estimate", "low", "high")} for own in found]
            return Ranking(min(own["frame"] for own in found), figures, wins)
    return None
