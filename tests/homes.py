"""CapBench as users run it: separate processes, on a home and a database of its own."""

import json
import os
import shutil
import subprocess
import sys
import uuid

import pytest

from tests.migrated import migrated_database, on_server, url_of
from tests.shared import ROOT

# The suite runs once on each database. A dear test takes part in one of the two passes.
_ON_POSTGRES = bool(os.environ.get("DATABASE_URL"))
sqlite_pass = pytest.mark.skipif(_ON_POSTGRES, reason="it runs in the pass on SQLite")
postgres_pass = pytest.mark.skipif(not _ON_POSTGRES, reason="it runs in the pass on PostgreSQL")


def url_of_the_test_database():
    """As DATABASE_URL, it lets a process work on the rows of a `transactional_db` test."""
    from django.db import connection

    name = connection.settings_dict["NAME"]
    if not _ON_POSTGRES:
        return f"sqlite:///{name}"
    return url_of(name)


class Home:
    def __init__(self, path, *, migrated=False):
        """A `migrated` home starts with empty tables, which saves its first command seconds."""
        self.path = path
        self.env = {**os.environ, "CAPBENCH_HOME": str(path / "home")}
        self.env.pop("REDIS_URL", None)  # homes must not share a queue
        self._processes = []
        self._database = None
        if _ON_POSTGRES:
            self._database = f"home_{uuid.uuid4().hex}"
            template = migrated_database() if migrated else "template1"
            on_server(f"CREATE DATABASE {self._database} TEMPLATE {template}")
            self.env["DATABASE_URL"] = url_of(self._database)
        elif migrated:
            (path / "home").mkdir(mode=0o700, parents=True)
            shutil.copy(migrated_database(), path / "home/capbench.sqlite3")

    def start(self, *arguments, env=None, program=ROOT / "manage.py", **options):
        process = subprocess.Popen(
            [sys.executable, program, *map(str, arguments)],
            env=self.env | (env or {}),
            cwd=self.path,
            text=True,
            stdin=subprocess.DEVNULL,
            **{"stdout": subprocess.PIPE, **options},
        )
        self._processes.append(process)
        return process

    @property
    def last_started(self):
        return self._processes[-1]

    def attempt(self, *arguments, env=None, **options):
        """(exit status, standard output, standard error)"""
        process = self.start(*arguments, env=env, stderr=subprocess.PIPE, **options)
        out, error = process.communicate(timeout=500)
        return process.returncode, out, error

    def run(self, *arguments, env=None):
        status, out, error = self.attempt(*arguments, "--json", env=env)
        assert status == 0, error
        return json.loads(out)

    def serve(self, *arguments, command="serve", env=None):
        """`url`, and the first administrator's `username` and `password`."""
        program = ROOT / "tests/quick_passwords.py"
        server = self.start(command, "--port", 0, "--json", *arguments, env=env, program=program)
        return json.loads(server.stdout.readline())

    def stop_processes(self):
        for process in self._processes:
            process.kill()
            process.wait()
            if process.stdout:
                process.stdout.close()

    def close(self):
        self.stop_processes()
        if self._database:
            on_server(f"DROP DATABASE {self._database} WITH (FORCE)")
