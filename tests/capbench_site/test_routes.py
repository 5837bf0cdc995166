"""Every route, as every role and as nobody, against the table in `roles`."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from review.api.tokens import issue
from tests.capbench_site import roles
from tests.homes import sqlite_pass
from tests.llm_server import llm  # noqa: F401
from tests.making import choice_row, decide, make_run, person, row

GUESTS = roles.GUESTS.split()
LADDER = ["anyone", "guest", "viewer", "reviewer", "curator", "administrator"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
PAGES = {name: role for role, names in roles.PAGES.items() for name in names.split()}
API = {tuple(one.split(":")): role for role, cell in roles.API.items() for one in cell.split()}
API_NAMES = {name for _, name in API}
NOWHERE = "api-nowhere"  # the API's 404
ABSENT = "999999"
SAMPLES = {"number": "1", "format": "csv", "name": "facts"}


def routes(patterns=None, prefix=""):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(one, "url_patterns"):
            yield from routes(one.url_patterns, prefix + str(one.pattern))
        else:
            yield one.name, f"/{prefix}{one.pattern}"


def address(pattern, known):
    """With the ids of real rows where `known` has them."""
    for kind, pk in known.items():
        pattern = pattern.replace(f"/{kind}/<int:pk>", f"/{kind}/{pk}")
    return re.sub(r"<\w+:(\w+)>", lambda found: SAMPLES.get(found[1], ABSENT), pattern)


def outcome(response):
    if response.status_code == 401 or "/sign-in/?next=" in response.get("Location", ""):
        return "asked to sign in"
    return {403: "forbidden", 500: "failed"}.get(response.status_code, "let in")


def expected(role, least, name):
    if LADDER.index(role) >= LADDER.index(least) or (role == "guest" and name in GUESTS):
        return "let in"
    return "asked to sign in" if role == "anyone" else "forbidden"


def test_the_table_knows_every_route_and_no_other():
    names = [name for name, _ in routes()]
    assert set(names) == {*PAGES, *API_NAMES, NOWHERE}
    assert len(names) == len(set(names))


@sqlite_pass
@pytest.mark.usefixtures("db", "llm")
@pytest.mark.parametrize("role", LADDER)
def test_each_route_lets_in_just_those_who_may_use_it(role):
    run = make_run([row("t1", "Dickens"), choice_row("t2", "B")], similarity="lexical")
    decide(person("reviewer", "reviewer-1"), run, "t1", "correct")
    result = run.results.first()
    real = {"runs": run.pk, "datasets": run.dataset_id, "results": result.pk}
    real["tasks"] = result.task_id
    browser, script = Client(raise_request_exception=False), Client(raise_request_exception=False)
    if role != "anyone":
        browser.force_login(user := person(role))
        script.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue(person=user, name='t', by=None)[1]}"

    wrong = []

    def ask(client, method, pattern, *wanted):
        # Only reading gets real ids, so that the walk changes nothing.
        response = client.generic(method, address(pattern, real if method == "GET" else {}))
        if outcome(response) not in wanted and response.status_code not in wanted:
            wrong.append(f"{method} {pattern}: {response.status_code}, not {wanted[0]}")

    for name, pattern in sorted(routes(), key=lambda route: route[0] == "sign-out"):
        if name in API_NAMES:
            for method in METHODS:
                if least := API.get((method, name)):
                    ask(script, method, pattern, expected(role, least, name))
                else:
                    ask(script, method, pattern, 405, 401)
            method = next(method for method, known in API if known == name)
            ask(browser, method, pattern, 401)  # a session is no token
        elif name == NOWHERE:
            ask(script, "GET", pattern, 404, 401)
        elif (role, name) == ("guest", "runs"):
            assert browser.get("/").url == "/review/"
        elif name in PAGES:
            for method in ("GET", "POST"):
                ask(browser, method, pattern, expected(role, PAGES[name], name))
    assert wrong == []
