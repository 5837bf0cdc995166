"""The home of every release opens whole. On PostgreSQL, it gets there as the docs say."""

import gzip
import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASES = sorted(found.parent.name for found in HERE.glob("*/capbench.sqlite3.gz"))


def within(found, recorded):
    """`found`, without the fields that later releases have added."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: within(found[key], recorded[key]) for key in recorded if key in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(within, found, recorded))
    if isinstance(found, float) and found == pytest.approx(recorded, rel=1e-9):
        return recorded  # figures that are worked out anew differ with the machine's arithmetic
    return found


def test_there_is_a_stored_home():
    assert RELEASES, "Make one: python -m tests.stored_home.making"


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_home_opens_whole(empty_home, release):
    home = empty_home

    def stored(name):
        return gzip.decompress((HERE / release / f"{name}.gz").read_bytes())

    (home.path / "home").mkdir()
    (home.path / "home/capbench.sqlite3").write_bytes(stored("capbench.sqlite3"))
    if moved := bool(home.env.get("DATABASE_URL")):
        home.run("backup", "--out", "move.zip", env={"DATABASE_URL": ""})
        (home.path / "home/capbench.sqlite3").unlink()
        home.run("restore", "move.zip")

    options = [] if moved else ["--pages"]  # they are dear, so one pass opens them
    status, out, error = home.attempt(*options, program=HERE / "reading.py")
    assert status == 0, error
    found, recorded = json.loads(out), json.loads(stored("recorded.json"))
    assert within(found["contents"], recorded) == recorded
    assert all(recorded["trail"][n] for n in ("ok", "decisions", "audits", "sign_offs"))
    assert found["danube"] == ["geo-01"]
    assert found["trail_after_a_change"]["ok"]
    if not moved:
        assert len(found["pages"]) >= 30
        assert {route: s for route, s in found["pages"].items() if s != 200} == {}, error
