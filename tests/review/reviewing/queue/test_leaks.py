"""Every page and API route, present and future, is searched for what a reviewer must not see."""

import re
from itertools import product

from django.test import Client

from review.api.tokens import issue
from review.ledger.deciding.recording import Entry, record_decisions
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import BlindCase
from tests.capbench_site.test_routes import ABSENT, address, routes
from tests.homes import sqlite_pass
from tests.making import decide, make_run, person, row
from tests.review.reviewing.audits.making import audit_of
from tests.review.reviewing.queue.making import ask_for, result

# A blind answer belongs on the review screen alone: anywhere else it stands beside its run.
SECRETS = {"Blindanswer", "judgeshunch", "firstreview"}


def secret_runs():
    """t0 is in an audit of both runs. t1 has one of its two reviews."""
    answers = [("Jane Austen, Blindanswer", "Mr Dickens"), ("Blindanswer", "Mr Dickens")]
    runs = [make_run([row("t0", a), row("t1", b)], similarity="lexical") for a, b in answers]
    first = person("reviewer", "reviewer-1")
    decide(first, runs[0], "t1", "correct", note="firstreview")
    assert audit_of(*runs, size=1) == ["t0"]
    BlindCase.objects.filter(task__task_id="t1").delete()  # so that it reopens with its score
    ask_for(runs[0], 2)
    hunch = [Entry(result(runs[0], "t0").pk, "incorrect", note="judgeshunch")]
    record_decisions(run=runs[0], entries=hunch, kind="judge", by=None, judge="j", actor=None)
    return runs


def pages_for(user, runs, within=""):
    client = Client(HTTP_AUTHORIZATION=f"Bearer {issue(person=user, name='t', by=None)[1]}")
    client.force_login(user)
    results = list(runs[0].results.all())
    ids = {
        "runs": [runs[0].pk],
        "datasets": [runs[0].dataset_id],
        "results": [one.pk for one in results],
        "tasks": [one.task_id for one in results],
        "decisions": list(Decision.objects.values_list("pk", flat=True)),
        "audits": list(runs[0].audit_parts.values_list("audit", flat=True)),
    }
    both = f"?run={runs[0].pk}&run={runs[1].pk}"
    paths = {
        address(pattern.replace("<int:candidate>", str(runs[1].pk)), {kind: pk})
        + (both if pattern.startswith("/compare/") else "")
        for (_, pattern), (kind, pks) in product(routes(), ids.items())
        for pk in pks
    }
    paths.discard("/api/openapi.json")  # slow, and holds no data
    answers = {
        path: client.get(path) for path in sorted(paths) if ABSENT not in path and within in path
    }
    return {p: a.getvalue().decode(errors="replace") for p, a in answers.items()}


def secrets_in(pages):
    return {
        (p, found) for p, text in pages.items() for found in re.findall("|".join(SECRETS), text)
    }


@sqlite_pass
def test_no_route_gives_away_a_blind_case_or_a_first_review(reviewer, curator):
    runs = secret_runs()
    assert secrets_in(pages_for(reviewer, runs)) == set()
    assert {found for _, found in secrets_in(pages_for(curator, runs, "/results/"))} == SECRETS
