from datetime import timedelta

import pytest
from django.utils import timezone

from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.ledger.deciding.recording import Entry
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue import actions, leases, scope
from review.reviewing.queue.models import Lease
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import next_case
from tests.making import change, decide, make_run, person, row, verdict
from tests.review.reviewing.queue.making import ask_for, ids, take, work_through, wrong_run

MIXED = ["Miss Bronte", "Jane Austen", "Jane Eyre", "I cannot answer that.", "Austin", "J. Austen"]


@pytest.fixture
def other(db):
    return person("reviewer", "other")


@pytest.fixture
def mixed(db):
    return make_run([row(f"t{i}", text) for i, text in enumerate(MIXED)], similarity="lexical")


def expire_leases():
    Lease.objects.update(until=timezone.now() - timedelta(seconds=1))


def test_flagged_results_come_by_priority_and_no_others(reviewer, mixed):
    flagged = Verdict.objects.exclude(flags="").count()
    priorities = [case.priority for case in work_through(reviewer)]
    assert priorities == sorted(priorities, reverse=True)
    assert 1 < len(set(priorities)) <= len(priorities) == flagged < len(MIXED)


def test_the_queue_expects_the_sum_of_the_priorities_left_to_be_wrong(reviewer, mixed):
    before = progress_of(Scope())
    waiting = Verdict.objects.filter(queue="open")
    assert before.expected_wrong == pytest.approx(sum(case.priority for case in waiting))
    first = take(reviewer)
    actions.submit(entry=Entry(first.pk, "correct"), by=reviewer)
    after = progress_of(Scope())
    assert after.expected_wrong == pytest.approx(before.expected_wrong - first.priority)
    assert (after.left, after.decided) == (before.left - 1, 1)


@pytest.mark.parametrize("rare", [0, 2000])
def test_filters_narrow_the_queue(reviewer, mixed, monkeypatch, rare):
    monkeypatch.setattr(scope, "RARE", rare)
    run, apart = wrong_run(4, dataset="b"), wrong_run(1, dataset="c")
    assert ids(work_through(reviewer, filters=Filters(flag="refusal"))) == ["t3"]
    assert ids(work_through(reviewer, run=run.pk, filters=Filters(category="odd"))) == ["t1", "t3"]
    assert [case.run for case in work_through(reviewer, dataset=apart.dataset_id)] == [apart]


def test_a_run_that_is_not_ready_is_not_served(reviewer):
    Run.objects.filter(pk=wrong_run(1).pk).update(scoring=None)
    assert take(reviewer) is None


def test_asking_again_gives_the_same_case_unless_it_is_in_hand(reviewer):
    wrong_run(2)
    first = take(reviewer)
    assert take(reviewer) == first
    assert take(reviewer, holding=[first.pk]) not in (first, None)


def test_two_people_never_hold_the_same_answer_even_in_different_runs(reviewer, other):
    one, two = wrong_run(1), wrong_run(1)
    held = take(reviewer, run=one.pk)
    assert take(other, run=two.pk) is None
    assert take(reviewer, holding=[held.pk]) is None


def test_a_closed_laptop_loses_no_case_and_its_late_decision_counts(reviewer, other):
    run = wrong_run(1)
    case = take(reviewer)
    expire_leases()
    assert take(other) == case
    actions.submit(entry=Entry(case.pk, "correct"), by=reviewer)
    assert verdict(run, "t0").value == "correct"
    assert leases.still_held([case.pk], by=other, queue="open") == []


def test_a_running_lease_is_renewed_but_not_an_expired_one(reviewer, other):
    wrong_run(1)
    take(reviewer)
    Lease.objects.update(until=timezone.now() + timedelta(seconds=30))
    leases.renew(by=reviewer)
    assert Lease.objects.get().until > timezone.now() + timedelta(minutes=4)
    expire_leases()
    leases.renew(by=reviewer)
    assert take(other)


def test_an_old_tab_does_not_free_what_a_new_one_took(reviewer, other):
    wrong_run(1)
    next_case(by=reviewer, scope=Scope(), screen="old")
    next_case(by=reviewer, scope=Scope(), screen="new")
    leases.release(by=reviewer, screen="old")
    assert take(other) is None
    leases.release(by=reviewer, screen="new")
    assert take(other)


