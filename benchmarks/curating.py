"""Search, lint and the Excel round trip on a large dataset, each beside a baseline.

    python -m benchmarks.curating [--tasks 33000] [--only search]

The tasks are made up, from words whose frequencies fall off as they do in real text.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.flywheel_home import throwaway_home

if TYPE_CHECKING:
    from datasets.tasks.models import Dataset
    from datasets.tasks.state import TaskState

PLANTED_EVERY = 500  # tasks; then one repeats an earlier question in other words, with another key


def made_up(count: int) -> Iterator["TaskState"]:
    from datasets.versions.editing import BLANK

    dice = random.Random(0)
    words = ["".join(dice.choices("bdfgklmnprtvzaeiou", k=7)) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    earlier = ""
    for n in range(count):
        *asked, answer = dice.choices(words, cum_weights=weights, k=dice.randint(9, 25))
        question = f"What is the {' '.join(asked)}?"
        if n % PLANTED_EVERY == 0:
            earlier = question
        elif n % PLANTED_EVERY == PLANTED_EVERY - 1:
            question = earlier.replace("What is", "Please name")
        fields = {"input_text": question, "expected_output": f"{answer} {n}"}
        yield BLANK.edited({"task_id": f"t{n}", "category": f"topic{n % 12}", **fields})


def seconds(work: Callable[[], Any], times: int = 1) -> float:
    """Processor time, so that a busy machine does not blur it."""
    taken = []
    for _ in range(times):
        began = time.process_time()
        work()
        taken.append(time.process_time() - began)
    return statistics.median(taken)


def search(dataset: "Dataset") -> None:
    from django.test import Client

    from capbench_site.accounts.models import User
    from datasets.search.indexing import index_of

    print(f"index: {seconds(lambda: index_of(dataset)):.1f} s, once")
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create_user("curator", role="curator"))
    url, word = dataset.get_absolute_url(), dataset.tasks.get(position=7).input_text.split()[5]
    first = seconds(lambda: client.get(url), 5)
    scan = seconds(lambda: dataset.tasks.filter(input_text__icontains=word).count(), 3)
    print(f"first page: {first * 1000:.0f} ms; a scan for one word alone: {scan * 1000:.0f} ms")
    queries = {
        "last page": f"page={dataset.tasks.count() // 50}",
        "one word": f"q={word}",
        "words in every task, and a category": "q=what+the&category=topic3",
    }
    for name, query in queries.items():
        taken = seconds(lambda: client.get(f"{url}?{query}"), 5)  # noqa: B023
        print(f"{name}: {taken * 1000:.0f} ms, {taken / first:.1f} x the first page")


def linting(count: int) -> None:
    from datasets.lint import lint

    tasks, found = list(made_up(count)), []
    quarter = seconds(lambda: lint(islice(tasks, count // 4)))
    whole = seconds(lambda: found.extend(lint(tasks)))
    conflicts = [int(f.task_id[1:]) for f in found if f.check == "conflicting_duplicate"]
    planted = sum((n + 1) % PLANTED_EVERY == 0 for n in conflicts)
    print(f"lint: {whole:.1f} s, {whole / quarter:.1f} x a quarter of the tasks")
    print(f"planted conflicts: {planted} of {count // PLANTED_EVERY}, of {len(conflicts)} found")


def round_trip(dataset: "Dataset") -> None:
    from datasets.reading import ReadOptions
    from datasets.sheets.reading import read_sheet
    from datasets.sheets.revising import changes_of
    from datasets.sheets.writing import write_sheet
    from datasets.tasks.selectors import version_of

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sheet.xlsx"
        writing = seconds(lambda: write_sheet(path, version_of(dataset)))
        sheet = read_sheet(path, ReadOptions())
    assert sheet
    comparing = seconds(lambda: print("untouched sheet:", dict(changes_of(sheet, dataset).counts)))
    print(f"sheet: {writing:.1f} s to write; comparing it {comparing / writing:.1f} x that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=33_000)
    parser.add_argument("--only", choices=["search"])
    given = parser.parse_args()
    with throwaway_home():
        from datasets.tasks.models import Dataset
        from datasets.versions.publishing import write_version

        dataset = Dataset.objects.create(name="made-up")
        write_version(dataset=dataset, added=made_up(given.tasks), by=None)
        search(dataset)
        if not given.only:
            linting(given.tasks)
            round_trip(dataset)


if __name__ == "__main__":
    main()
