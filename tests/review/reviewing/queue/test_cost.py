import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.http_reviewer import Case, HttpReviewer
from benchmarks.reviewers import handed_out_twice, measure
from review.reviewing.queue.assignments import assign
from review.reviewing.queue.offers import Offers
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import _best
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
        cases = _best.build(reviewer.pk, None, hand, timezone.now(), of=offers.shared, stage=stage)
        plan = cases.explain()
        assert "queue_in_order" in plan or "queue_of_a_run" in plan
        assert "TEMP B-TREE" not in plan
        assert "Sort" not in plan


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
