"""Many reviewers at once through the real server: nothing handed out twice, lost or refused.

python -m benchmarks.reviewers [--reviewers 20] [--seconds 30] [--tasks N] [--pause 0]
    [--importing ROWS]

DATABASE_URL names a PostgreSQL server, on which a scratch database is made. The exit status is 1
where a check fails.
"""

import argparse
import json
import os
import random
import secrets
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import httpx

from benchmarks.http_reviewer import HttpReviewer
from tests.homes import Home

RUNS = ("first", "second")
SHARED = 3  # the runs give the same answer to every third task
AUDITED = 40  # one task in this many is a blind case, which is leased another way
SENT_TWICE = 0.1
WARM_UP = 5
BY_WORDS = {"CAPBENCH_SIMILARITY": "lexical"}


@dataclass
class Sitting:
    name: str
    reviewer: HttpReviewer
    decided: list[tuple[str, str, str]] = field(default_factory=list)  # task, decision, name
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def work(self, *, until: float, pause: float = 0, most: float = float("inf")) -> None:
        chance = random.Random(self.name)
        try:
            time.sleep(chance.uniform(0, 2 * pause))  # people do not all arrive at one instant
            self.reviewer.load()
            time.sleep(pause)
            while self.reviewer.hand and time.monotonic() < until and len(self.waits) < most:
                case, decision = self.reviewer.hand[0], chance.choice(("correct", "incorrect"))
                self.waits.append(
                    self.reviewer.decide(decision, twice=chance.random() < SENT_TWICE)
                )
                self.decided.append((case.task_id, decision, self.name))
                time.sleep(chance.uniform(0, 2 * pause))
        except httpx.HTTPError as error:
            self.errors.append(f"{self.name}: {error!r}")


def measure(
    home: Home,
    *,
    reviewers: int,
    seconds: float,
    tasks: int,
    pause: float = 0,
    alone: int = 40,
    importing: int = 0,
) -> dict[str, Any]:
    """One reviewer makes `alone` decisions as the baseline; then all work at once."""
    for run in RUNS:
        file = _answers(home, run, tasks)
        home.run("import_run", file, "--name", run, "--dataset", "crates", env=BY_WORDS)
    lone, *crowd = sittings = _seat(home.serve(), reviewers + 1)
    lone.work(until=float("inf"), most=alone + WARM_UP)
    lone.reviewer.close()  # left to expire in a long run, its cases would seem handed out twice
    home.run("audit", *RUNS, "--size", max(1, tasks // AUDITED), "--seed", 0)
    large = _answers(home, "large", importing)
    began = time.monotonic()
    with ThreadPoolExecutor(reviewers) as pool:
        if importing:
            home.start("import_run", large, "--name", "large", env=BY_WORDS, stderr=DEVNULL)
        list(pool.map(lambda one: one.work(until=began + seconds, pause=pause), crowd))
    took = time.monotonic() - began
    still_importing = bool(importing) and home.last_started.poll() is None
    twice = handed_out_twice([sitting.reviewer for sitting in sittings])
    for sitting in crowd:
        sitting.reviewer.close()
    waits = sorted(wait for sitting in crowd for wait in sitting.waits)
    baseline = statistics.mean(lone.waits[WARM_UP:])
    sent = Counter(decision for sitting in sittings for decision in sitting.decided)
    stored = _stored(home)
    return {
        "database": "PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite",
        "reviewers": reviewers,
        "seconds": round(took, 1),
        "importing_throughout": still_importing,
        "decisions": len(waits),
        "fewest_by_one": min(len(sitting.waits) for sitting in crowd),
        "handed_out_twice": twice,
        "lost": (sent - stored).total(),
        "stored_twice": (stored - sent).total(),
        "errors": [error for sitting in sittings for error in sitting.errors],
        "alone_ms": round(1000 * baseline),
        "median_ms": round(1000 * statistics.median(waits)),
        "p90_ms": round(1000 * waits[int(0.9 * len(waits))]),
        "p99_ms": round(1000 * waits[int(0.99 * len(waits))]),
        "throughput_against_one": round(len(waits) / took * baseline, 2),
    }


def handed_out_twice(reviewers: list[HttpReviewer]) -> int:
    """The same answer in two runs is one case."""
    cases = Counter(
        case.task_id if int(case.task_id) % SHARED == 0 else case.result
        for reviewer in reviewers
        for case in reviewer.given
    )
    return sum(times - 1 for times in cases.values())


def _answers(home: Home, run: str, tasks: int) -> Path:
    path = home.path / f"{run}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for number in range(tasks):
            guess = "northern" if number % SHARED == 0 else run
            row = {
                "task_id": str(number),
                "input_text": f"Where is crate {number} kept?",
                "expected_output": "cold store",
                "response": f"It should be in the {guess} hall, beside the loading bay.",
            }
            print(json.dumps(row), file=file)
    return path


def _seat(server: dict[str, str], count: int) -> list[Sitting]:
    administrator = HttpReviewer(server["url"])
    administrator.sign_in(server["username"], server["password"])
    sittings = [Sitting(f"reviewer-{n}", HttpReviewer(server["url"])) for n in range(count)]
    links = {sitting.name: administrator.invite(sitting.name) for sitting in sittings}
    administrator.close()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda s: s.reviewer.join(links[s.name], secrets.token_hex()), sittings))
    return sittings


def _stored(home: Home) -> Counter[tuple[str, str, str]]:
    stored: Counter[tuple[str, str, str]] = Counter()
    for run in RUNS:
        path = home.path / f"{run}-export.jsonl"
        home.run("export", run, "--out", path)
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            stored.update((row["task_id"], d["decision"], d["by"]) for d in row["decisions"])
    return stored


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--tasks", type=int, help="default: 60 for each second")
    parser.add_argument("--pause", type=float, default=0, help="mean seconds of thought a case")
    parser.add_argument("--importing", type=int, default=0, help="rows to import meanwhile")
    options = vars(parser.parse_args())
    options["tasks"] = options["tasks"] or round(60 * options["seconds"]) + 200
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        try:
            figures = measure(home, **options)
        finally:
            home.close()
    print(json.dumps(figures, indent=2))
    return any(figures[name] for name in ("handed_out_twice", "lost", "stored_twice", "errors"))


if __name__ == "__main__":
    sys.exit(main())
