import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail.models import TrailEntry
from datasets.access.granting import set_restricted
from review.reporting.notices.listeners import look_round
from review.reporting.notices.models import Destination, Notice
from review.reviewing.queue.assignments import assign
from tests.llm_server import Action, LlmServer
from tests.making import command, decide, make_run, row, run_jobs
from tests.review.reviewing.audits.making import audit_of

pytestmark = pytest.mark.django_db

SECRET = "s3cret-path-of-the-hook"


@pytest.fixture
def hook(monkeypatch, db):
    """A webhook on loopback. `got` has each notice that it took."""
    monkeypatch.setattr("review.reporting.notices.sending.PAUSE", 0)
    with LlmServer() as server:
        server.got, server.statuses = [], []

        def take(request):
            status = server.statuses.pop(0) if server.statuses else 200
            server.got += [request.body] * (status == 200)
            return Action(status, {})

        server.complete = take
        monkeypatch.setenv("CAPBENCH_NOTIFY_HOOK", f"{server.url.replace('http', 'json')}/{SECRET}")
        command("notices", "--add", "hook", "CAPBENCH_NOTIFY_HOOK")
        yield server


@pytest.fixture
def run(db):
    rows = [row(f"t{n}", f"A private answer {n}") for n in range(3)]
    return make_run(rows, name="march", similarity="lexical")


@pytest.mark.django_db(transaction=True)
def test_each_event_is_told_with_a_link_and_no_answer(hook, run, reviewer, curator):
    assign(run=run, people=[reviewer], by=curator)
    run_jobs()
    for task_id in audit_of(run, size=3):
        decide(reviewer, run, task_id, "incorrect", note="A private note")
    run_jobs()
    decide(curator, run, "t0", "correct")
    look_round()
    look_round()
    run_jobs()
    with pytest.raises(CommandError):
        command("summary", "march", "--fail-under", 0.9, "--figure", "pass_rate")
    arguments = {"run_pk": 10**6, "limit": None}
    running.run(running.start("ask_model", title="Running april", by=curator, **arguments).pk)
    run_jobs()
    assert [notice["title"] for notice in hook.got] == [
        "Cases of march are assigned",
        "The audit of march is finished",
        "A dispute waits in quiz",
        "The gate failed for march",
        "A job failed",
    ]
    assert "0.0% correct" in hook.got[1]["message"]
    assert all("\nhttp://127.0.0.1" in notice["message"] for notice in hook.got)
    assert "private" not in json.dumps(hook.got)
    command("erase", "--dataset", "quiz", "--yes")
    assert [notice.title for notice in Notice.objects.all()] == ["A job failed"]


def test_a_destination_is_told_only_what_it_asked_for(hook, run, reviewer):
    command("notices", "--add", "hook", "CAPBENCH_NOTIFY_HOOK", "--on", "gate")
    assign(run=run, people=[reviewer], by=None)
    assert not Notice.objects.exists()


def test_a_notice_about_a_restricted_dataset_holds_only_its_kind_and_link(hook, run, reviewer):
    assign(run=run, people=[reviewer], by=None)
    set_restricted(dataset=run.dataset, restricted=True, by=None)
    run_jobs()
    assert hook.got[0]["title"] == "Work is assigned"
    assert hook.got[0]["message"].startswith("http")


def test_a_notice_is_retried_and_shown_when_it_fails(hook, administrator, signed_in, caplog):
    hook.statuses = [500]
    assert command("notices", "--test", "hook")["destinations"][0]["sent"] == 1
    hook.statuses = [503] * 3
    with pytest.raises(CommandError):
        command("notices", "--test", "hook")
    page = signed_in(administrator).get("/notices/").text
    assert "1 notice could not be sent" in page
    assert "HTTP 503" in page
    stored = [*Job.objects.values(), *Notice.objects.values(), *TrailEntry.objects.values()]
    assert SECRET not in f"{page} {stored} {caplog.text}"
    Notice.objects.exclude(error="").update(retry_at=timezone.now() - timedelta(seconds=1))
    look_round()
    run_jobs()
    assert (len(hook.got), Notice.objects.exclude(error="").count()) == (2, 0)


def test_an_address_pasted_for_its_variable_is_neither_kept_nor_shown(administrator, signed_in):
    form = {"name": "a", "variable": f"slack://{SECRET}", "events": "job"}
    page = signed_in(administrator).post("/destinations/add/", form).text
    assert ("not the address" in page, SECRET in page) == (True, False)
    assert not Destination.objects.exists()
