"""`import_tasks`, reading included, against Django's `bulk_create` of the same rows.

python -m benchmarks.importing [--tasks N] [--like FILE.jsonl]

It works in a temporary home. With DATABASE_URL set, give it an empty database.
"""

import argparse
import io
import json
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import django

ROUNDS = 3
TARGET = 3.0

Row = dict[str, Any]


def made_up_tasks() -> Iterator[Row]:
    """In the curated benchmark's mix: about half with options, and half with many aliases."""
    luck = random.Random(0)
    words = ["".join(luck.choices("etaoinshrdlu", k=luck.randint(2, 9))) for _ in range(5000)]

    def text(count: int) -> str:
        return " ".join(luck.choices(words, k=count))

    while True:
        has_options = luck.random() < 0.46
        references = [luck.choice("ABCD")] if has_options else [text(2) for _ in range(12)]
        yield {
            "input_text": f"{text(45 if has_options else 14)}?",
            "expected_output": references[0],
            "references": references,
            "choices": [text(7) for _ in range(4)] if has_options else [],
            "category": luck.choice(words[:13]),
            "subcategory": luck.choice(words[:57]),
            "capability": "answer_accuracy",
            "metadata": {
                "source_dataset": "exam" if has_options else "quiz",
                "scoring_profile": "multiple_choice" if has_options else "short_answer_qa",
            },
        }


def bulk_create(rows: list[Row], name: str) -> None:
    """From rows that are in memory already, with no checks and no fingerprint."""
    from datasets.tasks.models import Dataset, Task

    dataset = Dataset.objects.create(name=name)
    tasks = (Task(dataset=dataset, position=at, since=1, **row) for at, row in enumerate(rows))
    Task.objects.bulk_create(tasks)


def import_tasks(file: Path, count: int, name: str) -> None:
    from django.core.management import call_command

    out = io.StringIO()
    call_command("import_tasks", str(file), "--dataset", name, "--json", stdout=out)
    assert json.loads(out.getvalue())["tasks"] == count


def measure(rows: list[Row], folder: Path) -> dict[str, float]:
    """The best of a few rounds, taken in turns, so that a busy machine slows each alike."""
    from capbench_site.running.database import prepare_database
    from datasets.writing import write_rows

    prepare_database()
    ways: dict[str, Callable[[str], None]] = {"bulk_create": partial(bulk_create, rows)}
    for format in ("jsonl", "csv"):
        write_rows(file := folder / f"tasks.{format}", rows)
        ways[f"import_tasks, {format}"] = partial(import_tasks, file, len(rows))
    seconds: dict[str, list[float]] = {way: [] for way in ways}
    for number in range(ROUNDS):
        for way, work in ways.items():
            began = time.perf_counter()
            work(f"{way} {number}")
            seconds[way].append(time.perf_counter() - began)
    return {way: min(times) for way, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=33_000)
    parser.add_argument("--like", type=Path, help="repeat the rows of a curated benchmark's file")
    options = parser.parse_args()
    lines = options.like.read_bytes().splitlines() if options.like else []
    source = cycle(map(json.loads, lines)) if lines else made_up_tasks()
    rows = [row | {"task_id": f"task-{n}"} for n, row in enumerate(islice(source, options.tasks))]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CAPBENCH_HOME=folder, DJANGO_SETTINGS_MODULE="capbench_site.settings")
        django.setup()
        seconds = measure(rows, Path(folder))
    print(f"{len(rows):,} tasks; the target is under {TARGET:g} times bulk_create")
    for way, taken in seconds.items():
        print(f"{way:22}{taken:7.2f} s{taken / seconds['bulk_create']:7.2f} times")


if __name__ == "__main__":
    main()
