#!/usr/bin/env python3
"""Every check: style, types, import rules, migrations, and the tests on both databases."""

import os
import shutil
import subprocess
import sys
import tempfile

import postgres
from environment import ROOT, prepare

# These touch no database, so once is enough.
WITHOUT_DATABASE = ("tests/evaluation/scoring", "tests/datasets/reading", "tests/datasets/writing")
# Browser tests are slow, so only this one runs on PostgreSQL too.
MAIN_JOB = "tests/browser/test_main_job.py"
# Without bytecode, each process that a test starts would compile the project anew.
UNSET = ("DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
PYTEST = ("-m", "pytest", "-q", "-n", "2", "--dist", "loadfile", "-rfEs", "--durations", "10")
STATIC = {
    "ruff": ("-m", "ruff", "check", "."),
    "ruff format": ("-m", "ruff", "format", "--check", "."),
    "mypy": ("-m", "mypy"),
    "import rules": ("-c", "from importlinter.cli import lint_imports_command as lint; lint()"),
    "migrations": ("manage.py", "makemigrations", "--check", "--dry-run"),
}


def main(home: str) -> list[str]:
    """The names of the checks that failed."""
    python = prepare(for_checks=True)
    env = {k: v for k, v in os.environ.items() if k not in UNSET}
    env["CAPBENCH_HOME"] = home
    failed = []

    def check(name: str, *arguments: str, **more_env: str) -> None:
        print(f"\n== {name}", flush=True)
        if subprocess.run([python, *arguments], cwd=ROOT, env=env | more_env).returncode:
            failed.append(name)

    for name, arguments in STATIC.items():
        check(name, *arguments)
    _find_a_browser(python)
    check("tests on SQLite", *PYTEST)
    if folder := postgres.programs():
        pages = (f"tests/browser/{path.name}" for path in (ROOT / "tests/browser").glob("test_*"))
        once = [*WITHOUT_DATABASE, *(path for path in pages if path != MAIN_JOB)]
        ignored = [f"--ignore={path}" for path in once]
        with postgres.server(folder) as url:
            check("tests on PostgreSQL", *PYTEST, *ignored, DATABASE_URL=url)
    elif os.environ.get("CI"):
        failed.append("tests on PostgreSQL (it is not installed)")
    else:
        print("\nPostgreSQL is not installed, so the tests ran on SQLite alone.")
    return failed


def _find_a_browser(python: str) -> None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not any(shutil.which(name) for name in names):
        subprocess.run([python, "-m", "playwright", "install", "chromium"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="capbench-check-") as scratch:
        failures = main(scratch)
    print(f"\nFailed: {', '.join(failures)}." if failures else "\nAll checks pass.")
    sys.exit(bool(failures))
