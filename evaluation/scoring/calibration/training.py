"""Builds the shipped weights from labelled answers, and says how they do on unseen questions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..entailment import DEFAULT_MODEL, OFF
from .estimating import features
from .labelled import FOLDS, Ruled, folds, read_examples, read_pairs, read_sets
from .meaning_training import fit_grounding, fit_meaning
from .model import Model, Weights, chances, predict
from .table import COLUMN
from .word_training import fit_passages, grow_trees, held_out_logits

SHORT_REFERENCES = ("evouna", "diver-qa")  # what the trees grow on
# The small sets are those most like a team's own references.
_MASS = {"mt-rag": 3.0, "examples": 3.0, "examples-with-wrong": 2.0}


@dataclass(frozen=True)
class Corpus:
    """All sets in one table, with logits by words from trees that never saw the question."""

    names: np.ndarray
    correct: np.ndarray
    fold: np.ndarray
    unread: np.ndarray  # the table with meaning off
    table: np.ndarray
    by_words: np.ndarray
    passage: Weights
    shift: float

    @classmethod
    def of(
        cls, sets: Mapping[str, Ruled], passage: Weights, model: str, cache_dir: Path | None
    ) -> "Corpus":
        cases = [case for ruled in sets.values() for case in ruled.cases]
        names = np.repeat(list(sets), [len(ruled.cases) for ruled in sets.values()])
        correct = np.concatenate([ruled.correct for ruled in sets.values()])
        unread, fold = features(cases), folds(cases)
        used = np.isin(names, SHORT_REFERENCES)
        logits, shift = held_out_logits(unread, correct, fold, used, passage)
        table = features(cases, model=model, cache_dir=cache_dir, by_words=chances(logits, unread))
        return cls(names, correct, fold, unread, table, logits, passage, shift)

    def weights(self) -> dict[str, Any]:
        rows = np.ones(len(self.names), dtype=bool)
        weights = {"passage": self.passage, **self.later_parts(rows), "trees": self.trees(rows)}
        return {"examples": example_chances(weights), **weights}

    def trees(self, rows: np.ndarray) -> dict[str, Any]:
        rows = rows & np.isin(self.names, SHORT_REFERENCES)
        trees = grow_trees(self.unread[rows], self.correct[rows])
        return {**trees, "bias": round(trees["bias"] + self.shift, 4)}

    def later_parts(self, rows: np.ndarray) -> dict[str, Any]:
        """The weights for readings and passages, fitted on these rows."""
        table, by_words, correct = self.table[rows], self.by_words[rows], self.correct[rows]
        mass = np.array([_MASS.get(name, 1.0) for name in self.names[rows]])
        meaning = fit_meaning(table, by_words, correct, mass)
        read = Model({"meaning": meaning}).by_meaning(by_words, table)
        grounding = {
            "unread": fit_grounding(self.unread[rows], by_words, correct),
            "read": fit_grounding(table, read, correct),
            "open": fit_grounding(table, None, correct),
        }
        return {"meaning": meaning, "grounding": grounding}

    def out_of_fold(self, table: np.ndarray) -> np.ndarray:
        """The chance of each row of `table` or `unread`, by weights that never saw its question."""
        logits = np.zeros(len(table))
        for k in range(FOLDS):
            model, own = Model(self.later_parts(self.fold != k)), self.fold == k
            read = model.by_meaning(self.by_words[own], table[own])
            logits[own] = model.by_passages(read, table[own])
        return chances(logits, table)


def corpus_of(folder: Path, model: str = DEFAULT_MODEL, cache_dir: Path | None = None) -> Corpus:
    sets, pairs = read_sets(folder), read_pairs(folder / "long-answers/pairs.jsonl")
    passage = fit_passages(features(pairs.first), features(pairs.second), pairs.preference)
    return Corpus.of(sets, passage, model, cache_dir)


def rebuild(
    folder: Path, out: Path, *, model: str = OFF, cache_dir: Path | None = None
) -> dict[str, Any]:
    """Writes the weights, and reports how they did on questions that were held out."""
    corpus = corpus_of(folder, model, cache_dir)
    _write(corpus.weights(), out)
    agrees = (corpus.out_of_fold(corpus.table) >= 0.5) == corpus.correct
    by_set = {
        name: float(agrees[corpus.names == name].mean())
        for name in dict.fromkeys(corpus.names.tolist())
    }
    return {
        "answers": len(agrees),
        "read": int(corpus.table[:, COLUMN["read"]].sum()),
        "held_out_agreement": by_set["evouna"],
        "by_set": by_set,
    }


def example_chances(weights: Weights | None) -> list[float]:
    """Stored with the weights, so that a test can tell when the features have drifted from them."""
    return predict(weights, features(read_examples().cases)).round(2).tolist()


def _write(weights: dict[str, Any], out: Path) -> None:
    """A line for each part and each tree, so that changes can be read."""
    trees = dict(weights["trees"])
    nodes = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees.pop("nodes"))
    parts = [f'"{name}": {json.dumps(part)}' for name, part in weights.items() if name != "trees"]
    parts.append(f'"trees": {json.dumps(trees)[:-1]}, "nodes": [\n{nodes}\n]}}')
    partial = out.with_name(f".{out.name}.partial")
    partial.write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")
    partial.replace(out)


def held_out(
    table: np.ndarray, correct: np.ndarray, fold: np.ndarray, passage: Weights
) -> tuple[np.ndarray, float]:
    """For one set of short references, by words: chances out of fold, and the trees' shift."""
    logits, shift = held_out_logits(table, correct, fold, np.ones(len(table), bool), passage)
    return chances(logits, table), shift
