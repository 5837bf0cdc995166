"""The checkout's own Python environment, made on first use. Standard library only."""

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ("pyproject.toml", "requirements.txt", "requirements-dev.txt")
PIP = (str(PYTHON), "-m", "pip", "--disable-pip-version-check")


def prepare(*, for_checks: bool) -> str:
    """Install what is missing, and return the environment's interpreter."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks the version)
        sys.exit("CapBench needs Python 3.11 or newer.")
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in PINS)).hexdigest()
    stamp = VENV / ("installed-for-checks" if for_checks else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return str(PYTHON)
    print(f"Installing packages into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    _run([sys.executable, "-m", "venv", str(VENV)])
    packages = ["-r", "requirements-dev.txt"] if for_checks else _without_pytorch()
    if not (for_checks and _installed_by_uv(packages)):
        _run([*PIP, "install", "--quiet", *packages])
    stamp.write_text(wanted)
    return str(PYTHON)


def _installed_by_uv(packages: list[str]) -> bool:
    """It is many times as quick as pip, but knows only those of pip's settings that we pass on."""
    pins = (ROOT / "requirements-dev.txt").read_text(encoding="utf-8").split()
    _run([*PIP, "install", "--quiet", next(pin for pin in pins if pin.startswith("uv=="))])
    settings = subprocess.check_output([*PIP, "config", "list"], text=True)
    command = [str(PYTHON), "-m", "uv", "pip", "install", "--quiet", *packages]
    for name in ("index-url", "find-links"):
        if found := re.search(rf"\.{name}='(.+)'", settings):  # the environment's come first
            command += [f"--{name}={value}" for value in found[1].split()]
    return not subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode


def _without_pytorch() -> list[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return ["-c", "requirements.txt", *project["dependencies"]]


def _run(command: list[str]) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The environment could not be made; the message above says why.")
