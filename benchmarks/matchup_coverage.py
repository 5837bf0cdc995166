"""How often a win rate's 95% interval, and a Bradley-Terry one, holds the true value.

    python -m benchmarks.matchup_coverage [--draws 2000]

Win rates replay two people's ratings of long answers. Strengths are simulated.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Sequence
from itertools import combinations
from math import exp
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.flywheel_home import imported, throwaway_home
from benchmarks.public_data import public_data
from review.statistics.preferences import Game, Wins, bradley_terry, win_rate


def wins_of(ratings: Sequence[int]) -> Wins:
    return Wins(fmean(rating < 0 for rating in ratings), fmean(rating > 0 for rating in ratings))


def replay(title: str, tasks: list[Wins], draws: int) -> None:
    """Without replacement the truth is these tasks' rate; with it, that of traffic like them."""
    truth, dice = fmean(task.outcome for task in tasks), random.Random(0)
    print(f"{title}: the win rate is {truth:.3f}")
    for size in (10, 20, 50, 100):
        these = [win_rate(dice.sample(tasks, size)) for _ in range(draws)]
        others = [win_rate(dice.choices(tasks, k=size)) for _ in range(draws)]
        covered = [fmean(r.low <= truth <= r.high for r in rates) for rates in (these, others)]
        half = fmean(rate.high - rate.low for rate in these) / 2
        print(
            f"  {size:>3} pairs: {covered[0]:.3f}; with replacement {covered[1]:.3f}; ±{half:.3f}"
        )


def through_the_product(pairs: list[dict[str, Any]], draws: int, size: int = 50) -> None:
    """The product's own draws and figures, with both people's ratings imported."""
    with throwaway_home(), tempfile.TemporaryDirectory() as folder:
        from datasets.reading.preferences import PreferenceRow
        from review.reviewing.matchups.drawing import draw_matchup
        from review.reviewing.matchups.figures import Standing
        from review.reviewing.matchups.importing import import_preferences

        runs = []
        for side in ("first", "second"):
            rows = ({**p, "first": None, "second": None, "response": p[side]} for p in pairs)
            (file := Path(folder, f"{side}.jsonl")).write_text("\n".join(map(json.dumps, rows)))
            runs.append(imported(file, "long"))
        for person in (0, 1):
            said = [
                PreferenceRow(at, p["task_id"], runs[r > 0].name if r else "tie")
                for at, p in enumerate(pairs)
                for r in [p["preferences"][person]]
            ]
            import_preferences(rows=said, file="", runs=runs, reviewer=f"rater{person}", by=None)

        def figures(size: int, seed: int) -> Any:
            matchup = draw_matchup(runs=runs, size=size, seed=seed, by=None)
            return Standing(matchup).figures(runs[1].pk)

        truth = figures(len(pairs), 0)["win_rate"]
        found = [figures(size, seed) for seed in range(draws)]
    covered = fmean(one["low"] <= truth <= one["high"] for one in found)
    print(f"Through the product, {draws} matchups of {size}: {covered:.3f} hold {truth:.3f}")


def strengths(draws: int) -> None:
    """Four runs on the same tasks. A run's luck on a task is the same against every other."""
    truth, dice = [-0.8, -0.1, 0.2, 0.7], random.Random(0)
    for size in (20, 100):
        covered = []
        for _ in range(draws):
            games = []
            for task in range(size):
                # Exponential times give Bradley-Terry's chances, and a win is the shorter time.
                times = [dice.expovariate(exp(strength)) for strength in truth]
                for one, other in combinations(range(len(truth)), 2):
                    games.append(Game(task, one, other, float(times[other] < times[one])))
            found = zip(truth, bradley_terry(len(truth), games), strict=True)
            covered += [low <= true <= high for true, (_, (low, high)) in found]
        print(f"Bradley-Terry, {size} tasks a matchup: {fmean(covered):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=2000)
    draws = parser.parse_args().draws
    lines = public_data("data/long-answers/pairs.jsonl").read_bytes().splitlines()
    pairs = [json.loads(line) for line in lines]
    for title, which in [("One person", slice(1)), ("The other", slice(1, 2)), ("Both", slice(2))]:
        replay(title, [wins_of(pair["preferences"][which]) for pair in pairs], draws)
    strengths(draws // 4)
    through_the_product(pairs, draws // 10)


if __name__ == "__main__":
    main()
