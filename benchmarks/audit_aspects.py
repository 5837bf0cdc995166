"""Audited aspects and causes, replaying people's ratings of MT-RAG's answers.

python -m benchmarks.audit_aspects [--seeds N]

The judge's marks are the recorded scores of two LLM judges, put on the same scale. A cause is the
rating that people gave lowest to an answer that they did not accept. It exits with 1 where an
interval covers under 0.94.
"""

import argparse
import csv
import json
import sys
from collections import defaultdict
from typing import Any

import numpy as np

from benchmarks.audit_logs import LEAST, read
from benchmarks.public_data import public_data
from review.ledger.scorecards.aspects import Aspect
from review.reviewing.audits.aspects import Marked, audited_aspect
from review.reviewing.audits.design import SURE, Frame, draw
from review.reviewing.audits.estimating import CORRECT, INCORRECT

JUDGED_BY = {
    "faithfulness": "ragas_faithfulness",
    "completeness": "judge_quality",
    "appropriateness": "judge_quality",
    "naturalness": "judge_quality",
}
CAUSE = Aspect("cause", "", "one_of", tuple(JUDGED_BY)[:3], when="incorrect")
WEEK = 400


def read_marks() -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """By aspect: the mean of people's ratings of each answer, and the judge's."""
    folder, people, judge = public_data("data/mt-rag"), defaultdict(list), defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        with (folder / "marks" / f"{path.stem}.csv").open(encoding="utf-8") as file:
            ratings = list(csv.DictReader(file))
        for row in map(json.loads, path.read_bytes().splitlines()):
            for name, column in JUDGED_BY.items():
                own = [
                    float(r[name]) for r in ratings if r["task_id"] == row["task_id"] and r[name]
                ]
                people[name].append(np.mean(own))
                judge[name].append(1 + 3 * row[column])
    return {n: np.array(v) for n, v in people.items()}, {n: np.array(v) for n, v in judge.items()}


def audited(
    aspect: Aspect, right: Any, guesses: Any, people: Any, judge: Any, size: int, seed: int
) -> Any:
    nobody = np.zeros((1, len(right)), dtype=bool)
    (design,) = draw(
        Frame(~nobody, nobody, np.rint(SURE * guesses[None]).astype(np.uint8)), size, seed
    )
    labels, marks = np.zeros(len(right), np.uint8), defaultdict(list)
    for at, value in enumerate(() if judge is None else judge):
        marks[at].append({"aspect": aspect.name, "value": value, "judge": True})
    for at in design.sample.tolist():
        labels[at] = CORRECT if right[at] else INCORRECT
        marks[at].append({"aspect": aspect.name, "value": people[at], "judge": False})
    return audited_aspect(aspect, Marked(design, labels, marks))


def line(name: str, found: list[tuple[dict[str, float], float]]) -> float:
    low, mean, high, truth = np.array([(f["low"], f["estimate"], f["high"], t) for f, t in found]).T
    coverage = float(((low - 1e-6 <= truth) & (truth <= high + 1e-6)).mean())
    print(
        f"{name:<52}{coverage:9.3f}{(high - low).mean() / 2:12.3f}{(mean - truth).mean():+8.3f}",
        flush=True,
    )
    return coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=300)
    seeds, coverages = range(parser.parse_args().seeds), []
    (right, _, ways), (people, judge) = read("off"), read_marks()
    guesses, everyone = ways["groundedness"], np.arange(len(right))
    causes = np.array(CAUSE.values)[np.argmin([people[name] for name in CAUSE.values], axis=0)]
    frames = {
        f"40 of {len(right)}": (40, lambda seed: everyone),
        f"100 of {WEEK}": (100, lambda seed: np.random.default_rng(seed).choice(everyone, WEEK)),
    }
    print(f"{'':<52} coverage  half-width   error")
    for frame, (size, rows_of) in frames.items():
        trials = [(rows_of(seed), seed) for seed in seeds]
        for way in ("no judge", "a judge", "a shuffled judge"):
            found = []
            for name in JUDGED_BY:
                aspect, said = Aspect(name, "", "scale", (1, 2, 3, 4)), judge[name]
                said = np.random.default_rng(0).permutation(said) if "shuffled" in way else said
                for rows, seed in trials:
                    own = (
                        right[rows],
                        guesses[rows],
                        people[name][rows],
                        None if way == "no judge" else said[rows],
                    )
                    found.append((audited(aspect, *own, size, seed), people[name][rows].mean()))
            coverages.append(line(f"{frame}, four aspects, {way}", found))
            each = np.array([f["low"] - 1e-6 <= t <= f["high"] + 1e-6 for f, t in found]).reshape(
                4, -1
            )
            print(f"{'  the least covered of them':<52}{each.mean(axis=1).min():9.3f}")
        found = []
        for rows, seed in trials:
            shares = audited(CAUSE, right[rows], guesses[rows], causes[rows], None, size, seed)[
                "shares"
            ]
            found += [(shares[c], (causes[rows][~right[rows]] == c).mean()) for c in CAUSE.values]
        coverages.append(line(f"{frame}, three causes' shares of the errors", found))
    sys.exit(min(coverages) < LEAST)


if __name__ == "__main__":
    main()