def test_a_skipped_case_goes_to_others_and_can_be_brought_back(reviewer, other):
    wrong_run(1)
    case = take(reviewer)
    actions.skip(result_pk=case.pk, by=reviewer)
    assert take(reviewer) is None
    assert take(other) == case
    leases.release(by=other)
    actions.bring_back_skipped(by=reviewer)
    assert take(reviewer) == case


def test_an_undone_case_returns_to_the_one_who_undid_it(reviewer, other):
    run = wrong_run(1)
    token = decide(reviewer, run, "t0", "correct").token
    with pytest.raises(UserError):
        actions.take_back(token=token, by=other)
    assert actions.take_back(token=token, by=reviewer) == actions.take_back(
        token=token, by=reviewer
    )
    assert take(other) is None
    assert take(reviewer) == verdict(run, "t0")


@pytest.mark.parametrize("decision", ["correct", "unsure"])
def test_nobody_is_offered_the_twin_of_what_they_decided(reviewer, decision):
    wrong_run(2), wrong_run(2)
    assert ids(work_through(reviewer, decision)) == ["t0", "t1"]


def test_two_reviews_of_twins_count_together(reviewer, other):
    one, two = wrong_run(1), wrong_run(1)
    ask_for(one, 2), ask_for(two, 2)
    assert len(work_through(reviewer, run=one.pk) + work_through(reviewer, run=two.pk)) == 1
    assert len(work_through(other, run=two.pk)) == 1
    assert [verdict(run, "t0").source for run in (one, two)] == ["human", "human"]


def test_twins_that_were_begun_apart_can_still_be_finished(reviewer, other):
    one, two = wrong_run(1), wrong_run(1)
    ask_for(one, 2), ask_for(two, 2)
    decide(reviewer, one, "t0", "correct"), decide(other, two, "t0", "correct")
    work_through(reviewer), work_through(other)
    assert progress_of(Scope()).left == 0


def test_a_case_returns_to_its_reviewer_only_when_their_decision_has_lapsed(reviewer):
    run = wrong_run(3)
    ask_for(run, 2)
    work_through(reviewer)
    change(run.dataset, "t0", "edit", category="novels")
    change(run.dataset, "t1", "correct_key", text="George Eliot")
    assert ids(work_through(reviewer)) == ["t1"]


def test_disputes_go_to_a_curator_whose_resolution_stands(reviewer, other, curator):
    run = wrong_run(2)
    ask_for(run, 2)
    work_through(reviewer, "correct")
    decide(other, run, "t0", "incorrect"), decide(other, run, "t1", "correct")
    with pytest.raises(UserError):
        take(reviewer, resolving=True)
    assert ids(work_through(curator, "incorrect", resolving=True)) == ["t0"]
    assert (verdict(run, "t0").value, verdict(run, "t0").source) == ("incorrect", "human")


def test_a_curator_who_confirms_a_bad_task_is_not_asked_again(reviewer, curator):
    decide(reviewer, wrong_run(1), "t0", "bad_task")
    assert len(work_through(curator, "bad_task", resolving=True)) == 1


def test_the_count_is_of_cases_however_many_runs_share_them(reviewer, curator):
    one, _, _ = wrong_run(4), wrong_run(4), wrong_run(4, "Mr Dickens")
    assert (progress_of(Scope()).left, progress_of(Scope(run=one.pk)).left) == (8, 4)
    assert len(work_through(reviewer, "unsure")) == 8
    assert progress_of(Scope(), curator).escalated == 8
    assert len(work_through(curator, resolving=True)) == 8


def test_a_curators_own_unsure_comes_back_last_and_their_bad_task_is_not_counted(reviewer, curator):
    run = wrong_run(3)
    work_through(reviewer, "unsure")
    decide(curator, run, "t0", "unsure", resolve=True)
    decide(curator, run, "t1", "bad_task", resolve=True)
    assert progress_of(Scope(), curator).escalated == 2
    assert ids(work_through(curator, resolving=True)) == ["t2", "t0"]
    assert progress_of(Scope(resolving=True), curator).left == 0


def test_a_resolution_that_is_contradicted_returns_to_its_curator(reviewer, curator):
    decide(curator, wrong_run(1), "t0", "incorrect", resolve=True)
    decide(reviewer, wrong_run(1), "t0", "correct")
    assert ids(work_through(curator, "incorrect", resolving=True)) == ["t0"]
