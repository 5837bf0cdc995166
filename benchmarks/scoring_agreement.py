"""How well scoring agrees with people, on questions and on whole sets that it was not fitted on.

    python -m benchmarks.scoring_agreement [--meaning MODEL]

The first run reads for about half an hour of one core. Readings are kept in the home's cache.
"""

import argparse
import csv
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.audit_coverage import Run, Scenario, replay
from benchmarks.public_data import public_data
from capbench_site.config.home import cache_dir
from evaluation.scoring import Case, Scorer, ScoringConfig
from evaluation.scoring.calibration import features, fit, predict
from evaluation.scoring.calibration.labelled import FOLDS, folds, read_pairs
from evaluation.scoring.calibration.training import SHORT_REFERENCES, Corpus, corpus_of
from evaluation.scoring.calibration.word_training import fit_passages
from evaluation.scoring.entailment import model_name

AUDIT, REPEATS = 200, 10
MADE_FROM = {
    "evouna": ("evouna-sentences", "evouna-paragraphs"),
    "examples": ("examples-with-wrong",),
    "examples-with-wrong": ("examples",),
}
HEADINGS = ("agreement", "rate error", "calibration", "audit width")


def figures(chances: np.ndarray, correct: np.ndarray) -> str:
    bins = np.minimum((chances * 10).astype(int), 9)
    calibration = np.abs(np.bincount(bins, chances - correct)).sum() / len(chances)
    passed = chances >= 0.5
    return (
        f"{(passed == correct).mean():13.3f}{passed.mean() - correct.mean():+13.3f}"
        f"{calibration:13.3f}{audit_width(chances, correct):13.2f}"
    )


def audit_width(chances: np.ndarray, correct: np.ndarray) -> float:
    """The half-width of an audit's interval, as a share of plain sampling's."""
    run, size = Run("", [""] * len(correct), correct, chances), min(AUDIT, len(correct) // 2)
    _, lows, highs = np.array(list(replay(run, Scenario("", size), range(REPEATS)))).T
    plain = 1.96 * correct.std() * np.sqrt(1 / size - 1 / len(correct))
    return float((highs - lows).mean() / 2 / plain)


def without(corpus: Corpus, name: str) -> dict[str, Any]:
    """Weights that saw neither this set nor what was made from it."""
    rest = ~np.isin(corpus.names, [name, *MADE_FROM.get(name, ())])
    trees = {"trees": corpus.trees(rest)} if name in SHORT_REFERENCES else {}
    return {**trees, **corpus.later_parts(rest)}


def after_a_refit(weights: dict[str, Any], table: np.ndarray, correct: np.ndarray) -> float:
    """Agreement on the other rows, once a random sample has been labelled."""
    found = []
    for seed in range(REPEATS):
        order = np.random.default_rng(seed).permutation(len(table))
        seen, rest = np.split(order, [min(AUDIT, len(table) // 2)])
        chances = predict(fit(table[seen], correct[seen], prior=weights), table[rest])
        found.append(((chances >= 0.5) == correct[rest]).mean())
    return float(np.mean(found))


def by_set(corpus: Corpus) -> None:
    by_words, read = corpus.out_of_fold(corpus.unread), corpus.out_of_fold(corpus.table)
    for name in dict.fromkeys(corpus.names.tolist()):
        own = corpus.names == name
        table, correct, weights = corpus.table[own], corpus.correct[own], without(corpus, name)
        title = f"{name}: {own.sum():,}, {correct.mean():.0%} right"
        print(f"{title:<38}", *(f"{heading:>12}" for heading in HEADINGS))
        for how, chances in (
            ("meaning off, out of fold", by_words[own]),
            ("out of fold", read[own]),
            ("set held out", predict(weights, table)),
        ):
            print(f"  {how:<36}{figures(chances, correct)}")
        refitted = after_a_refit(weights, table, correct)
        print(f"  {'held out, then refitted on an audit':<36}{refitted:13.3f}", flush=True)


def long_answers(folder: Path) -> None:
    pairs = read_pairs(folder / "long-answers/pairs.jsonl")
    first, second, fold = features(pairs.first), features(pairs.second), folds(pairs.first)
    difference = np.zeros(len(fold))
    for k in range(FOLDS):
        rest, own = fold != k, fold == k
        weights = {"passage": fit_passages(first[rest], second[rest], pairs.preference[rest])}
        difference[own] = predict(weights, second[own]) - predict(weights, first[own])
    correlation = np.corrcoef(difference, pairs.preference)[0, 1]
    print(f"{len(fold)} pairs of long answers, meaning off, out of fold")
    print(f"  correlation of p_correct's difference with people's preference: {correlation:.3f}")


def distractors(folder: Path, model: str) -> None:
    """Exam options given as free text: wrong answers written to look right, and never fitted on."""
    cases = []
    for path in sorted((folder / "benchmarks/mmlu").glob("*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            for question, *options, key in list(csv.reader(file))[1::150]:
                right = options.pop(int(key))
                cases += [Case(question, wrong, right) for wrong in options if wrong != right]
    print(f"{len(cases):,} wrong MMLU options against the right one, as free text")
    for meaning in dict.fromkeys(("off", model)):
        scorer = Scorer(ScoringConfig(similarity="lexical", meaning=meaning), cache_dir=cache_dir())
        passed = [score for score in scorer.score(cases) if score.passed]
        unseen = sum(not score.flags for score in passed)
        print(
            f"  {meaning}: {len(passed) / len(cases):.3f} pass, {unseen / len(cases):.3f} unflagged"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meaning", default="on", help="the entailment model")
    model = model_name(parser.parse_args().meaning, by_default=True)
    folder = public_data("data/evouna").parent
    by_set(corpus_of(folder, model, cache_dir()))
    long_answers(folder)
    distractors(folder, model)


if __name__ == "__main__":
    main()
