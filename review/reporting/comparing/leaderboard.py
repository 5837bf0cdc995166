"""Runs in order of accuracy, with ties where the difference is within noise."""

from collections import Counter
from itertools import combinations
from typing import Any

from review.reporting.comparing.lineup import Lineup
from review.reviewing.audits.headline import shared_audit
from review.reviewing.audits.standing import differences_of, standing_of
from review.statistics.paired import holm, mcnemar
from review.statistics.proportions import wilson

LEVEL = 0.05  # for all pairs together

Figures = list[dict[str, float]]
Wins = set[tuple[int, int]]  # the better run's place in the lineup, and the worse one's


def leaderboard(lineup: Lineup) -> dict[str, Any]:
    audited = _by_audit(lineup)
    tasks, figures, wins = audited or _by_verdicts(lineup)
    order = sorted(range(len(figures)), key=lambda run: -figures[run]["estimate"])
    ranks = _ranks(order, wins)
    sharing = Counter(ranks.values())
    lines = [
        {
            "run": lineup.runs[run].name,
            "rank": ranks[run],
            "tied": sharing[ranks[run]] > 1,
            **figures[run],
            "within_noise_of": [
                lineup.runs[other].name
                for other in order
                if other != run and not {(run, other), (other, run)} & wins
            ],
        }
        for run in order
    ]
    return {"figure": "audited" if audited else "adjudicated_rate", "tasks": tasks, "runs": lines}


def _ranks(order: list[int], wins: Wins) -> dict[int, int]:
    """From the top, a run joins the tie above it unless one of that tie clearly beats it."""
    ranks, first = {}, 0
    for place, run in enumerate(order):
        if any((above, run) in wins for above in order[first:place]):
            first = place
        ranks[run] = first + 1
    return ranks


def _by_verdicts(lineup: Lineup) -> tuple[int, Figures, Wins]:
    runs = range(len(lineup.runs))
    common = lineup.graded(*runs)
    tasks, correct = int(common.sum()), [lineup.correct(run)[common] for run in runs]
    if not tasks:
        return 0, [], set()
    hits = [int(each.sum()) for each in correct]
    pairs = [(a, b) if hits[a] >= hits[b] else (b, a) for a, b in combinations(runs, 2)]
    p_values = [
        mcnemar(int((correct[a] & ~correct[b]).sum()), int((correct[b] & ~correct[a]).sum()))
        for a, b in pairs
    ]
    wins = {pair for pair, p in zip(pairs, holm(p_values), strict=True) if p < LEVEL}
    return tasks, [{"estimate": n / tasks, **wilson(n, tasks)._asdict()} for n in hits], wins


def _by_audit(lineup: Lineup) -> tuple[int, Figures, Wins] | None:
    parts = shared_audit(lineup.runs)
    found = [standing_of(p.pk, p.run_id, p.audit.dataset_id, p.audit.token) for p in parts]
    if not parts or not all(each["figures"] for each in found):
        return None
    pairs = len(parts) * (len(parts) - 1) / 2
    gaps = differences_of(parts, tail=LEVEL / 2 / pairs)
    wins = {(b, a) for (a, b), gap in gaps.items() if gap and gap["low"] > 0}
    wins |= {(a, b) for (a, b), gap in gaps.items() if gap and gap["high"] < 0}
    figures = [{end: each["figures"][end] for end in ("estimate", "low", "high")} for each in found]
    return min(each["frame"] for each in found), figures, wins
