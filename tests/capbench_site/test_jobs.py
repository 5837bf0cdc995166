import errno
import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection, transaction

from capbench_site.core.errors import UserError
from capbench_site.core.failures import DISK_FULL, explain
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import KINDS, Kind
from tests.homes import postgres_pass


@pytest.fixture
def start(db, monkeypatch):
    def start(handler, follow_up=False, by=None):
        monkeypatch.setitem(KINDS, handler.__name__, Kind(handler, follow_up))
        return running.start(handler.__name__, title="Trial", by=by)

    return start


def test_a_job_that_is_rung_twice_runs_once(start):
    calls = []
    job = start(lambda **_: calls.append(1))
    assert [running.run(job.pk).state for _ in range(2)] == ["done", "done"]
    assert calls == [1]


def test_a_refusal_shows_on_the_jobs_page_and_a_bug_does_not(start, signed_in, curator):
    def refuses(**_):
        raise UserError("quiz.csv, row 3: no reference")

    def breaks(**_):
        raise KeyError("a secret")

    client = signed_in(curator)
    refused, broken = (
        client.get(f"/jobs/{running.run(start(h).pk).pk}/") for h in (refuses, breaks)
    )
    assert "row 3: no reference" in refused.text
    assert "a secret" not in broken.text
    assert "log explains" in broken.text


def test_a_finished_job_says_its_message_once_however_often_it_is_polled(start, signed_in, curator):
    client, job = signed_in(curator), start(lambda **_: {"url": "/", "message": "All is done."})
    running.run(job.pk)
    for _ in range(2):
        client.get(f"/jobs/{job.pk}/", headers={"HX-Request": "true"})
    assert client.get("/").text.count("All is done.") == 1


def test_a_cancelled_job_stops_at_its_next_step_and_can_be_resumed(start, signed_in, curator):
    steps, client = [], signed_in(curator)

    def long(progress, **_):
        steps.append("first")
        if len(steps) == 1:
            client.post(f"/jobs/{job.pk}/cancel/")
        progress.stage("Second")
        steps.append("second")

    job = start(long, by=curator)
    assert (running.run(job.pk).state, steps) == ("cancelled", ["first"])
    client.post(f"/jobs/{job.pk}/retry/")
    assert (running.run(job.pk).state, steps[-1]) == ("done", "second")


def test_a_job_that_keeps_killing_its_worker_is_given_up(start):
    job = start(lambda **_: None)
    Job.objects.update(state="running", attempts=running.MOST_ATTEMPTS)
    assert "stopped 5 times" in running.run(job.pk).error


def test_whoever_causes_a_follow_up_waits_for_it(start):
    with running.with_follow_ups(SILENT):
        start(lambda **_: None, follow_up=True)
        assert Job.objects.get().state == "queued"
    assert Job.objects.get().state == "done"


def test_a_reviewer_cannot_see_anothers_job(start, signed_in, reviewer, curator):
    job = start(lambda **_: None, by=curator)
    assert signed_in(reviewer).get(f"/jobs/{job.pk}/").status_code == 404


def test_a_lock_has_one_holder(transactional_db):
    answers = []

    def attempt():
        with held("name", wait=False) as got:
            answers.append(got)
        connection.close()

    def elsewhere():
        thread = threading.Thread(target=attempt)
        thread.start()
        thread.join()

    with held("name"), held("name"):
        elsewhere()
    elsewhere()
    assert answers == [False, True]


def test_a_full_disk_fails_a_job_in_plain_words_but_only_delays_a_follow_up(start):
    room, warnings = [], []

    def writes(**_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")

    assert running.run(start(writes).pk).error == DISK_FULL
    follow_up, listener = start(writes, follow_up=True), Progress()
    listener.warn = warnings.append
    for _ in range(running.MOST_ATTEMPTS + 1):
        running.finish_left_over(listener)
    assert set(warnings) == {f"Figures may lag behind the last change. {DISK_FULL}"}
    room.append(True)
    running.finish_left_over(SILENT)
    assert Job.objects.get(pk=follow_up.pk).state == "done"


@postgres_pass
@pytest.mark.django_db(transaction=True)
def test_a_job_goes_on_after_postgresql_drops_its_connection(start, caplog):
    calls = []

    def cut_off(**_):
        calls.append(1)
        if len(calls) == 1:
            with transaction.atomic():
                connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")

    job = start(cut_off)
    running.run_in_worker(job.pk)
    assert "will be swept up" in caplog.text
    connection.close()
    assert (running.run(job.pk, wait=True).state, calls) == ("done", [1, 1])


def test_a_file_that_is_no_database_is_called_damaged(tmp_path):
    (tmp_path / "file").write_text("Not a database, but long enough for a header." * 9)
    with (
        closing(sqlite3.connect(tmp_path / "file")) as file,
        pytest.raises(sqlite3.Error) as caught,
    ):
        file.execute("SELECT * FROM sqlite_master")
    assert "Restore a backup" in explain(caught.value)
