"""An audited run's dashboard, `report` and `verify`, beside a plain export of the same run.

python -m benchmarks.reports [--sizes 10000 100000]
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.http_reviewer import HttpReviewer
from benchmarks.scale import Store, table, write_answers
from tests.homes import Home

VISITS = 20


def load(store: Store) -> None:
    home = store.home
    answers, decisions = home.path / "answers.jsonl", home.path / "decisions.csv"
    write_answers(answers, store.size)
    home.run("import_run", answers, "--name", "big")
    sample = home.run("audit", "big", "--size", 200, "--seed", 1)["task_ids"]
    decisions.write_text("task_id,decision\n" + "".join(f"{task},correct\n" for task in sample))
    home.run("import_decisions", decisions, "--run", "big", "--reviewer", "reviewer-1")


def time_dashboard(store: Store) -> None:
    """By the server's CPU time. After a decision, the audited estimate is worked out again."""
    server = store.home.serve("--no-worker")
    process = psutil.Process(store.home.last_started.pid)
    reviewer = HttpReviewer(server["url"], query="run=1")
    reviewer.sign_in(server["username"], server["password"])
    reviewer.load()
    reviewer.visit("/runs/1/")
    for label, deciding in (("Dashboard", False), ("Dashboard after a decision", True)):
        spent = 0.0
        for _ in range(VISITS):
            if deciding:
                reviewer.decide()
            spent -= sum(process.cpu_times()[:2])
            reviewer.visit("/runs/1/")
            spent += sum(process.cpu_times()[:2])
        store.figures[f"{label}, CPU ms"] = 1000 * spent / VISITS


def time_files(store: Store) -> None:
    folder = store.home.path / "report"
    store.command("Export as JSON Lines", "export", "big", "--out", folder.with_suffix(".jsonl"))
    store.command("Report", "report", "big", "--out", folder)
    store.command("Verify the report", "verify", folder)
    store.figures["Report on disk, MB"] = sum(p.stat().st_size for p in folder.iterdir()) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    stores = []
    for size in sorted(parser.parse_args().sizes):
        with ExitStack() as stack:
            home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(home.close)
            stores.append(Store(size, home))
            for step in (load, time_dashboard, time_files):
                step(stores[-1])
    print(table(stores))


if __name__ == "__main__":
    main()
