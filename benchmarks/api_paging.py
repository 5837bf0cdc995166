"""A page of 100 rows from the API, at the start and the end of a run, as the run grows.

python -m benchmarks.api_paging [--sizes 10000 1000000]

Each size has a home and a server of its own. The figure is the server's CPU time for a request,
so on PostgreSQL it leaves the database's share out.
"""

import argparse
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil

from benchmarks.scale import Store, table, write_answers
from tests.homes import Home

ROUNDS = 20
PAGES = {
    "Results, first page": "runs/1/results/",
    "Results, last page": "runs/1/results/?after={late}",
    "Incorrect results, from the middle": "runs/1/results/?verdict=incorrect&after={middle}",
    "One category of twelve": "runs/1/results/?category=subject 3",
    "Results with a rare word": "runs/1/results/?q=quokka",
    "One task's result": "runs/1/results/?task_id=t{late}",
    "Tasks, last page": "datasets/1/tasks/?after={late}",
    "Summary": "runs/1/summary/",
}


def measure(store: Store) -> None:
    home, answers = store.home, store.home.path / "answers.jsonl"
    write_answers(answers, store.size)
    if home.start("import_run", answers, "--name", "big", stdout=subprocess.DEVNULL).wait():
        raise SystemExit("The import failed.")
    address = home.serve("--no-worker")["url"]
    server = psutil.Process(home.last_started.pid)
    headers = {"Authorization": f"Bearer {home.run('token', 'admin')['token']}"}
    with httpx.Client(base_url=f"{address}api/v1/", headers=headers, timeout=120) as api:
        for label, page in PAGES.items():
            path = page.format(late=store.size - 101, middle=store.size // 2)
            if not api.get(path).raise_for_status().json()["results"]:
                raise SystemExit(f"{path} is empty.")
            before = sum(server.cpu_times()[:2])
            for _ in range(ROUNDS):
                api.get(path).raise_for_status()
            store.figures[f"{label}, ms"] = 1000 * (sum(server.cpu_times()[:2]) - before) / ROUNDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 1_000_000])
    with ExitStack() as stack:
        stores = []
        for size in sorted(parser.parse_args().sizes):
            home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(home.close)
            stores.append(Store(size, home))
            measure(stores[-1])
        print(table(stores))


if __name__ == "__main__":
    main()
