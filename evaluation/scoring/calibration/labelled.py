"""The public data that the shipped weights are fitted on."""

import csv
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..types import Case, ScoringError

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Ruled:
    """Answers that people have ruled on."""

    cases: list[Case]
    correct: np.ndarray
    runs: np.ndarray


@dataclass(frozen=True, slots=True)
class Pairs:
    first: list[Case]
    second: list[Case]
    preference: np.ndarray  # people's mean, from -2 (the first is much better) to 2


def folds(cases: list[Case]) -> np.ndarray:
    """By question: five systems answer each, and holding out rows would leak their labels."""
    return np.array([zlib.crc32(case.input_text.encode()) % FOLDS for case in cases])


def read_ruled(folder: Path) -> Ruled:
    """RUN.jsonl files, with verdicts/RUN.csv beside them."""
    cases, correct, runs = [], [], []
    for path in sorted(folder.glob("*.jsonl")):
        verdicts = folder / "verdicts" / f"{path.stem}.csv"
        with _reading(verdicts), verdicts.open(encoding="utf-8-sig", newline="") as file:
            decisions = {row["task_id"]: row["decision"] for row in csv.DictReader(file)}
        with _reading(path):
            for row in _rows(path):
                if decisions.get(row["task_id"]) in ("correct", "incorrect"):
                    cases.append(_case(row, "response"))
                    correct.append(decisions[row["task_id"]] == "correct")
                    runs.append(path.stem)
    if len(set(correct)) < 2:
        raise ScoringError(f"{folder} has no runs with both correct and incorrect answers.")
    return Ruled(cases, np.array(correct), np.array(runs))


def read_pairs(path: Path) -> Pairs:
    with _reading(path):
        rows = _rows(path)
        return Pairs(
            [_case(row, "first") for row in rows],
            [_case(row, "second") for row in rows],
            np.array([np.mean(row["preferences"]) for row in rows]),
        )


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def _case(row: dict[str, Any], response: str) -> Case:
    references = tuple(row.get("references", ()))
    return Case(row["input_text"], row[response], row["expected_output"], references)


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
