import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.http_reviewer import Case, HttpReviewer
from benchmarks.reviewers import handed_out_twice, measure
from evaluation.runs.models import Run
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue import scope as scoping
from review.reviewing.queue.assignments import assign
from review.reviewing.queue.offers import Offers
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import _best
from tests.homes import sqlite_pass
from tests.review.reviewing.queue.making import (
    make_blind,
    result,
    ruling,
    send,
    take,
    work_through,
    wrong_run,
)


def test_decide_and_next_costs_a_fixed_number_of_queries(reviewer, signed_in):
    client = signed_in(reviewer)

    def queries(run):
        sent = ruling(take(reviewer, run=run.pk).pk, "incorrect", want=1)
        with CaptureQueriesContext(connection) as made:
            assert "data-result" in send(client, "decide", f"run={run.pk}", **sent).text
        return len(made)

    first = wrong_run(4)
    queries(first)  # the trail's head and the session exist from here on
    few = queries(first)
    work_through(reviewer)
    runs = [wrong_run(60, f"Mr Number {n}", dataset="larger") for n in range(4)]
    assign(run=runs[0], people=[reviewer], by=None)
    assert [queries(run) for run in runs[:2] * 2] == [few] * 4


@pytest.mark.parametrize("one_run", [False, True])
def test_an_index_gives_the_queue_its_order(reviewer, one_run):
    run = wrong_run(3)
    assign(run=run, people=[reviewer], by=None)
    make_blind(result(run, "t1"))
    if connection.vendor == "postgresql":  # on three rows it would rightly sort
        connection.cursor().execute("SET LOCAL enable_sort = off")
    offers = Offers.to(reviewer, Scope(run=run.pk if one_run else None))
    for stage in offers.stages():
        hand = [take(reviewer).pk]
        asked = (reviewer.pk, None, None, hand, timezone.now())
        cases = _best.build(*asked, of=offers.shared, stage=stage)
        plan = cases.explain()
        assert "queue_in_order" in plan or "queue_of_a_run" in plan
        assert "TEMP B-TREE" not in plan
        assert "Sort" not in plan


def crowd_of(size):
    """A run that is not shown yet, whose cases all come first."""
    run = wrong_run(size, dataset=f"crowd-{size}")
    run.verdict_set.update(rank=0)
    Run.objects.filter(pk=run.pk).update(scoring=None)


def test_a_crowded_queue_gives_the_same_cases_and_counts(reviewer, monkeypatch):
    runs = [wrong_run(3), wrong_run(2), wrong_run(3, "Jane Eyre"), wrong_run(2, dataset="other")]
    crowd_of(5)

    def seen(**scope):
        hand = []
        while case := take(reviewer, hand, **scope):
            hand.append(case.pk)
        return hand, progress_of(Scope(**scope)).waiting

    scopes = [{}, {"dataset": runs[0].dataset_id}, {"filters": Filters(category="odd")}]
    monkeypatch.setattr(scoping, "RARE", 0)
    usual = [seen(**scope) for scope in scopes]
    monkeypatch.setattr(scoping, "A_QUERY", 0)
    monkeypatch.setattr(scoping, "A_LOOK_UP", 0)
    assert sorted(Scope().crowded_runs()) == [run.pk for run in runs]
    assert [seen(**scope) for scope in scopes] == usual
    assert [waiting for _, waiting in usual] == [8, 6, 3]


@sqlite_pass
def test_the_next_case_costs_the_same_however_many_wait_in_a_hidden_run(reviewer, monkeypatch):
    monkeypatch.setattr(scoping, "A_QUERY", 1)
    wrong_run(2), wrong_run(2)

    def steps(size):
        crowd_of(size)
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        assert take(reviewer).run.dataset.name == "quiz"
        assert progress_of(Scope()).waiting == 2
        connection.connection.set_progress_handler(None, 0)
        return len(taken)

    assert steps(50) * 1.3 > steps(500)


def test_reviewers_at_once_through_the_real_server_share_no_case_and_lose_none(home):
    figures = measure(home, reviewers=6, seconds=3, tasks=200, alone=2)
    assert figures["decisions"] > 0
    faults = [figures[name] for name in ("handed_out_twice", "lost", "stored_twice", "errors")]
    assert faults == [0, 0, 0, []]


def test_the_benchmark_notices_one_answer_handed_to_two_people():
    one, other = HttpReviewer("http://localhost"), HttpReviewer("http://localhost")
    one.given = [Case(1, "3", 1), Case(2, "4", 1), Case(3, "5", 1)]
    other.given = [Case(11, "3", 1), Case(12, "4", 1), Case(3, "5", 1)]
    assert handed_out_twice([one, other]) == 2
