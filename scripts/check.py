#!/usr/bin/env python3
"""Every check: style, types, import rules, migrations, and the tests on both databases.

PostgreSQL gets the tests in which the database matters, and with --all every one.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from subprocess import STDOUT

import postgres
from environment import ROOT, prepare

# Where the database matters: locks, races, search, raw SQL, and moving data between the two.
ON_POSTGRES = """
    capbench_site/backups capbench_site/test_jobs.py capbench_site/test_trail.py deployment
    capbench_site/test_bulk.py capbench_site/test_prepared.py capbench_site/test_planner.py
    stored_home datasets/access/test_access.py datasets/browsing datasets/versions review/ledger
    review/custody/erasing review/custody/trail review/reviewing/queue review/reporting/results
    review/reporting/dashboard review/reporting/reports/test_report.py
""".split()
# Without bytecode, each process that a test starts would compile the project anew.
UNSET = ("DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
PYTEST = ("-m", "pytest", "-q", "-rfEs", "--durations", "10")
# In their own order, so that the browser's tests follow one another and share it.
IN_TWO = ("-n", "2", "--dist", "loadfile", "--no-loadscope-reorder")
STATIC = {
    "ruff": ("-m", "ruff", "check", "."),
    "ruff format": ("-m", "ruff", "format", "--check", "."),
    "mypy": ("-m", "mypy"),
    "import rules": ("-c", "from importlinter.cli import lint_imports_command as lint; lint()"),
    "migrations": ("manage.py", "makemigrations", "--check", "--dry-run"),
}


def main(home: str, *, everything: bool) -> list[str]:
    """The names of the checks that failed."""
    python = prepare(for_checks=True)
    env = {k: v for k, v in os.environ.items() if k not in UNSET}
    env["CAPBENCH_HOME"] = home
    failed = []

    def check(name: str, *arguments: str, live: bool = True, **more_env: str) -> None:
        """One that is not `live` runs beside the others, so its output comes all at once."""
        began, kept = time.monotonic(), None if live else subprocess.PIPE
        command, ours = [python, *arguments], env | more_env
        done = subprocess.run(command, cwd=ROOT, env=ours, stdout=kept, stderr=STDOUT, text=True)
        worth_showing = done.stdout and (done.returncode or name not in STATIC)
        said = f"\n{done.stdout}" if worth_showing else ""
        result = "failed" if done.returncode else "passed"
        print(f"{said}\n== {name}: {result} in {time.monotonic() - began:.0f} s", flush=True)
        failed.extend([name] if done.returncode else [])

    def the_rest() -> None:
        for name, arguments in STATIC.items():
            check(name, *arguments, live=False)
        if folder := postgres.programs():
            paths = ["tests"] if everything else [f"tests/{path}" for path in ON_POSTGRES]
            with postgres.server(folder) as url:
                check("tests on PostgreSQL", *PYTEST, *paths, live=False, DATABASE_URL=url)
        elif os.environ.get("CI"):
            failed.append("tests on PostgreSQL (it is not installed)")
        else:
            print("\nPostgreSQL is not installed, so the tests run on SQLite alone.")

    # Tests often wait, for a download, a server or a browser, and the rest fill those gaps.
    with ThreadPoolExecutor(1) as beside:
        rest = beside.submit(the_rest)
        check("tests on SQLite", *PYTEST, *IN_TWO)
        rest.result()
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="capbench-check-") as scratch:
        failures = main(scratch, everything="--all" in sys.argv)
    print(f"\nFailed: {', '.join(failures)}." if failures else "\nAll checks pass.")
    sys.exit(bool(failures))
