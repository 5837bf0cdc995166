import threading

import pytest
from django.db import connection

from capbench_site.errors import UserError
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import KINDS, Kind
from capbench_site.locks import held
from capbench_site.progress import SILENT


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
