"""This checkout beside an earlier commit, and Label Studio, on 10,000 real answers.

python -m benchmarks.side_by_side [--commit 87d5383] [--label-studio PROGRAM]

Each has its own one-command server on SQLite. Scoring is by words, with meaning off.
"""

import argparse
import json
import secrets
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from benchmarks import label_studio
from benchmarks.http_reviewer import HttpReviewer
from benchmarks.public_data import public_data
from tests.homes import Home
from tests.shared import ROOT

Measure = Callable[[], float]

ROWS, TEAM, SECONDS = 10_000, 6, 4
MOST_A_TURN = 360  # decisions, so that the queue of 2,700 lasts for all the turns
BY_WORDS = {"CAPBENCH_SIMILARITY": "lexical", "CAPBENCH_MEANING": "off"}
OURS, RATE = "This checkout", "Decisions a second, six reviewers"


def answers() -> list[dict[str, Any]]:
    """EVOUNA's systems as one run, so each answer has a task of its own."""
    files = sorted(public_data("data/evouna").glob("*.jsonl"))
    rows = (
        {**row, "task_id": f"{file.stem}-{row['task_id']}"}
        for file in files
        for row in map(json.loads, file.read_bytes().splitlines())
    )
    return list(islice(rows, ROWS))


class CapBench:
    def __init__(self, checkout: Path, folder: Path, stack: ExitStack) -> None:
        self._home, self._program = Home(folder), checkout / "manage.py"
        self._home.env |= BY_WORDS
        for name in ("PYTHONDONTWRITEBYTECODE", "DATABASE_URL"):
            self._home.env.pop(name, None)
        stack.callback(self._home.close)
        self._timed("import_run", "../few.jsonl", "--name", "few")  # makes the home and bytecode
        shutil.copytree(folder / "home", folder / "before")

    def importing(self) -> float:
        shutil.rmtree(self._home.path / "home")
        shutil.copytree(self._home.path / "before", self._home.path / "home")
        return self._timed("import_run", "../all.jsonl", "--name", "all")

    def exporting(self) -> float:
        return self._timed("export", "all", "--out", "out.jsonl")

    def doing_little(self) -> float:
        return self._timed("summary", "few")

    def team(self) -> list[Measure]:
        server = self._home.start("serve", "--port", 0, "--json", program=self._program)
        return _seated(json.loads(server.stdout.readline()))

    def _timed(self, *arguments: str) -> float:
        began = time.perf_counter()
        status, _, error = self._home.attempt(*arguments, program=self._program)
        if status:
            raise RuntimeError(error)
        return time.perf_counter() - began


class LabelStudio:
    def __init__(self, program: Path, folder: Path, stack: ExitStack) -> None:
        url = stack.enter_context(label_studio.serving(program, folder))
        self._team, self._rows = [label_studio.Annotator(url) for _ in range(TEAM)], answers()

    def importing(self) -> float:
        self._project, seconds = self._team[0].import_rows(self._rows)
        return seconds

    def team(self) -> list[Measure]:
        for annotator in self._team:
            annotator.open(self._project)
        return [annotator.decide for annotator in self._team]


def _seated(server: dict[str, str]) -> list[Measure]:
    administrator = HttpReviewer(server["url"])
    administrator.sign_in(server["username"], server["password"])
    team = [HttpReviewer(server["url"], query="run=2") for _ in range(TEAM)]
    for number, reviewer in enumerate(team):
        reviewer.join(administrator.invite(f"reviewer-{number}"), secrets.token_hex())
        reviewer.load()
    return [reviewer.decide for reviewer in team]


def in_turns(measures: Mapping[str, Measure], turns: int) -> dict[str, float]:
    """The median of each. They take turns, so that a change in the machine's speed hits all."""
    taken = [{side: measure() for side, measure in measures.items()} for _ in range(turns)]
    return {side: statistics.median(turn[side] for turn in taken) for side in measures}


def rate_of(team: Sequence[Measure]) -> float:
    began, numbers = time.monotonic(), count()

    def work(decide: Measure) -> int:
        made = 0
        while time.monotonic() < began + SECONDS and next(numbers) < MOST_A_TURN:
            decide()
            made += 1
        return made

    with ThreadPoolExecutor(len(team)) as pool:
        return sum(pool.map(work, team)) / (time.monotonic() - began)


def measured(sides: Mapping[str, CapBench | LabelStudio]) -> Iterator[tuple[str, dict[str, float]]]:
    own = {name: side for name, side in sides.items() if isinstance(side, CapBench)}
    yield "Import, s", in_turns({name: side.importing for name, side in sides.items()}, 3)
    yield "Export, s", in_turns({name: side.exporting for name, side in own.items()}, 7)
    little = {name: side.doing_little for name, side in own.items()}
    yield "A command that does little, s", in_turns(little, 15)
    teams = {name: side.team() for name, side in sides.items()}
    rates = {name: partial(rate_of, team) for name, team in teams.items()}
    in_turns(rates, 1)  # so that every process has met every query
    waits = in_turns({name: team[0] for name, team in teams.items()}, 100)
    yield "Decide and get the next case, ms", {name: 1000 * wait for name, wait in waits.items()}
    yield RATE, in_turns(rates, 5)


def _cell(name: str, theirs: float | None, ours: float) -> str:
    if theirs is None:
        return ""
    return f"{theirs:.3g} ({ours / theirs if name == RATE else theirs / ours:.1f}×)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="87d5383", help="default: release 0.1.0")
    parser.add_argument("--label-studio", type=Path, metavar="PROGRAM")
    options, rows = parser.parse_args(), answers()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        for name, some in (("few", rows[-20:]), ("all", rows)):
            Path(scratch, f"{name}.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in some))
        old, *folders = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(4))
        packed = subprocess.check_output(["git", "archive", options.commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=packed, cwd=old, check=True)
        others: dict[str, CapBench | LabelStudio] = {}
        others[options.commit] = CapBench(old, folders[1], stack)
        if program := options.label_studio:
            others["Label Studio"] = LabelStudio(program.absolute(), folders[2], stack)
        print(f"| | {OURS} |", *(f"{name} (how much slower) |" for name in others))
        print("|---|--:|" + "--:|" * len(others))
        for name, found in measured({OURS: CapBench(ROOT, folders[0], stack), **others}):
            cells = (f"{_cell(name, found.get(side), found[OURS])} |" for side in others)
            print(f"| {name} | {found[OURS]:.3g} |", *cells, flush=True)


if __name__ == "__main__":
    main()
