"""Audits of answers with no reference, replaying people's verdicts on MT-RAG.

python -m benchmarks.audit_logs [--seeds N] [--meaning off]

It exits with 1 where an interval covers under 0.94.
"""

import argparse
import json
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.public_data import public_data
from evaluation.scoring import Scorer, ScoringConfig
from evaluation.scoring.calibration.labelled import read_ruled
from review.reviewing.audits.design import SURE, Frame, draw
from review.reviewing.audits.estimating import CORRECT, INCORRECT, Estimate, Survey, correctness
from review.reviewing.audits.figures import population
from review.reviewing.audits.guessing import guess_of

LEAST = 0.94
WEEK = 1000  # answers, drawn with replacement from those that there are
GOOD = 0.7  # a recorded judge's quality from here up is read as its ruling "correct"


def read(meaning: str) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Whether people accept each answer, its run, and each way of guessing that."""
    folder = public_data("data/mt-rag")
    ruled = read_ruled(folder)
    cases = [replace(case, expected_output="", references=()) for case in ruled.cases]
    scores = list(Scorer(ScoringConfig(similarity="lexical", meaning=meaning)).score(cases))
    rows = [
        json.loads(line)
        for path in sorted(folder.glob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]
    rulings = ["correct" if row["judge_quality"] >= GOOD else "incorrect" for row in rows]
    chances, nothing = [score.p_correct for score in scores], [None] * len(scores)
    ways: dict[str, tuple[list[Any], list[Any]]] = {
        "no guesses": (nothing, nothing),
        "groundedness": (chances, nothing),
        "a judge": (nothing, rulings),
        "both": (chances, rulings),
    }
    guesses = {
        name: np.array([guess_of(p, "no_reference", said) for p, said in zip(*way, strict=True)])
        for name, way in ways.items()
    }
    return ruled.correct, ruled.runs, guesses


def audited(right: np.ndarray, guesses: np.ndarray, size: int, seed: int) -> Estimate:
    nobody = np.zeros((1, len(right)), dtype=bool)
    frame = Frame(~nobody, nobody, np.rint(SURE * guesses[None]).astype(np.uint8))
    (design,) = draw(frame, size, seed)
    labels = np.zeros(len(right), dtype=np.uint8)
    labels[design.sample] = np.where(right[design.sample], CORRECT, INCORRECT)
    return Survey.of(design, labels).mean(correctness(design, labels))


def line(name: str, found: list[tuple[float, float, float]]) -> float:
    """Of each audit: the ends of its interval, and the truth."""
    low, high, truth = np.array(found).T
    coverage = float(((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean())
    print(f"{name:<58}{coverage:9.3f}{(high - low).mean() / 2:12.3f}", flush=True)
    return coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--meaning", default="on", help="off reads groundedness by words alone")
    options = parser.parse_args()
    (right, runs, ways), seeds, coverages = read(options.meaning), range(options.seeds), []
    print(f"{len(right)} answers, {right.mean():.1%} accepted; {len(seeds)} seeds")
    print(f"{'':<58} coverage  half-width")
    for name, guesses in ways.items():
        own = [(right[runs == run], guesses[runs == run]) for run in np.unique(runs)]
        each = [(*audited(r, g, 20, seed)[1:], r.mean()) for r, g in own for seed in seeds]
        coverages.append(line(f"{name}: 20 labels of one run's 52", each))
        pooled = [(*audited(right, guesses, 40, seed)[1:], right.mean()) for seed in seeds]
        coverages.append(line(f"{name}: 40 labels of all {len(right)}", pooled))
        weeks, traffic = [], []
        for seed in seeds:
            week = np.random.default_rng(seed).integers(len(right), size=WEEK)
            found = audited(right[week], guesses[week], 200, seed)
            weeks.append((found.low, found.high, right[week].mean()))
            wider = population(found, WEEK)
            traffic.append((wider["low"], wider["high"], right.mean()))
        coverages.append(line(f"{name}: 200 labels of a resampled week of {WEEK:,}", weeks))
        coverages.append(line(f"{name}: the same, for the traffic", traffic))
    sys.exit(min(coverages) < LEAST)


if __name__ == "__main__":
    main()
