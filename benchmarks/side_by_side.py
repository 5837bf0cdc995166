"""This checkout beside an earlier commit, and Label Studio, on 10,000 real answers.

python -m benchmarks.side_by_side [--commit 87d5383] [--label-studio PROGRAM]

Each has its own one-command server on SQLite. Scoring is by words, with meaning off.
"""

import argparse
import json
import secrets
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import label_studio
from benchmarks.http_reviewer import HttpReviewer
from benchmarks.public_data import public_data
from tests.homes import Home
from tests.shared import ROOT

ROWS, TEAM, WARM_UP, ALONE, SECONDS = 10_000, 6, 10, 60, 10
BY_WORDS = {"CAPBENCH_SIMILARITY": "lexical", "CAPBENCH_MEANING": "off"}
IMPORT, EXPORT, COMMAND = "Import, s", "Export, s", "A command that does little, s"
DECIDE, RATE = "Decide and get the next case, ms", "Decisions a second, six reviewers"


def answers() -> list[dict[str, Any]]:
    """EVOUNA's systems as one run, so each answer has a task of its own."""
    files = sorted(public_data("data/evouna").glob("*.jsonl"))
    rows = (
        {**row, "task_id": f"{file.stem}-{row['task_id']}"}
        for file in files
        for row in map(json.loads, file.read_bytes().splitlines())
    )
    return list(islice(rows, ROWS))


def capbench(checkout: Path, folder: Path, rows: list[dict[str, Any]]) -> dict[str, float]:
    home, program = Home(folder), checkout / "manage.py"
    home.env |= BY_WORDS
    for name in ("PYTHONDONTWRITEBYTECODE", "DATABASE_URL"):
        home.env.pop(name, None)

    def timed(*arguments: str) -> float:
        began = time.perf_counter()
        status, _, error = home.attempt(*arguments, program=program)
        if status:
            raise RuntimeError(error)
        return time.perf_counter() - began

    for name, some in (("few", rows[-20:]), ("all", rows)):
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in some))
    try:
        timed("import_run", "few.jsonl", "--name", "few")  # makes the home, and the bytecode
        figures = {
            IMPORT: timed("import_run", "all.jsonl", "--name", "all"),
            EXPORT: min(timed("export", "all", "--out", "out.jsonl") for _ in range(3)),
            COMMAND: min(timed("summary", "few") for _ in range(5)),
        }
        server = home.start("serve", "--port", 0, "--json", program=program)
        return figures | reviewing(_seated(json.loads(server.stdout.readline())))
    finally:
        home.close()


def _seated(server: dict[str, str]) -> list[Callable[[], float]]:
    administrator = HttpReviewer(server["url"])
    administrator.sign_in(server["username"], server["password"])
    team = [HttpReviewer(server["url"], query="run=2") for _ in range(TEAM)]
    for number, reviewer in enumerate(team):
        reviewer.join(administrator.invite(f"reviewer-{number}"), secrets.token_hex())
        reviewer.load()
    return [reviewer.decide for reviewer in team]


def their_side(program: Path, folder: Path, rows: list[dict[str, Any]]) -> dict[str, float]:
    with label_studio.serving(program, folder) as url:
        team = [label_studio.Annotator(url) for _ in range(TEAM)]
        project, seconds = team[0].import_rows(rows)
        for annotator in team:
            annotator.open(project)
        return {IMPORT: seconds} | reviewing([annotator.decide for annotator in team])


def reviewing(team: Sequence[Callable[[], float]]) -> dict[str, float]:
    """Each of the team decides one case, and gives the seconds that it took."""
    waits = [team[0]() for _ in range(WARM_UP + ALONE)][WARM_UP:]
    began = time.monotonic()

    def work(decide: Callable[[], float]) -> int:
        made = 0
        while time.monotonic() < began + SECONDS:
            decide()
            made += 1
        return made

    with ThreadPoolExecutor(len(team)) as pool:
        made = sum(pool.map(work, team))
    return {DECIDE: 1000 * statistics.median(waits), RATE: made / (time.monotonic() - began)}


def _cell(name: str, theirs: dict[str, float], ours: dict[str, float]) -> str:
    if name not in theirs:
        return ""
    ratio = ours[name] / theirs[name] if name == RATE else theirs[name] / ours[name]
    return f"{theirs[name]:.3g} ({ratio:.1f}×)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="87d5383", help="default: release 0.1.0")
    parser.add_argument("--label-studio", type=Path, metavar="PROGRAM")
    options, rows = parser.parse_args(), answers()
    with tempfile.TemporaryDirectory() as scratch:
        old, *folders = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(4))
        packed = subprocess.check_output(["git", "archive", options.commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=packed, cwd=old, check=True)
        ours = capbench(ROOT, folders[0], rows)
        others = {options.commit: capbench(old, folders[1], rows)}
        if options.label_studio:
            others["Label Studio"] = their_side(options.label_studio.absolute(), folders[2], rows)
    print("| | This checkout |", *(f"{name} (how much slower) |" for name in others))
    print("|---|--:|" + "--:|" * len(others))
    for name, figure in ours.items():
        print(f"| {name} | {figure:.3g} |", *(f"{_cell(name, o, ours)} |" for o in others.values()))


if __name__ == "__main__":
    main()
