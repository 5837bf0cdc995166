"""Time and peak memory of writing and reading files, against Python's own JSON Lines.

python -m benchmarks.files [--rows N ...] [--formats jsonl csv ...]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from datasets.reading import Purpose, read_rows
from datasets.writing import CONTENT_TYPES, write_rows


def tasks(count: int) -> Iterator[dict[str, Any]]:
    for number in range(count):
        choices = [f"The {word} of the {number}th case" for word in ("cause", "size", "end", "use")]
        key = "ABCD"[number % 4] if number % 2 else f"Answer {number}"
        yield {
            "task_id": f"task-{number}",
            "input_text": f"Which of these best describes case {number}, as the café's log has it?",
            "expected_output": key,
            "references": [key],
            "choices": choices if number % 2 else [],
            "category": f"category {number % 12}",
            "metadata": {"source_dataset": "synthetic", "split": "test"},
        }


def write(path: Path, count: int) -> None:
    write_rows(path, tasks(count))


def read(path: Path, count: int) -> None:
    assert sum(1 for _ in read_rows(path, purpose=Purpose.TASKS)) == count


def write_baseline(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(task) + "\n" for task in tasks(count))


def read_baseline(path: Path, count: int) -> None:
    with path.open(encoding="utf-8") as file:
        assert sum(1 for line in file if json.loads(line)) == count


def _measured(work: Callable[[Path, int], None], path: Path, count: int) -> tuple[float, float]:
    start = time.process_time()
    work(path, count)
    own, child = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak = max(own.ru_maxrss, child.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10)
    return time.process_time() - start + child.ru_utime + child.ru_stime, peak


def measure(work: Callable[[Path, int], None], path: Path, count: int) -> tuple[float, float]:
    """Seconds of CPU and peak MB, in a process of its own."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_measured, work, path, count).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[33_000])
    parser.add_argument("--formats", nargs="+", choices=CONTENT_TYPES, default=list(CONTENT_TYPES))
    arguments = parser.parse_args()
    for count in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            plain = Path(folder, "baseline.jsonl")
            baselines = [measure(work, plain, count)[0] for work in (write_baseline, read_baseline)]
            for format in arguments.formats:
                line = f"{count:>9,} rows  {format:<8}"
                for work, baseline in zip((write, read), baselines, strict=True):
                    seconds, peak = measure(work, Path(folder, f"rows.{format}"), count)
                    line += f"  {work.__name__} {seconds:6.2f} s {seconds / baseline:5.1f}x"
                    line += f" {peak:4.0f} MB"
                print(line, flush=True)


if __name__ == "__main__":
    main()
