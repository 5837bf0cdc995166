"""A small file system that really fills up; where none can be mounted, a limit on files' size."""

import resource
import shutil
import subprocess

import pytest

from tests.deployment.checking import answers
from tests.homes import sqlite_pass
from tests.making import write_jsonl

pytestmark = sqlite_pass


class Disk:
    def __init__(self, path):
        self.path, self.options = path, {}
        path.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", path]
        self.mounted = subprocess.run(mount, capture_output=True).returncode == 0

    def leave(self, room):
        if self.mounted:
            self.free()
            (self.path / "filler").write_bytes(bytes(shutil.disk_usage(self.path).free - room))
        else:
            limit = (resource.RLIMIT_FSIZE, (room, room))
            self.options = {"preexec_fn": lambda: resource.setrlimit(*limit)}

    def free(self):
        self.options = {}
        (self.path / "filler").unlink(missing_ok=True)


@pytest.fixture
def disk(home):
    disk = Disk(home.path / "disk")
    home.env["CAPBENCH_HOME"] = str(shutil.move(home.path / "home", disk.path))
    home.env["PYTHONDONTWRITEBYTECODE"] = "1"  # a limit on size would cut those files short
    yield disk
    home.stop_processes()
    if disk.mounted:
        subprocess.run(["umount", disk.path], check=True)


def test_a_full_disk_is_a_short_message_and_the_work_is_finished_later(home, disk):
    def refused(*arguments):
        status, out, error = home.attempt(*arguments, **disk.options)
        assert (status, out, error.count("\n")) == (1, "", 1), error
        assert any(words in error for words in ("disk is full", "No space left", "too large"))

    importing = ("import_run", write_jsonl(home.path / "in.jsonl", answers(1200)), "--name", "r")
    home.run("add_user", "curator-1")
    disk.leave(1 << 20)
    refused(*importing)
    disk.free()
    summary = home.run(*importing)
    assert (summary["results"], summary["pass_rate"]) == (1200, 0.75)

    out = disk.path / "out"
    out.mkdir()
    (out / "rows.jsonl").write_text("older")
    disk.leave(64 << 10)
    refused("export", "r", "--out", out / "rows.jsonl")
    refused("backup", "--out", out)
    assert {file.name: file.read_text() for file in out.iterdir()} == {"rows.jsonl": "older"}
