"""The multiple-choice reader: agreement on real reasoning, speed, and growth with length.

python -m benchmarks.choices [FOLDER] [--disagreements]
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.public_data import public_data
from evaluation.scoring.choices import read_option

Row = dict[str, Any]
PLAIN = re.compile(r"answer is \(?([A-J])\)?")
STATEMENT = re.compile(r"answer is \(?[A-J]\b\)?(?:(?:,| and| or|, and) \(?[A-J]\b\)?)*")
OPTIONS = ("1", "1 1 1 1 1 1 1 1 2", "Copper", "Iron")
AWKWARD = {
    "prose": "Copper is a metal that many people know. ",
    "letters": "B. C. ",
    "one list": "B, C, ",
    "cues": "the answer is ",
    "brackets": "(",
    "spaces": " ",
    "digits": "1",
    "repeated option": "1 ",
    "thousands": "1,111",
    "tags": "<think></think>",
    "boxes": "\\boxed{",
    "questions": "\nWhich one of these is it?",
    "Chinese": "答案是",
}


def stated_options(response: str) -> set[str]:
    """The letters after "answer is", found without the reader that is being measured."""
    return {x for said in STATEMENT.findall(response) for x in re.findall("[A-J]", said)}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def agreement(rows: Sequence[Row], show: bool) -> None:
    total: Counter[str] = Counter()
    equal: Counter[str] = Counter()
    for row in rows:
        pick = read_option(row["response"], row["choices"], row["input_text"])
        group = ("no option", "one option", "several")[min(len(stated_options(row["response"])), 2)]
        total[group] += 1
        equal[group] += pick.option == row["published_option"]
        if show and pick.option != row["published_option"]:
            print(row["task_id"], row["published_option"], pick, repr(row["response"][-200:]))
    for group, count in total.most_common():
        share = equal[group] / count
        print(f'"answer is" + {group:<11}{equal[group]:>5} of {count:>5} as published  {share:.4f}')


def speed(name: str, rows: Sequence[Row]) -> None:
    ours = seconds(
        lambda: [read_option(r["response"], r["choices"], r["input_text"]) for r in rows]
    )
    plain = seconds(lambda: [PLAIN.search(row["response"]) for row in rows])
    print(f"{name:<16}{ours / len(rows) * 1e6:>8.1f} µs an answer, {ours / plain:.0f}× one pattern")


def growth() -> None:
    for name, piece in AWKWARD.items():
        short, long = (
            seconds(partial(read_option, "x" + piece * (size // len(piece)), OPTIONS))
            for size in (100_000, 1_000_000)
        )
        print(
            f"{name:<16}{short * 1e3:>8.0f} ms for 100,000 characters, {long / short:.1f}× for 10×"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--disagreements", action="store_true", help="print each of them")
    arguments = parser.parse_args()
    folder = arguments.folder or public_data("data/choices")
    paths = sorted(folder.glob("*.jsonl"))
    if not paths:
        parser.error(f"{folder} holds no .jsonl files")
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    agreement(rows, arguments.disagreements)
    speed("bare letters", [row | {"response": row["expected_output"]} for row in rows] * 100)
    speed("real reasoning", rows)
    growth()


if __name__ == "__main__":
    main()
