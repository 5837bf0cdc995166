"""Import, pages, search, decide-and-next and export, as a run grows to a million results.

python -m benchmarks.scale [--sizes 10000 100000 1000000]

Each size has a home and a server of its own. Requests go round the servers in turn, so that a busy
machine slows all alike. With DATABASE_URL, scratch databases are made on that PostgreSQL server.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.http_reviewer import HttpReviewer
from tests.homes import Home

ROUNDS = 25
WARM_UP = 3
RARE = 40  # rows, at every size, so that the page shows the same
PAGES = {
    "List of runs": "/",
    "Run page": "/runs/1/",
    "Results table": "/runs/1/results/",
    "Results by priority, incorrect only": "/runs/1/results/?sort=-priority&verdict=incorrect",
    "Results of a rare category": "/runs/1/results/?category=rare",
    "Search, rare word": "/runs/1/results/?q=quokka",
    "Search, common word": "/runs/1/results/?q=which",
    "Search, both words": "/runs/1/results/?q=which+quokka",
    "Dataset page": "/datasets/1/",
}
API_PAGES = {
    "API, first 100 results": "runs/1/results/",
    "API, last 100 results": "runs/1/results/?after={late}",
}
DECIDE = "Decide-and-next"


@dataclass
class Store:
    size: int
    home: Home
    figures: dict[str, float] = field(default_factory=dict)

    def command(self, label: str, *arguments: object) -> None:
        began = time.perf_counter()
        process = self.home.start(*arguments, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{label} failed.")
        self.figures[f"{label}, s"] = time.perf_counter() - began
        self.figures[f"{label}, CPU s"] = usage.ru_utime + usage.ru_stime
        self.figures[f"{label}, peak MB"] = usage.ru_maxrss / 1024


def write_answers(path: Path, size: int) -> None:
    chance = random.Random(size)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=7)) for _ in range(20_000)]
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            rare = number % (size // RARE) == 0
            key = chance.choice("ABCD")
            row = {
                "task_id": f"t{number}",
                "input_text": f"Which {'quokka ' * rare}{' '.join(chance.choices(words, k=12))}?",
                "choices": [" ".join(chance.choices(words, k=2)) for _ in range(4)],
                "expected_output": key,
                "category": "rare" if rare else f"subject {number % 12}",
                "response": key if chance.random() < 0.75 else chance.choice("ABCD"),
            }
            print(json.dumps(row), file=file)


def load(store: Store) -> None:
    answers, out = store.home.path / "answers.jsonl", store.home.path / "export.jsonl"
    write_answers(answers, store.size)
    store.command("Import and score", "import_run", answers, "--name", "big")
    store.command("Export", "export", "big", "--out", out)
    with out.open("rb") as lines:
        if sum(1 for _ in lines) != store.size:
            sys.exit("The export lost rows.")
    answers.unlink()
    out.unlink()


def requests_to(store: Store) -> dict[str, Callable[[], float]]:
    """Each makes one request, and gives the seconds that it took."""
    store.home.run("add_user", "viewer-1", "--role", "viewer")
    token = store.home.run("token", "viewer-1")["token"]
    server = store.home.serve("--no-worker")
    reviewer = HttpReviewer(server["url"], query="run=1")
    reviewer.sign_in(server["username"], server["password"])
    reviewer.load()
    api = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)

    def ask(path: str) -> float:
        reply = api.get(f"{server['url']}api/v1/{path.format(late=store.size - 101)}")
        if len(reply.raise_for_status().json()["results"]) != 100:
            sys.exit(f"{path} is not a full page.")
        return reply.elapsed.total_seconds()

    return {
        **{label: partial(reviewer.visit, path) for label, path in PAGES.items()},
        **{label: partial(ask, path) for label, path in API_PAGES.items()},
        DECIDE: reviewer.decide,
    }


def time_pages(stores: list[Store]) -> None:
    servers = [requests_to(store) for store in stores]
    times: dict[tuple[int, str], list[float]] = defaultdict(list)
    for label in servers[0]:
        for _ in range(WARM_UP + ROUNDS):
            for index, requests in enumerate(servers):
                times[index, label].append(requests[label]())
    for (index, label), seconds_taken in times.items():
        stores[index].figures[f"{label}, ms"] = 1000 * statistics.median(seconds_taken[WARM_UP:])
    for store in stores:
        memory = psutil.Process(store.home.last_started.pid).memory_info().rss
        store.figures["Server afterwards, MB"] = memory / 2**20


def table(stores: list[Store]) -> str:
    heads = ["Results", *(f"{store.size:,}" for store in stores), "Largest ÷ smallest"]
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)]]
    for label in stores[0].figures:
        values = [store.figures[label] for store in stores]
        lines.append([label, *(f"{v:,.1f}" for v in values), f"{values[-1] / values[0]:.2f}"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    with ExitStack() as stack:
        stores = []
        for size in sorted(parser.parse_args().sizes):
            home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(home.close)
            stores.append(Store(size, home))
            load(stores[-1])
            print(f"Loaded {size:,}: {stores[-1].figures}", file=sys.stderr)
        time_pages(stores)
        print(table(stores))


if __name__ == "__main__":
    main()
