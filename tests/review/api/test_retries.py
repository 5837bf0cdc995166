from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core import serializers
from django.db import connection
from django.utils import timezone

from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from review.api.models import Reply
from review.custody.erasing.ordering import erase_run
from review.ledger.decisions.models import Decision
from tests.making import row, run_jobs
from tests.review.api.calling import Api, refusal
from tests.review.reviewing.queue.making import result, wrong_run


def ruling(**fields):
    return {"result": result(wrong_run(1), "t0").pk, "decision": "correct", **fields}


def test_a_retry_gets_the_first_reply_and_none_of_its_text_is_kept(api, reviewer):
    said = ruling(note="a private remark")
    first, again = (api.send("post", "decisions/", said, key="a private key") for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert ("Idempotent-Replayed" in first, again["Idempotent-Replayed"]) == (False, "true")
    assert Decision.objects.count() == 1
    assert "private" not in serializers.serialize("json", Reply.objects.all())
    changed = {**said, "decision": "incorrect"}
    assert refusal(api.send("post", "decisions/", changed, key="a private key"))[0] == 409
    theirs = Api(reviewer).send("post", "decisions/", said, key="a private key")
    assert theirs.json()["by"] == "reviewer"


def test_a_key_is_free_after_a_refusal_and_after_a_day(api):
    said = ruling()
    assert api.send("post", "decisions/", {**said, "critical": True}, key="k").status_code == 422
    assert api.send("post", "decisions/", said, key="k").status_code == 201
    Reply.objects.update(at=timezone.now() - timedelta(hours=25))
    api.send("post", "decisions/", said, key="k")
    assert Decision.objects.count() == 2


def test_a_retried_upload_gives_the_same_job_as_it_stands_now(api):
    sent = {"name": "one", "rows": [row("t0", "Emma")], "similarity": "lexical"}
    job = api.send("post", "runs/", sent, key="k").json()
    api.outcome(job)
    again = api.send("post", "runs/", sent, key="k").json()
    assert (again["id"], again["state"]) == (job["id"], "done")
    other = {**sent, "rows": [row("t0", "Persuasion")]}
    assert api.send("post", "runs/", other, key="k").status_code == 409
    assert Job.objects.filter(kind="api_run").count() == 1
    assert not StoredFile.objects.exists()


def test_retries_that_arrive_together_act_once(transactional_db, reviewer):
    said, callers, start = ruling(), [Api(reviewer) for _ in range(4)], Barrier(4)

    def send(api):
        start.wait()
        try:
            return api.send("post", "decisions/", said, key="k").json()["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(send, callers)) == [Decision.objects.get().pk] * 4


def test_an_import_whose_worker_died_at_the_very_end_still_succeeds(api, monkeypatch):
    def discard_and_die(file, discard=store.discard):
        discard(file)
        raise SystemExit

    job = api.post("datasets/", name="quiz", rows=[row("t0", None)])
    monkeypatch.setattr(store, "discard", discard_and_die)
    with pytest.raises(SystemExit):
        api.ended(job)
    resumed = api.ended(job)
    assert (resumed["state"], resumed["outcome"]["version"]) == ("done", 1)


def test_a_retry_brings_back_nothing_of_an_erased_run(transactional_db, api, administrator):
    sent = {"name": "one", "rows": [row("t0", "Emma")], "similarity": "lexical"}
    run = Run.objects.get(pk=api.outcome(api.send("post", "runs/", sent, key="run").json())["run"])
    said = {"result": result(run, "t0").pk, "decision": "correct", "note": "a private remark"}
    assert api.send("post", "decisions/", said, key="decision").status_code == 201
    erase_run(run=run, by=administrator)
    run_jobs()
    assert refusal(api.send("post", "decisions/", said, key="decision"))[0] == 404
    assert "Emma" not in api.send("post", "runs/", sent, key="run").text
    run_jobs()
    assert api.all("runs/") == []
