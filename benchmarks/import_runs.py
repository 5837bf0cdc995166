"""`import_run`: against another checkout, as files grow, and its peak memory.

python -m benchmarks.import_runs [--baseline DIR] [--only answers runs instruction memory]

Each import is a process of its own in a migrated home, scored by words with meaning off.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.public_data import public_data

ROOT = Path(__file__).parent.parent
ROUNDS = 2
Row = dict[str, Any]


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:6.1f} s {self.processor:6.1f} s of processor {self.megabytes:5.0f} MB"
        )


class Checkout:
    def __init__(self, root: Path, folder: Path) -> None:
        self.root, self.empty, self.home = root, folder / "empty", folder / "home"
        self._run(self.empty, "verify")

    def cost(self, file: Path) -> Cost:
        shutil.rmtree(self.home, ignore_errors=True)
        shutil.copytree(self.empty, self.home)
        return self._run(self.home, "import_run", file, "--name", "a", "--similarity", "lexical")

    def _run(self, home: Path, *arguments: Any) -> Cost:
        settings = {"CAPBENCH_HOME": str(home), "CAPBENCH_MEANING": "off"}
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, self.root / "manage.py", *arguments],
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{arguments[0]} failed in {self.root}.")
        processor = usage.ru_utime + usage.ru_stime
        return Cost(time.perf_counter() - began, processor, usage.ru_maxrss / 1024)


def real_answers(count: int) -> Iterator[Row]:
    files = sorted(public_data("data/evouna").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    spread = cycle(rows[n] for start in range(7) for n in range(start, len(rows), 7))
    return (row | {"task_id": f"t{n}"} for n, row in enumerate(islice(spread, count)))


def choice(number: int, **more: Any) -> Row:
    question = {"question": f"Which is number {number}?", "choices": ["w", "x", "y", "z"]}
    return {**question, "answer": "B", "response": "ABCD"[number % 4], **more}


def many_runs(count: int) -> Iterator[Row]:
    return (choice(n, id=n, model=f"m{run}") for run in range(count) for n in range(100))


def one_instruction(count: int) -> Iterator[Row]:
    return (choice(0, context=f"Passage {n}.") for n in range(count))


def many_rows(count: int) -> Iterator[Row]:
    return (choice(n, id=n) for n in range(count))


def saved(rows: Iterable[Row], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


GROWING = {
    "runs": (many_runs, 20, 200),
    "instruction": (one_instruction, 2_000, 20_000),
    "memory": (many_rows, 100_000, 1_000_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--only", nargs="+", default=["answers", *GROWING])
    parser.add_argument("--scale", type=float, default=1, help="of the sizes that grow")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours, file = Checkout(ROOT, folder / "ours"), folder / "rows.jsonl"
        if "answers" in options.only:
            saved(real_answers(10_000), file)
            both = [
                ours,
                *([Checkout(options.baseline, folder / "other")] if options.baseline else []),
            ]
            rounds = [[checkout.cost(file) for checkout in both] for _ in range(ROUNDS)]
            best = [
                min(costs, key=lambda cost: cost.processor) for costs in zip(*rounds, strict=True)
            ]
            for name, cost in zip(("10,000 answers", "the baseline"), best, strict=False):
                print(f"{name:24}{cost} {cost.processor / best[0].processor:5.2f} times")
        for name in (name for name in options.only if name in GROWING):
            rows, *sizes = GROWING[name]
            counts = [round(size * options.scale) for size in sizes]
            costs = [ours.cost(saved(rows(count), file)) for count in counts]
            for count, cost in zip(counts, costs, strict=True):
                label = f"{name}, {count:,}"
                print(
                    f"{label:24}{cost} {cost.processor / costs[0].processor:5.2f} times", flush=True
                )


if __name__ == "__main__":
    main()
