"""The checkout's own Python environment, made on first use. Standard library only."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ("pyproject.toml", "requirements.txt", "requirements-dev.txt")


def prepare(*, for_checks: bool) -> str:
    """Install what is missing, and return the environment's interpreter."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks the version)
        sys.exit("CapBench needs Python 3.11 or newer.")
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in PINS)).hexdigest()
    stamp = VENV / ("installed-for-checks" if for_checks else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return str(PYTHON)
    print(f"Installing packages into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    # The checks import few of these modules, and compile those as they go.
    everything = ["--no-compile", "-r", "requirements-dev.txt"]
    packages = everything if for_checks else _without_pytorch()
    _run([sys.executable, "-m", "venv", str(VENV)])
    _run([str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages])
    stamp.write_text(wanted)
    return str(PYTHON)


def _without_pytorch() -> list[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return ["-c", "requirements.txt", *project["dependencies"]]


def _run(command: list[str]) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The environment could not be made; the message above says why.")
