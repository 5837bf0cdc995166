import io
import json
import random
import threading
import zipfile

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.files import store
from capbench_site.jobs.models import Job
from capbench_site.running.backups import archive
from capbench_site.running.backups.archive import MANIFEST, Backup
from capbench_site.running.backups.restoring import restore_backup
from capbench_site.running.backups.saving import save_backup
from capbench_site.running.backups.tables import LEFT_OUT
from review.ledger.decisions.models import Decision
from review.ledger.search.finding import search
from review.ledger.verdicts.models import Verdict
from tests.homes import postgres_pass, sqlite_pass
from tests.making import choice_row, command, decide, make_run

pytestmark = pytest.mark.django_db(transaction=True)
AWKWARD = 'a\ttab, a\nline, \\N, "quotes", \u2028 and 🙂'


@pytest.fixture
def run():
    rows = [choice_row(f"t{n}", "ABC"[n % 3], metadata={AWKWARD: [10**30, None]}) for n in range(9)]
    return make_run([*rows, choice_row("odd", f"Zanzibar {AWKWARD}")])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def everything():
    models = apps.get_models(include_auto_created=True)
    kept = (model for model in models if model._meta.label_lower not in LEFT_OUT)
    found = {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in kept}
    return {label: rows for label, rows in found.items() if rows}


def empty_the_database():
    call_command("flush", interactive=False, inhibit_post_migrate=True)  # sequences start again


def rewrite(path, change):
    """As though the backup had been made that way: `change` edits the manifest."""
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members[MANIFEST])
    change(manifest)
    summed = {name: manifest[name] for name in ("made_at", "migrations", "tables")}
    members[MANIFEST] = json.dumps(manifest | {"sha256": digest(summed)})
    with zipfile.ZipFile(path, "w") as new:
        for name, content in members.items():
            new.writestr(name, content)


def test_a_backup_made_while_people_review_restores_as_one_moment(run, reviewer, signed_in, path):
    signed_in(reviewer)
    decide(reviewer, run, "t0", "correct", note="Fine")
    command("audit", run.name, "--size", 4, "--seed", 1)
    store.store(name="big", content=[bytes(range(256)) * 5000], by=reviewer)
    deleted = Job.objects.create(kind="trial").pk
    Job.objects.filter(pk=deleted).delete()
    before = everything()

    def review():
        decide(reviewer, run, "t1", ("correct", "incorrect")[Decision.objects.count() % 2])
        connection.close()

    class Busy(Progress):
        def show(self, *, new_stage):
            if self.done % 10 == 0:
                thread = threading.Thread(target=review)
                thread.start()
                thread.join()

    save_backup(path, Busy())
    assert Decision.objects.count() > 2
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists already"):
        command("backup", "--out", path)
    with pytest.raises(CommandError, match="overwrites nothing"):
        command("restore", path)

    empty_the_database()
    assert command("restore", path)["rows"] == sum(map(len, before.values()))
    assert everything() == before
    assert not Session.objects.exists()
    assert Job.objects.create(kind="trial").pk > deleted
    assert [v.task.task_id for v in search(Verdict.objects.all(), run, "zanzi")] == ["odd"]
    decide(reviewer, run, "t2", "incorrect")
    make_run([choice_row("t0", "D")])
    assert command("verify")["decisions"] == 2


def test_a_restore_that_stops_half_way_leaves_nothing(run, path):
    class Interrupted(Progress):
        def show(self, *, new_stage):
            if self.label == "Restoring" and self.done > self.total / 2:
                raise KeyboardInterrupt

    save_backup(path)
    empty_the_database()
    with pytest.raises(KeyboardInterrupt):
        restore_backup(path, Interrupted())
    assert everything() == {}


@sqlite_pass
def test_damage_anywhere_is_refused_or_harmless(run, path, tmp_path):
    def read(content):
        backup = Backup(path, io.BytesIO(content))
        return backup.manifest, [list(backup.batches(name)) for name in backup.manifest.tables]

    save_backup(path)
    whole, lots, refused = path.read_bytes(), random.Random(1), 0
    intact = read(whole)
    for _ in range(300):
        at = lots.randrange(len(whole))
        rest = lots.choice([whole[at + 1 :], whole[at + 1 :], whole[at + 50 :], b""])
        try:
            assert read(whole[:at] + bytes([whole[at] ^ 1 << lots.randrange(8)]) + rest) == intact
        except UserError:
            refused += 1
    assert refused > 200

    empty_the_database()
    for change, words in [
        (lambda m: m["tables"]["review_verdict"].update(sha256="0"), "review_verdict is missing"),
        (lambda m: m["tables"].pop("review_verdict"), "not those that its migrations make"),
        (lambda m: m["migrations"].append(["review", "9999_later"]), "newer CapBench"),
        (lambda m: m["migrations"].pop(), "older than this database"),
        (lambda m: m.update(format="capbench-backup-9"), "newer CapBench"),
    ]:
        path.write_bytes(whole)
        rewrite(path, change)
        with pytest.raises(CommandError, match=words):
            command("restore", path)
    assert everything() == {}


@postgres_pass
def test_a_value_that_postgresql_cannot_hold_is_named(run, path, monkeypatch):
    from capbench_site.running.backups import saving

    def as_from_sqlite(table, read_lines=saving.read_lines):
        return (line.replace(b"Zanzibar", b"\\u0000") for line in read_lines(table))

    monkeypatch.setattr(saving, "read_lines", as_from_sqlite)
    save_backup(path)
    empty_the_database()
    with pytest.raises(CommandError, match=r"evaluation_result.*NUL.*Nothing was restored"):
        command("restore", path)
    assert everything() == {}


def test_a_database_from_a_newer_release_is_refused():
    recorder = MigrationRecorder(connection)
    recorder.record_applied("review", "9999_later")
    try:
        with pytest.raises(CommandError, match=r"newer CapBench.*review\.9999_later"):
            command("add_user", "somebody")
    finally:
        recorder.record_unapplied("review", "9999_later")


def test_a_backup_that_unpacks_too_far_is_refused_early(run, path, monkeypatch):
    save_backup(path)
    with (
        zipfile.ZipFile(path) as saved,
        zipfile.ZipFile(bomb := path.with_name("b.zip"), "w") as new,
    ):
        new.writestr(MANIFEST, saved.read(MANIFEST))
        new.writestr("evaluation_run.jsonl", b" " * (2 << 20))
        new.writestr("evaluation_result.jsonl", b"\n" * (2 << 20))
    monkeypatch.setattr(archive, "MOST_ROW_BYTES", 1000)
    with bomb.open("rb") as file:
        backup = Backup(bomb, file)
        with pytest.raises(UserError, match="a row of evaluation_run unpacks to more than"):
            next(backup.batches("evaluation_run"))
        with pytest.raises(UserError, match="is damaged"):
            next(backup.batches("evaluation_result"))
        monkeypatch.setattr(archive, "MOST_MANIFEST_BYTES", 1000)
        with pytest.raises(UserError, match=r"manifest\.json unpacks to more than"):
            Backup(bomb, file)
