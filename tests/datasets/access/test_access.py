import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import QuerySet
from django.forms import BaseForm
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from capbench_site.accounts.models import Group
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.access.scoping import path_to_dataset
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.api.models import Token
from tests.making import command, make_run, row, run_jobs
from tests.review.reviewing.audits.making import audit_of


def run_in(dataset):
    rows = [row(f"t{n}", "Dickens, or else Austen") for n in range(4)]
    return make_run(rows, name=f"{dataset}-run", dataset=dataset, similarity="lexical")


def script_of(name, *options):
    secret = command("token", name, *options)["token"]
    return Client(headers={"Authorization": f"Bearer {secret}"})


def names(script, kind):
    return [one["name"] for one in script.get(f"/api/v1/{kind}/").json()["results"]]


def upload(script, **fields):
    sent = {"name": "new", "rows": [row("t0", "Austen")], **fields}
    job = script.post("/api/v1/runs/", sent, content_type="application/json").json()
    return running.run(job["id"], wait=True)


@pytest.fixture
def runs(db, monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    made = run_in("common"), run_in("payroll")
    command("access", "payroll", "--restrict")
    return made


def test_a_role_in_a_dataset_holds_there_and_nowhere_else(runs, viewer, curator, signed_in):
    common, payroll = runs
    command("group", "finance", "--add", "viewer", "curator")
    command(
        "access", "payroll", "--group", "finance", "viewer", "--person", "viewer", "administrator"
    )
    raised, lowered = signed_in(viewer), signed_in(curator)

    def status(client, path):
        return client.get(path).status_code

    assert status(raised, f"/runs/{payroll.pk}/export.csv") != 403
    assert status(raised, f"/datasets/{payroll.dataset_id}/access/") == 200
    assert status(raised, f"/datasets/{common.dataset_id}/draft/") == 403
    assert status(raised, "/people/") == status(raised, "/endpoints/") == 403
    assert "/people/" not in raised.get(payroll.get_absolute_url()).text
    assert status(lowered, payroll.get_absolute_url()) == 200
    assert status(lowered, f"/datasets/{payroll.dataset_id}/draft/") == 403
    assert status(lowered, f"/datasets/{common.dataset_id}/draft/") == 200
    for name, run in (("viewer", payroll), ("curator", common)):
        for _ in range(3):
            case = script_of(name).post("/api/v1/queue/next/", {}, "application/json").json()
            assert run.results.filter(pk=case["case"]["result"]).exists()

    command("access", "payroll", "--open")
    assert status(raised, f"/datasets/{payroll.dataset_id}/access/") == 403
    assert status(lowered, f"/datasets/{payroll.dataset_id}/draft/") == 200


def test_a_curator_elsewhere_does_not_see_a_blind_case_here(runs, curator):
    common, payroll = runs
    command("access", "payroll", "--person", "curator", "reviewer")
    audit_of(common, size=4), audit_of(payroll, size=4)
    script = script_of("curator")
    seen = [len(script.get(f"/api/v1/runs/{run.pk}/results/").json()["results"]) for run in runs]
    assert seen == [4, 0]


def test_a_job_sees_what_its_starter_did(runs, curator, viewer):
    script = script_of("curator")
    assert "cannot be used" in upload(script, dataset="payroll").error
    assert "cannot be used" in upload(script, name="payroll-run").error
    same_tasks = [row(f"t{n}", "Austen") for n in range(4)]
    assert upload(script, rows=same_tasks).outcome["dataset"] == runs[0].dataset_id

    command("access", "payroll", "--person", "viewer", "curator")
    assert "whole server" in upload(script_of("viewer"), name="a", dataset="fresh").error
    assert upload(script_of("viewer"), name="b", dataset="payroll").state == Job.State.DONE
    assert set(Dataset.objects.values_list("name", flat=True)) == {"common", "payroll"}
    assert Run.ready.count() == 4


def test_an_administrator_restricts_a_dataset_on_its_page(runs, administrator, reviewer, signed_in):
    client, common = signed_in(administrator), runs[0]
    page = f"/datasets/{common.dataset_id}/access/"
    client.post("/groups/", {"name": "support", "members": [reviewer.pk]})
    assert "already a group" in client.post("/groups/", {"name": "Support"}).text
    group = Group.objects.get()
    client.post(f"{page}restrict/", {"restricted": "yes"})
    assert names(script_of("reviewer"), "runs") == []
    client.post(f"{page}grant/", {"to": f"group:{group.pk}", "role": "reviewer"})
    assert names(script_of("reviewer"), "runs") == ["common-run"]
    assert "support" in client.get(page).text
    client.post(f"/groups/{group.pk}/delete/")
    assert names(script_of("reviewer"), "runs") == []
    changed = script_of("administrator").patch(
        f"/api/v1{page}", {"people": {"reviewer": "viewer"}}, content_type="application/json"
    )
    assert changed.json() == command("access", "common")
    assert changed.json()["people"] == {"reviewer": "viewer"}
    with pytest.raises(CommandError, match="no role in a dataset"):
        command("access", "common", "--person", "reviewer", "owner")
    run_jobs()
    assert command("verify")["ok"]


def test_a_token_can_expire_only_read_and_be_limited_to_datasets(runs, administrator, signed_in):
    limited = script_of("administrator", "--dataset", "payroll")
    assert names(limited, "datasets") == ["payroll"]
    assert limited.get(f"/api/v1/runs/{runs[0].pk}/").status_code == 404
    assert limited.get("/api/v1/people/").status_code == 403
    assert "whole server" in upload(limited, dataset="fresh").error

    form = {"name": "Dashboards", "days": "7", "read_only": "on"}
    page = signed_in(administrator).post("/account/tokens/", form).text
    reading = Client(
        headers={"Authorization": f"Bearer {re.search(r'capbench_[0-9a-f]+', page)[0]}"}
    )
    assert names(reading, "datasets") == ["common", "payroll"]
    assert "only read" in reading.post("/api/v1/queue/next/").json()["error"]["message"]
    week = Token.objects.filter(name="Dashboards")
    assert week.get().expires_at - timezone.now() > timedelta(days=6)
    week.update(expires_at=timezone.now())
    assert reading.get("/api/v1/datasets/").status_code == 401
    assert "expired" in signed_in(administrator).get("/account/tokens/").text


def test_people_are_invited_and_changed_through_the_api(administrator):
    script, json = script_of("administrator"), {"content_type": "application/json"}
    invited = script.post("/api/v1/people/", {"name": "vendor-1", "role": "guest"}, **json).json()
    assert Client().get(invited["link"]).status_code == 200
    script.patch(f"/api/v1/people/{invited['person']['id']}/", {"active": False}, **json)
    listed = script.get("/api/v1/people/").json()["results"]
    assert [(one["role"], one["active"]) for one in listed][1:] == [("guest", False)]


def descendants(parent):
    return {one for child in parent.__subclasses__() for one in (child, *descendants(child))}


def test_no_query_is_built_before_it_is_known_who_asks():
    """One that a form's class holds would be scoped once, for everybody."""
    get_resolver().check()
    early = [
        f"{form.__name__}.{name}"
        for form in descendants(BaseForm)
        for name, field in vars(form).get("declared_fields", {}).items()
        if isinstance(rows := getattr(field, "queryset", None), QuerySet)
        and path_to_dataset(rows.model)
        and not rows.query.is_empty()
    ]
    assert early == [], " ".join(early)
