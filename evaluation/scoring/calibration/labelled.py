"""The labelled answers that the shipped weights are fitted on."""

import csv
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..types import Case, ScoringError

Row = tuple[Case, bool, str]  # with its label, and the run or system that gave it
FOLDS = 5
_EXAMPLES = Path(__file__).with_name("examples.txt")
_JUDGED = {"diver-qa": None, "truthfulqa": 1600, "truthfulqa-multi": 400}  # and the most rows used


@dataclass(frozen=True, slots=True)
class Ruled:
    """Answers, each with its label."""

    cases: list[Case]
    correct: np.ndarray
    runs: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Ruled":
        cases, correct, runs = ([row[at] for row in rows] for at in range(3))
        return cls(cases, np.array(correct, dtype=bool), np.array(runs))  # type: ignore[arg-type]

    def rows(self) -> list[Row]:
        return list(zip(self.cases, self.correct.tolist(), self.runs.tolist(), strict=True))

    def sample(self, most: int | None) -> "Ruled":
        """As good as random, and the same every time. Reading every row would take hours."""
        return Ruled.of(sorted(self.rows(), key=lambda row: _scattered(row[0]))[:most])


@dataclass(frozen=True, slots=True)
class Pairs:
    first: list[Case]
    second: list[Case]
    preference: np.ndarray  # people's mean, from -2 (the first is much better) to 2


def folds(cases: list[Case]) -> np.ndarray:
    """By question: five systems answer each, and holding out rows would leak their labels."""
    return np.array([zlib.crc32(case.input_text.encode()) % FOLDS for case in cases])


def read_sets(folder: Path) -> dict[str, Ruled]:
    """EVOUNA, those of the other public sets that are there, and what is made from them."""
    evouna = read_ruled(folder / "evouna")
    sets = {"evouna": evouna}
    for name, most in _JUDGED.items():
        if (path := folder / "judged" / f"{name}.jsonl").exists():
            sets[name] = read_judged(path).sample(most)
    if (folder / "mt-rag").exists():
        sets["mt-rag"] = read_ruled(folder / "mt-rag")
    sets["evouna-sentences"] = reworded(evouna, range(8, 26)).sample(600)
    sets["evouna-paragraphs"] = reworded(evouna, range(30, 70)).sample(200)
    sets["examples"] = read_examples()
    sets["examples-with-wrong"] = with_known_wrong(sets["examples"])
    return {name: each for name, each in sets.items() if each.cases}


def read_ruled(folder: Path) -> Ruled:
    """RUN.jsonl files, with verdicts/RUN.csv beside them."""
    rows = []
    for path in sorted(folder.glob("*.jsonl")):
        verdicts = folder / "verdicts" / f"{path.stem}.csv"
        with _reading(verdicts), verdicts.open(encoding="utf-8-sig", newline="") as file:
            decisions = {row["task_id"]: row["decision"] for row in csv.DictReader(file)}
        with _reading(path):
            rows += [
                (_case(row, "response"), decisions[row["task_id"]] == "correct", path.stem)
                for row in _rows(path)
                if decisions.get(row["task_id"]) in ("correct", "incorrect")
            ]
    if len({correct for _, correct, _ in rows}) < 2:
        raise ScoringError(f"{folder} has no runs with both correct and incorrect answers.")
    return Ruled.of(rows)


def read_judged(path: Path) -> Ruled:
    """Input rows with `accepted`, and the `system` that answered."""
    with _reading(path):
        rows = _rows(path)
        return Ruled.of([(_case(row, "response"), row["accepted"], row["system"]) for row in rows])


def read_pairs(path: Path) -> Pairs:
    with _reading(path):
        rows = _rows(path)
        return Pairs(
            [_case(row, "first") for row in rows],
            [_case(row, "second") for row in rows],
            np.array([np.mean(row["preferences"]) for row in rows]),
        )


def read_examples() -> Ruled:
    rows, kind, task = [], "", Case("", "")
    for line in _EXAMPLES.read_text(encoding="utf-8").splitlines():
        mark, rest = line[:1], line[2:]
        if mark == "=":
            kind = rest
        elif mark == "?":
            question, reference = rest.split(" | ")
            task = Case(question, "", reference)
        elif mark in ("+", "-"):
            rows.append((replace(task, response=rest), mark == "+", kind))
    return Ruled.of(rows)


def reworded(ruled: Ruled, words: range) -> Ruled:
    """An answer that people accepted becomes the reference for the others, which keep their labels.

    So a set with short references also teaches what to do with sentences and paragraphs.
    """
    return Ruled.of([row for rows in _by_question(ruled) for row in _against_one(rows, words)])


def with_known_wrong(ruled: Ruled) -> Ruled:
    """Each question's first wrong answer becomes a known one, as a rejected answer does."""
    made: list[Row] = []
    for rows in _by_question(ruled):
        wrong = tuple(case.response or "" for case, correct, _ in rows if not correct)[:1]
        made += [
            (replace(case, incorrect_references=wrong), correct, run)
            for case, correct, run in rows
            if case.response not in wrong
        ]
    return Ruled.of(made)


def _by_question(ruled: Ruled) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in ruled.rows():
        groups[row[0].input_text].append(row)
    return list(groups.values())


def _against_one(rows: list[Row], words: range) -> Iterator[Row]:
    models = [case.response for case, correct, _ in rows if correct and _suits(case, words)]
    if models and not all(correct for _, correct, _ in rows):
        reference = (models[0] or "").strip()
        for case, correct, run in rows:
            if case.response != models[0]:
                yield replace(case, expected_output=reference, references=()), correct, run


def _suits(case: Case, words: range) -> bool:
    """With several references, two right answers need not say the same thing."""
    response, reference = case.response or "", case.expected_output
    alone = set(case.references) <= {reference} and reference.lower() in response.lower()
    return alone and len(response.split()) in words


def _scattered(case: Case) -> int:
    return zlib.crc32(f"{case.response}{case.input_text}".encode(errors="replace"))


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def _case(row: dict[str, Any], response: str) -> Case:
    messages = tuple(row.get("messages", ()))
    return Case(
        messages[-1]["content"] if messages else row["input_text"],
        row[response],
        row["expected_output"],
        tuple(row.get("references", ())),
        tuple(row.get("incorrect_references", ())),
        messages=messages,
        contexts=tuple(row.get("contexts", ())),
    )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ScoringError(f"{path}: {error.strerror}.") from error
    except KeyError as error:
        raise ScoringError(f"{path}: a row has no {error}.") from error
    except (TypeError, ValueError) as error:
        raise ScoringError(f"{path}: {error}.") from error
