"""An empty database with every migration applied. It is made once, and tests copy it."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

from tests.shared import ROOT

KEPT_IN = ROOT / ".pytest_cache/migrated"


@cache
def migrated_database():
    """The SQLite file, or the name of the PostgreSQL database."""
    sources = [*sorted(ROOT.glob("*/migrations/*.py")), ROOT / "capbench_site/core/planner.py"]
    name = "migrated_" + hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    KEPT_IN.mkdir(parents=True, exist_ok=True)
    with FileLock(KEPT_IN / "lock"), tempfile.TemporaryDirectory() as home:
        if os.environ.get("DATABASE_URL"):
            if not on_server(f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
                on_server(f"CREATE DATABASE making_{os.getpid()}")
                _migrate(home, DATABASE_URL=url_of(f"making_{os.getpid()}"))
                on_server(f"ALTER DATABASE making_{os.getpid()} RENAME TO {name}")
            return name
        if not (KEPT_IN / name).exists():
            _migrate(home)
            shutil.move(Path(home, "capbench.sqlite3"), KEPT_IN / name)
        return KEPT_IN / name


def _migrate(home, **env):
    program = (
        "import django, gc; gc.disable(); django.setup(); from django.db import connection;"
        "from capbench_site.running.database import prepare_database;"
        "prepare_database(); connection.close()"
    )
    # With a key of its own, it stores no shared one.
    own = {"CAPBENCH_HOME": home, "CAPBENCH_SECRET_KEY": "unused"}
    env = {**os.environ, **own, "DJANGO_SETTINGS_MODULE": "capbench_site.settings", **env}
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=env, check=True)


def url_of(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def on_server(statement):
    """The number of rows that it gave."""
    import psycopg

    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        return server.execute(statement).rowcount
