"""How well scoring agrees with people, on questions that the weights were not fitted on.

python -m benchmarks.scoring_agreement [FOLDER]
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evaluation.scoring import Case, Score, Scorer, ScoringConfig
from evaluation.scoring.calibration import features, predict, shipped_weights
from evaluation.scoring.calibration.labelled import FOLDS, folds, read_pairs, read_ruled
from evaluation.scoring.calibration.training import fit_passages, held_out

ROOT = Path(__file__).resolve().parent.parent


def scored(cases: Sequence[Case]) -> list[Score]:
    return list(Scorer(ScoringConfig(similarity="lexical")).score(cases))


def metric(scores: list[Score], name: str) -> np.ndarray:
    return np.array([score.metrics[name] for score in scores])


def short_answers(folder: Path) -> None:
    ruled = read_ruled(folder / "evouna")
    correct, scores = ruled.correct, scored(ruled.cases)
    table, fold = features(ruled.cases), folds(ruled.cases)
    chance, _ = held_out(table, correct, fold, shipped_weights()["passage"])
    systems = np.array([run.partition("-")[2] for run in ruled.runs])
    print(f"{len(correct):,} answers. Agreement; largest error in accuracy, by system and by run")
    for name, passed in {
        "calibrated_qa, held out": chance >= 0.5,
        "contains_match": metric(scores, "contains_match") == 1,
        "exact_match": metric(scores, "exact_match") == 1,
    }.items():
        errors = [
            max(abs(passed[of == one].mean() - correct[of == one].mean()) for one in set(of))
            for of in (systems, ruled.runs)
        ]
        print(f"  {name}: {(passed == correct).mean():.4f}; {errors[0]:.3f}; {errors[1]:.3f}")

    agrees, priority = (chance >= 0.5) == correct, np.minimum(chance, 1 - chance)
    low, high = interval(agrees, [case.input_text for case in ruled.cases])
    print(f"  95% interval of the agreement, resampling questions: {low:.3f} to {high:.3f}")
    mended = agrees.copy()
    mended[np.argsort(-priority)[: len(chance) // 10]] = True
    print(f"  once the top 10% by priority is corrected: {mended.mean():.4f}")
    bins = np.minimum((chance * 10).astype(int), 9)
    gap = sum(abs((chance - correct)[bins == b].sum()) for b in range(10)) / len(chance)
    print(f"  expected calibration error, ten bins: {gap:.3f}")


def interval(agrees: np.ndarray, questions: list[str]) -> np.ndarray:
    _, group = np.unique(questions, return_inverse=True)
    hits, sizes = np.bincount(group, agrees), np.bincount(group)
    draws = np.random.default_rng(0).integers(len(sizes), size=(1000, len(sizes)))
    return np.percentile(hits[draws].sum(axis=1) / sizes[draws].sum(axis=1), [2.5, 97.5])


def long_answers(folder: Path) -> None:
    pairs = read_pairs(folder / "long-answers/pairs.jsonl")
    first, second, fold = features(pairs.first), features(pairs.second), folds(pairs.first)
    difference = np.zeros(len(fold))
    for k in range(FOLDS):
        rest, own = fold != k, fold == k
        weights = {"passage": fit_passages(first[rest], second[rest], pairs.preference[rest])}
        difference[own] = predict(weights, second[own]) - predict(weights, first[own])
    f1 = metric(scored(pairs.second), "token_f1") - metric(scored(pairs.first), "token_f1")
    print(f"{len(fold)} pairs of long answers. Pearson correlation with people's preference")
    for name, values in (("p_correct, held out", difference), ("token_f1", f1)):
        print(f"  {name}: {np.corrcoef(values, pairs.preference)[0, 1]:.3f}")


def distractors(folder: Path) -> None:
    """Exam options given as free text: wrong answers written to look right, and never fitted on."""
    cases = []
    for path in sorted((folder / "benchmarks/mmlu").glob("*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            for question, *options, key in list(csv.reader(file))[1::5]:
                right = options.pop(int(key))
                cases += [Case(question, wrong, right) for wrong in options if wrong != right]
    scores = [score for score in scored(cases) if score.passed is not None]
    passed = [score for score in scores if score.passed]
    unseen = sum(not score.flags for score in passed)
    print(f"{len(scores):,} wrong MMLU options against the right one, as free text")
    print(f"  pass: {len(passed) / len(scores):.3f}; pass with no flag: {unseen / len(scores):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT.parent / "shared/data")
    folder = parser.parse_args().folder
    short_answers(folder)
    long_answers(folder)
    distractors(folder)


if __name__ == "__main__":
    main()
