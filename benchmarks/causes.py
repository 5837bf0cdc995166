"""Whether a subject that a model is weak in stands out among the groups of failed questions.

    python -m benchmarks.causes [--trials 64]

MMLU's questions fail at random, but those of one subject fail far more often. No group is told
the subjects. It is found if one of the first three groups is mostly of that subject.
"""

import argparse
import json
from statistics import fmean

import numpy as np

from benchmarks.public_data import public_data
from evaluation.scoring import encoders
from evaluation.scoring.encoders.base import unit
from review.reporting.causes import clustering
from review.reporting.causes.naming import Namer, terms_of

USUAL, WEAK, SAMPLE = 0.15, 0.7, slice(1000, 1800)


def trials(
    vectors: np.ndarray, terms: list[set[str]], subjects: np.ndarray, least: float, count: int
) -> str:
    dice, namer, found, purity, names = np.random.default_rng(0), Namer(terms), [], [], []
    for weak in np.resize(np.unique(subjects), count):
        failed = dice.random(len(subjects)) < np.where(subjects == weak, WEAK, USUAL)
        groups = clustering.clusters_of(vectors, failed, least)
        groups.sort(key=lambda g: -g.excess(failed.mean()))
        shares = [(subjects[group.failed] == weak).mean() for group in groups[:3]]
        found.append(max(shares, default=0) > 0.5)
        if found[-1]:
            best = groups[int(np.argmax(shares))].failed
            purity.append(max(shares))
            names.append(f"{weak}: {namer.name(terms[at] for at in best)} ({len(best)})")
    said = f"found in {fmean(found):.2f} of trials; {fmean(purity):.2f} of that group is of it"
    return "\n    ".join([said, *names[:4]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=64)
    count = parser.parse_args().trials
    lines = public_data("data/mmlu-runs/tasks.jsonl").read_bytes().splitlines()
    tasks = [
        json.loads(lines[at]) for at in np.random.default_rng(0).permutation(len(lines))[SAMPLE]
    ]
    questions = [task["input_text"][:1000] for task in tasks]
    terms, subjects = list(map(terms_of, questions)), np.array([t["subcategory"] for t in tasks])
    meaning, words = (
        unit(encoders.load("onnx")(questions)),
        clustering.word_vectors(terms, Namer(terms)),
    )
    print("By meaning:", trials(meaning, terms, subjects, clustering.BY_MEANING, count))
    print("By words:", trials(words, terms, subjects, clustering.BY_WORDS, count))


if __name__ == "__main__":
    main()
