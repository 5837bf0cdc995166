import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection

from capbench_site.accounts.models import Group
from capbench_site.core import turns
from capbench_site.core.bulk import IN_COMPANY, write_batches
from tests.homes import sqlite_pass


@pytest.fixture
def other(transactional_db, monkeypatch):
    """Another program's connection to the same file."""
    monkeypatch.setattr(turns, "_pace", turns._Pace())
    name = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(name, isolation_level=None, check_same_thread=False)) as other:
        yield other


def pragma(name):
    connection.ensure_connection()
    return connection.connection.execute(f"PRAGMA {name}").fetchone()[0]


@sqlite_pass
def test_long_work_writes_smaller_batches_once_someone_else_has_written(other):
    Group.objects.create(name="ours")
    batches = write_batches(range(100), 4 * IN_COMPANY)
    alone = next(batches)
    Group.objects.update(name="still ours")
    still_alone = next(batches)
    other.execute(f"DELETE FROM {Group._meta.db_table}")
    in_company = list(batches)
    assert (len(alone), len(still_alone), len(in_company[0])) == (32, 32, 4)
    assert [*alone, *still_alone, *(n for batch in in_company for n in batch)] == list(range(100))
    assert list(write_batches("ab", 2)) == [["a"], ["b"]]


@sqlite_pass
@pytest.mark.parametrize("eager", [60, 0.01])
def test_a_write_waits_for_the_lock_and_is_made_once(other, monkeypatch, eager):
    monkeypatch.setattr(turns, "EAGER", eager)
    other.execute("BEGIN IMMEDIATE")
    (freeing := threading.Timer(0.1, other.execute, ["COMMIT"])).start()
    Group.objects.create(name="late")
    freeing.join()
    assert (Group.objects.count(), pragma("busy_timeout")) == (1, 60_000)


@sqlite_pass
def test_only_a_fleeting_write_goes_without_the_disk(transactional_db):
    connection.cursor().execute("PRAGMA synchronous = FULL")
    levels = []

    @turns.fleeting_write()
    def fails():
        Group.objects.create(name="gone")
        levels.append(pragma("synchronous"))
        raise KeyError

    with pytest.raises(KeyError):
        fails()
    levels.append(pragma("synchronous"))
    connection.close()
    assert (levels, Group.objects.count()) == ([1, 2], 0)


@sqlite_pass
def test_only_a_short_write_keeps_its_temporary_pages_in_memory(transactional_db):
    """A sort or a vacuum of a large database must still be free to use the disk."""
    usual = pragma("temp_store")
    with turns.short_write():
        within = pragma("temp_store")
    assert (usual, within, pragma("temp_store")) == (0, 2, 0)
