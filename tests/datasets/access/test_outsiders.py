"""Every route, with real ids, as someone from whom a dataset is hidden."""

import re

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from capbench_site.jobs import running
from datasets.access.scoping import path_to_dataset, scoped_models
from tests.capbench_site.test_routes import ABSENT, API, PAGES, SAMPLES, routes
from tests.homes import sqlite_pass
from tests.llm_server import llm  # noqa: F401
from tests.making import command, decide, make_run, person, row, run_jobs
from tests.review.reviewing.audits.making import audit_of

SECRET = "zanzibar"
# The model whose key a route takes, by the word before it. A new word must be added by hand.
ROWS = {
    "datasets": "Dataset",
    "tasks": "Task",
    "discard": "Change",
    "runs": "Run",
    "ask": "Run",
    "compare": "Run",
    "results": "Result",
    "audits": "Audit",
    "decisions": "Decision",
    "proposals": "Proposal",
    "inbox": "Proposal",
    "assignments": "Assignment",
    "reports": "PreparedReport",
    "sign-offs": "SignOff",
    "jobs": "Job",
    "matchups": "Matchup",
}
OF_THE_SERVER = {
    "join",
    "people",
    "groups",
    "tokens",
    "endpoints",
    "judges",
    "candidates",
    "uploads",
    "notices",
    "destinations",
}
_PLACE = re.compile(r"([\w-]+)/<int:(?!number)\w+>")


def hidden_dataset(insider, signed_in):
    """With one of everything. Returns the key of the last row of each kind."""
    fields = {"reference": SECRET, "category": SECRET, "metadata": {"customer": SECRET}}
    rows = [
        row(f"{SECRET}{n}", f"Not {SECRET} but {n}", question=f"Is {SECRET} {n}?", **fields)
        for n in range(6)
    ]
    common = {"dataset": f"{SECRET}-set", "model": SECRET, "similarity": "lexical"}
    first, run = (make_run(rows, name=f"{SECRET}-{n}", **common) for n in (1, 2))
    command("access", run.dataset.name, "--restrict", "--person", insider.username, "administrator")
    decide(insider, run, f"{SECRET}0", "bad_task", note=SECRET)
    audit_of(run, size=3)
    command("matchup", first.name, run.name, "--size", 2)
    command("sign_off", first.name, "--note", SECRET)
    command("flag", run.dataset.name, "ambiguous", f"{SECRET}1", "--reason", SECRET)
    client = signed_in(insider)
    client.post(reverse("run-assign", args=[run.pk]), {"people": [insider.pk]})
    client.post(f"/runs/{run.pk}/report/download/")
    running.start("prepare_report", title=SECRET, by=insider, run_pk=run.pk)
    run_jobs()
    models = {model.__name__: model for model in apps.get_models()}
    return {word: models[name]._base_manager.latest("pk").pk for word, name in ROWS.items()}


def address(pattern, keys):
    pattern = _PLACE.sub(lambda found: f"{found[1]}/{keys.get(found[1], ABSENT)}", pattern)
    return re.sub(r"<\w+:(\w+)>", lambda found: SAMPLES.get(found[1], ABSENT), pattern)


def test_the_table_knows_what_every_route_is_about():
    words = {word for _, pattern in routes() for word in _PLACE.findall(pattern)}
    assert words == {*ROWS, *OF_THE_SERVER}


@sqlite_pass
@pytest.mark.usefixtures("db", "llm")
@pytest.mark.parametrize("role", ["guest", "curator"])
def test_no_route_tells_an_outsider_of_a_hidden_dataset(role, signed_in):
    make_run([row("t1", "Dickens")], dataset="common", similarity="lexical")
    keys = hidden_dataset(person("reviewer", "insider"), signed_in)
    browser = signed_in(person(role))
    script = Client(headers={"Authorization": f"Bearer {command('token', role)['token']}"})
    before, told = rows_of(keys["datasets"]), []

    def ask(method, name, path, named):
        client = script if (method, name) in API else browser
        sent = {"result": named["results"], "decision": "correct", "run": named["runs"]}
        if method == "GET":
            reply = client.get(path, {} if client is script else {"run": named["runs"]})
        else:
            json = {"content_type": "application/json"} if client is script else {}
            reply = getattr(client, method.lower())(path, sent, **json)
        text = b"".join(reply.streaming_content) if reply.streaming else reply.content
        if SECRET.encode() in text.lower():
            told.append(f"{method} {path} names it")
        return reply.status_code

    absent = dict.fromkeys(keys, ABSENT)
    for name, pattern in routes():
        methods = [method for method, known in API if known == name] or ["GET", "POST"]
        for method in methods if PAGES.get(name) != "anyone" else ():
            real = ask(method, name, address(pattern, keys), keys)
            if real != ask(method, name, address(pattern, absent), absent):
                told.append(f"{method} {pattern} answers {real} only for a real id")
    if role == "curator":
        for path in ("/", "/datasets/", "/inbox/", "/trail/", "/jobs/", "/compare/", "/review/"):
            assert SECRET not in browser.get(path, follow=True).text, path
        assert f"run:{keys['runs']}" not in browser.get("/trail/").text
    assert told == []
    assert rows_of(keys["datasets"]) == before


def rows_of(dataset_pk):
    return {
        name: list(model._base_manager.filter(**{path_to_dataset(model): dataset_pk}).values())
        for name, model in scoped_models().items()
    }
