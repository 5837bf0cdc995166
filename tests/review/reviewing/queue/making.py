"""Queues for tests."""

import uuid

from review.ledger.deciding.recording import Entry
from review.ledger.verdicts.blind import hold_blind
from review.reviewing.queue import actions
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import next_case
from review.reviewing.teams.policy import set_policy
from tests.making import make_run, row, run_jobs


def wrong_run(count, guess="Miss Bronte", **options):
    """Every answer is flagged. Runs with the same guess are twins."""
    rows = [row(f"t{i}", guess, category="even" if i % 2 == 0 else "odd") for i in range(count)]
    return make_run(rows, similarity="lexical", **options)


def make_blind(*results):
    hold_blind(dataset_pk=results[0].run.dataset_id, results=results, holder="test")


def result(run, task_id):
    return run.results.get(task__task_id=task_id)


def ask_for(run, reviews, share=1.0):
    set_policy(run=run, reviews=reviews, share=share, by=None)
    run_jobs()


def take(by, holding=(), **scope):
    return next_case(by=by, scope=Scope(**scope), holding=holding)


def work_through(by, decision="correct", **scope):
    """Decide all that the queue gives, and list it."""
    cases = []
    while case := take(by, **scope):
        assert case not in cases
        cases.append(case)
        actions.submit(entry=Entry(case.pk, decision), by=by, resolve=scope.get("resolving", False))
    return cases


def ids(cases):
    return [case.task.task_id for case in cases]


def send(client, action, query="", **values):
    return client.post(f"/review/{action}/?{query}", values, headers={"HX-Request": "true"})


def ruling(result_pk, decision="correct", **values):
    return {"result": result_pk, "decision": decision, "token": uuid.uuid4().hex, **values}
