"""How often an audit's 95% interval holds the truth, replaying people's verdicts on EVOUNA.

python -m benchmarks.audit_coverage [FOLDER] [--seeds N] [--shipped]

It exits with 1 where a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.public_data import public_data
from evaluation.scoring import DOUBTFUL
from evaluation.scoring.calibration import features, predict, shipped_weights
from evaluation.scoring.calibration.labelled import folds, read_ruled
from evaluation.scoring.calibration.training import held_out
from review.reviewing.audits.design import SURE, Design, Frame, draw, extension
from review.reviewing.audits.estimating import (
    CORRECT,
    CRITICAL,
    INCORRECT,
    Estimate,
    Survey,
    correctness,
    critical_rate,
    difference,
    share_within,
)
from review.reviewing.audits.sizing import size_for

ROOT = Path(__file__).resolve().parent.parent
LEAST_OVERALL, LEAST_OF_A_RUN, MOST_WIDTH = 0.94, 0.90, 0.45


@dataclass(frozen=True)
class Run:
    name: str
    questions: list[str]
    right: np.ndarray
    chances: np.ndarray

    @property
    def doubtful(self) -> np.ndarray:
        return np.minimum(self.chances, 1 - self.chances) >= DOUBTFUL

    def only(self, rows: np.ndarray) -> "Run":
        questions = [self.questions[row] for row in rows]
        return Run(self.name, questions, self.right[rows], self.chances[rows])


def nobody(run: Run) -> np.ndarray:
    return np.zeros(len(run.right), dtype=bool)


@dataclass(frozen=True)
class Scenario:
    name: str
    size: int = 200
    first: int = 0  # of them drawn at first, where the rest come by an extension
    done: float = 1.0
    altered: Callable[[Run], Run] = lambda run: run
    before: Callable[[Run], np.ndarray] = nobody  # decided before the draw
    after: Callable[[Run], np.ndarray] = nobody  # and by hand after it


def shuffled(run: Run) -> Run:
    return replace(run, chances=np.random.default_rng(0).permutation(run.chances))


def near_perfect(run: Run) -> Run:
    """All right answers, and one wrong one for every 60 of them."""
    wrong = np.flatnonzero(~run.right)[: run.right.sum() // 60]
    return run.only(np.union1d(np.flatnonzero(run.right), wrong))


SCENARIOS = (
    Scenario("200 labels"),
    Scenario("p_correct is useless", altered=shuffled),
    Scenario("p_correct is inverted", altered=lambda run: replace(run, chances=1 - run.chances)),
    Scenario("flagged rows reviewed first", before=lambda run: run.doubtful | (run.chances < 0.4)),
    Scenario("flagged rows reviewed after", after=lambda run: run.doubtful | (run.chances < 0.4)),
    Scenario("every error picked by hand after", after=lambda run: ~run.right),
    Scenario("half done", done=0.5),
    Scenario("half done, p_correct useless", done=0.5, altered=shuffled),
    Scenario("100 labels, extended by 100", first=100),
    Scenario("20 labels, extended by 180", first=20),
    Scenario("30 labels", size=30),
    Scenario("a run that is 98% right", altered=near_perfect),
    Scenario("98% right, p_correct useless", altered=lambda run: shuffled(near_perfect(run))),
    Scenario("the same, with 10 labels", size=10, altered=lambda run: shuffled(near_perfect(run))),
    Scenario("100 labels of 120 rows", size=100, altered=lambda run: run.only(np.arange(120))),
)


def read_runs(folder: Path, shipped: bool) -> list[Run]:
    ruled, weights = read_ruled(folder), shipped_weights()
    table = features(ruled.cases)
    if shipped:
        chances = predict(weights, table)
    else:
        chances, _ = held_out(table, ruled.correct, folds(ruled.cases), weights["passage"])
    everything = Run("", [case.input_text for case in ruled.cases], ruled.correct, chances)
    return [
        replace(everything.only(np.flatnonzero(ruled.runs == name)), name=str(name))
        for name in np.unique(ruled.runs)
    ]


def frame_of(runs: Sequence[Run], decided: Callable[[Run], np.ndarray] = nobody) -> Frame:
    known = np.array([decided(run) for run in runs])
    chances = np.where(known, [run.right for run in runs], [run.chances for run in runs])
    return Frame(np.ones_like(known), known, np.rint(SURE * chances).astype(np.uint8))


def labels_of(run: Run, design: Design, scenario: Scenario) -> np.ndarray:
    decided = scenario.before(run) | scenario.after(run)
    decided[design.sample[: round(scenario.done * len(design.sample))]] = True
    return np.where(run.right, CORRECT, INCORRECT) * decided


def replay(run: Run, scenario: Scenario, seeds: range) -> Iterator[Estimate]:
    frame = frame_of([run], scenario.before)
    for seed in seeds:
        (design,) = draw(frame, scenario.first or scenario.size, seed)
        if scenario.first:
            more = extension([design], scenario.size - scenario.first, seed, nobody(run))
            design = replace(design, sample=np.append(design.sample, more))
        labels = labels_of(run, design, scenario)
        yield Survey.of(design, labels).mean(correctness(design, labels))


def measure(estimates: Sequence[Estimate], truth: np.ndarray, labels: float) -> list[float]:
    """Coverage, half-width, that of plain sampling, and the mean error."""
    points, lows, highs = np.array(estimates).T
    covered = (lows - 1e-9 <= truth.mean()) & (truth.mean() <= highs + 1e-9)
    plain = 1.96 * truth.std() / np.sqrt(labels)
    return [covered.mean(), (highs - lows).mean() / 2, plain, points.mean() - truth.mean()]


def report(name: str, measures: list[list[float]], most_width: float = np.inf) -> bool:
    coverage, half, plain, error = np.array(measures).T
    ratio = (half / plain).mean()
    met = coverage.mean() >= LEAST_OVERALL and coverage.min() >= LEAST_OF_A_RUN
    print(
        f"{name:<36}{coverage.mean():9.3f}{coverage.min():7.3f}{half.mean():12.4f}{ratio:10.2f}"
        f"{error.mean():+9.4f}{'' if met and ratio <= most_width else '  MISSED'}",
        flush=True,
    )
    return bool(met and ratio <= most_width)


def alone(runs: Sequence[Run], scenario: Scenario, seeds: range) -> list[list[float]]:
    return [
        measure(list(replay(run, scenario, seeds)), run.right, scenario.size * scenario.done)
        for run in map(scenario.altered, runs)
    ]


def together(runs: Sequence[Run], seeds: range) -> tuple[list[list[float]], list[list[float]]]:
    """One audit of runs that answer the same questions: each run, and each difference."""
    common = set.intersection(*(set(run.questions) for run in runs))
    runs = [run.only(np.flatnonzero([q in common for q in run.questions])) for run in runs]
    frame, pairs = frame_of(runs), list(combinations(range(len(runs)), 2))
    levels, gaps = [], []
    for seed in seeds:
        designs = draw(frame, 200, seed)
        sides = [(d, labels_of(run, d, SCENARIOS[0])) for run, d in zip(runs, designs, strict=True)]
        surveys, right = [Survey.of(*s) for s in sides], [correctness(*s) for s in sides]
        levels.append([survey.mean(each) for survey, each in zip(surveys, right, strict=True)])
        gaps.append(
            [
                surveys[a].paired_with(surveys[b]).mean(difference(right[a], right[b]))
                for a, b in pairs
            ]
        )
    truths = [runs[b].right * 1.0 - runs[a].right for a, b in pairs]
    return (
        [
            measure(each, run.right, 200)
            for each, run in zip(zip(*levels, strict=True), runs, strict=True)
        ],
        [
            measure(each, truth, 200)
            for each, truth in zip(zip(*gaps, strict=True), truths, strict=True)
        ],
    )


def sliced(runs: Sequence[Run], seeds: range) -> list[list[float]]:
    """A slice of each run: the quarter of its questions that are longest."""
    measures = []
    for run in runs:
        lengths, frame = np.array([len(question) for question in run.questions]), frame_of([run])
        inside, found = lengths > np.quantile(lengths, 0.75), []
        for seed in seeds:
            (design,) = draw(frame, 200, seed)
            labels = labels_of(run, design, SCENARIOS[0])
            found.append(
                share_within(Survey.of(design, labels), correctness(design, labels), inside)
            )
        measures.append(
            measure([one for one in found if one], run.right[inside], 200 * inside.mean())
        )
    return measures


def critical(runs: Sequence[Run], seeds: range, *, hidden: bool) -> bool:
    """The upper bound, where 1% of answers are critical: any wrong ones, or the best hidden."""
    held, bounds = [], []
    for run in runs:
        wrong, frame = np.flatnonzero(~run.right), frame_of([run])
        order = -run.chances[wrong] if hidden else np.random.default_rng(0).random(len(wrong))
        grave = np.isin(np.arange(len(run.right)), wrong[order.argsort()][: len(run.right) // 100])
        highs = []
        for seed in seeds:
            (design,) = draw(frame, 200, seed)
            labels = labels_of(run, design, SCENARIOS[0])
            labels[grave & (labels == INCORRECT)] = CRITICAL
            highs.append(critical_rate(Survey.of(design, labels), labels).high)
        held.append(np.mean(np.array(highs) >= grave.mean() - 1e-9))
        bounds.append(np.mean(highs))
    print(
        f"1% critical, {'those the metric trusts most' if hidden else 'at random'}: the bound held "
        f"in {np.mean(held):.3f} (least {min(held):.3f}), and averaged {np.mean(bounds):.1%}."
    )
    return bool(np.mean(held) >= LEAST_OVERALL and min(held) >= LEAST_OF_A_RUN)


def planned(runs: Sequence[Run], width: float, seeds: range) -> str:
    sizes = [size_for(frame_of([run]), width) for run in runs]
    halves = np.array(
        [
            (found.high - found.low) / 2
            for run, size in zip(runs, sizes, strict=True)
            for found in replay(run, Scenario("", size=size), seeds)
        ]
    )
    return (
        f"Asked for ±{width}: {min(sizes)} to {max(sizes)} labels gave ±{halves.mean():.4f} on "
        f"average, and {(halves <= width).mean():.0%} of audits were within it."
    )


def by_commands(folder: Path, name: str) -> bool:
    """Whether import_run, audit, import_decisions and summary give what the replay gives."""
    verdicts = (folder / "verdicts" / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "CAPBENCH_HOME": home, "CAPBENCH_SIMILARITY": "lexical"}
        env.pop("DATABASE_URL", None)

        def run(*words: object) -> dict:
            line = [sys.executable, str(ROOT / "manage.py"), *map(str, words), "--json"]
            return json.loads(subprocess.check_output(line, env=env))

        run("import_run", folder / f"{name}.jsonl", "--name", name, "--dataset", name)
        drawn = set(run("audit", name, "--size", 200, "--seed", 0)["task_ids"])
        judged = [verdicts[0], *(line for line in verdicts if line.split(",")[0] in drawn)]
        (file := Path(home) / "judged.csv").write_text("\n".join(judged), encoding="utf-8")
        run("import_decisions", file, "--run", name, "--reviewer", "evouna")
        audited = run("summary", name)["audited"]
        run("export", name, "--out", out := Path(home) / "rows.json")
        chances = np.array([row["p_correct"] for row in json.loads(out.read_bytes())])
        tasks = [row["task_id"] for row in json.loads(out.read_bytes())]
    right = np.array([f"{task},correct" in judged for task in tasks])
    (replayed,) = replay(Run(name, tasks, right, chances), SCENARIOS[0], range(1))
    return replayed == tuple(audited[end] for end in Estimate._fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, default=300, help="audits of each run")
    parser.add_argument(
        "--shipped",
        action="store_true",
        help="use the shipped weights, which have seen these answers, and not out-of-fold ones",
    )
    options = parser.parse_args()
    options.folder = options.folder or public_data("data/evouna")
    runs, seeds = read_runs(options.folder, options.shipped), range(options.seeds)
    weights = "shipped" if options.shipped else "out-of-fold"
    print(f"{len(runs)} runs, {len(seeds)} seeds, {weights} p_correct")
    print(f"{'':<36} coverage  least  half-width  of plain    error")
    met = [report(SCENARIOS[0].name, alone(runs, SCENARIOS[0], seeds), MOST_WIDTH)]
    met += [report(scenario.name, alone(runs, scenario, seeds)) for scenario in SCENARIOS[1:]]
    families = {run.name.split("-")[0] for run in runs}
    joint = [
        together([r for r in runs if r.name.split("-")[0] == f], seeds) for f in sorted(families)
    ]
    met.append(report("runs in one audit: each", [m for levels, _ in joint for m in levels]))
    met.append(report("runs in one audit: differences", [m for _, gaps in joint for m in gaps]))
    met.append(report("a slice of a quarter", sliced(runs, seeds)))
    met += [critical(runs, seeds, hidden=hidden) for hidden in (False, True)]
    print(planned(runs, 0.03, seeds))
    met.append(by_commands(options.folder, runs[0].name))
    print(f"The commands and the replay give {'the same' if met[-1] else 'DIFFERENT'} figures.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
