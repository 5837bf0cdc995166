import re

import pytest
from django.utils import timezone

from review.ledger.deciding.recording import Entry, record_decisions
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.selectors import Filters
from review.reviewing.cases.handles import handle_of, result_pk_of
from review.reviewing.queue import actions
from review.reviewing.queue.models import Skip
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from tests.making import choice_row, decide, make_run, person, row
from tests.review.reviewing.queue.making import (
    ids,
    make_blind,
    result,
    ruling,
    send,
    take,
    work_through,
    wrong_run,
)


def test_blind_cases_come_first_in_their_frozen_order(reviewer):
    run = wrong_run(4)
    make_blind(result(run, "t3"), result(run, "t1"))
    assert ids(work_through(reviewer)) == ["t3", "t1", "t0", "t2"]


def test_one_reviewer_gets_all_blind_answers_to_a_task_under_either_runs_filter(reviewer):
    one, two = wrong_run(2), wrong_run(2, "Mr Dickens")
    make_blind(*(result(run, task) for task in ("t1", "t0") for run in (one, two)))
    assert take(reviewer, run=two.pk).result == result(one, "t1")
    assert take(person("reviewer", "other")).result == result(one, "t0")
    assert ids(work_through(reviewer)) == ["t1", "t1"]


def test_a_skipped_blind_case_comes_back_before_any_flagged_one(reviewer):
    run = wrong_run(3)
    make_blind(result(run, "t2"), result(run, "t1"))
    actions.skip(result_pk=take(reviewer).pk, by=reviewer)
    assert ids(work_through(reviewer)) == ["t1", "t2", "t0"]


def test_a_skipped_blind_case_soon_heads_the_queue_again(reviewer):
    run = wrong_run(2)
    make_blind(result(run, "t1"), result(run, "t0"))
    actions.skip(result_pk=take(reviewer).pk, by=reviewer)
    assert (Skip.objects.get().until - timezone.now()).total_seconds() <= 120
    Skip.objects.update(until=timezone.now())
    assert ids(work_through(reviewer)) == ["t1", "t0"]


@pytest.mark.parametrize(
    "filters", [{"flag": "any"}, {"flag": "none"}, {"verdict": "incorrect"}, {"passed": "yes"}]
)
def test_a_filter_on_the_score_says_nothing_of_blind_cases(administrator, filters):
    run = make_run([row("t0", "Jane Austen"), row("t1", "Mr Dickens")], similarity="lexical")
    make_blind(*run.results.all())
    assert take(administrator, filters=Filters(**filters)) is None
    assert progress_of(Scope(filters=Filters(**filters))).left == 0
    assert progress_of(Scope()).expected_wrong == 0


def giveaways(text):
    signs = r"secret|<mark|Metric|priority|chosen|Judge\b|a hunch|[Pp]assed|Failed"
    return set(re.findall(signs, text))


@pytest.fixture
def judged(db):
    rows = [row("t0", "Jane Eyre"), choice_row("t1", "The answer is C.")]
    run = make_run(rows, "secret-run", model="secret-model", similarity="lexical")
    advice = [Entry(one.pk, "incorrect", note="a hunch") for one in run.results.all()]
    record_decisions(run=run, entries=advice, kind="judge", by=None, judge="j", actor=None)
    return run


def test_not_even_an_administrator_is_shown_what_could_sway_them(administrator, signed_in, judged):
    client, query = signed_in(administrator), f"run={judged.pk}"
    aided = giveaways(send(client, "load", query, want=3).text)
    assert aided >= {"secret", "<mark", "Metric", "chosen", "Judge", "a hunch"}
    make_blind(*judged.results.all())
    cases = send(client, "load", query, want=3).text
    assert cases.count("data-blind") == 2
    pk = result(judged, "t0").pk
    pages = [client.get(f"/review/?{query}"), send(client, "reopen", result=pk)]
    assert giveaways(cases + "".join(page.text for page in pages)) == set()
    assert "priority" not in client.get("/review/filters/").text


def test_a_curator_resolves_a_blind_case_blind(reviewer, curator, signed_in, judged):
    make_blind(result(judged, "t0"))
    decide(reviewer, judged, "t0", "unsure", note="which Jane?")
    text = send(signed_in(curator), "load", "queue=escalated", want=1).text
    assert "which Jane?" in text
    assert giveaways(text) == set()


def test_a_reviewer_cannot_pick_a_blind_case_but_reopens_their_own_blind(
    reviewer, signed_in, judged
):
    client, case = signed_in(reviewer), result(judged, "t0")
    make_blind(case)
    assert client.get(f"/review/results/{case.pk}/").status_code == 404
    assert send(client, "reopen", result=case.pk).status_code == 400
    decide(reviewer, judged, "t0", "correct")
    text = send(client, "reopen", result=case.pk).text + client.get("/review/history/").text
    assert text.count("Jane Eyre") == 2
    assert giveaways(text) == set()


def test_handles_tell_neither_the_run_nor_the_order():
    handles = [handle_of(pk) for pk in range(1, 401)]
    assert [result_pk_of(handle) for handle in handles] == list(range(1, 401))
    assert max(handles) < 2**53
    lower_half = set(sorted(handles)[:200])
    assert 60 < len(lower_half & set(handles[:200])) < 140


def test_a_blind_case_goes_by_its_handle_in_every_step(reviewer, signed_in):
    run, client = wrong_run(2), signed_in(reviewer)
    make_blind(result(run, "t0"), result(run, "t1"))
    one, two = (str(handle_of(result(run, task).pk)) for task in ("t0", "t1"))

    def given(action, **values):
        text = send(client, action, **values).text
        assert 'data-lost=""' in text
        return re.findall(r'question-(\d+)" data-result="(\d+)"', text)

    assert given("load", want=1) == [(one, one)]
    assert given("load", want=2, holding=one) == [(two, two)]
    assert given("skip", result=one) == []
    assert given("unskip", result=one, show="true") == [(one, one)]
    assert given("decide", **ruling(one)) == []
    assert Decision.objects.get().blind
    assert f'data-result="{one}"' in client.get("/review/history/").text
    assert given("reopen", result=one) == [(one, one)]
    statuses = [client.get(f"/results/{handle}/").status_code for handle in (one, two)]
    assert statuses == [200, 404]


def test_a_decision_made_after_seeing_the_result_is_not_blind(reviewer, curator, signed_in):
    run, mine, theirs = wrong_run(4), signed_in(reviewer), signed_in(curator)
    cases = [result(run, f"t{i}") for i in range(4)]
    make_blind(*cases)
    first = ruling(handle_of(cases[0].pk))
    send(mine, "decide", **first)
    mine.get(cases[0].get_absolute_url())
    send(mine, "undo", token=first["token"])
    send(mine, "decide", **ruling(handle_of(cases[0].pk), "incorrect"))
    send(mine, "decide", **ruling(cases[1].pk, saw_score="true"))
    theirs.get(cases[2].get_absolute_url())
    for case in cases[2:]:
        send(theirs, "decide", **ruling(handle_of(case.pk)))
    made = Decision.objects.exclude(decision="undone").order_by("pk")
    assert [decision.blind for decision in made] == [True, False, False, False, True]
