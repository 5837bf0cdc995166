"""Policies, blind checks and trials."""

from functools import cache

import pytest
from django.core.management import CommandError

from benchmarks.judge_verification import ever_verified
from review.ledger.deciding.recording import Entry, record_decisions, undo
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import BlindCase, Verdict
from review.reviewing.judge import checks
from review.reviewing.judge.checks import check_of
from review.reviewing.judge.counts import judge_counts
from review.reviewing.judge.models import Judge, Judgement
from tests.making import change, command, decide, make_run, row, run_jobs, verdict
from tests.review.reviewing.judge.making import block, flagged_run, judge, ruling, wrong_rows

pytestmark = pytest.mark.django_db


def sources(run):
    return list(
        Verdict.objects.filter(run=run).order_by("position").values_list("source", flat=True)
    )


def sample_of(run):
    sampled = Judgement.objects.filter(run=run, sampled=True).order_by("pk")
    return [one.result.task.task_id for one in sampled]


def test_only_confident_rulings_stand_and_a_person_overrides_them(llm, reviewer):
    replies = [ruling(), ruling(confidence=0.6), ruling(confidence="high"), ruling("unsure", 1)]
    llm.answer = lambda request: replies[int(block(request)[-1])]
    run = flagged_run(4)
    judge(run)
    assert sources(run) == ["metric"] * 4
    judge(run, "--policy", "confident")
    assert sources(run) == ["judge", "metric", "metric", "metric"]
    assert command("summary", run.name)["adjudicated_rate"] == 0.25
    judge(run, "--least-confidence", 0.5)
    decide(reviewer, run, "t0", "incorrect")
    assert sources(run) == ["human", "judge", "metric", "metric"]
    judge(run, "--policy", "advice")
    assert sources(run) == ["human", "metric", "metric", "metric"]


def test_rescues_and_overturned_passes_are_counted_once_a_result(llm, reviewer):
    llm.answer = lambda r: ruling("incorrect" if block(r) == "Jane Austen" else "correct")
    run = make_run([*wrong_rows(3), row("passes", "Jane Austen")], similarity="lexical")
    judge(run, "--all")
    judge(run, "--all", model="second")
    assert judge_counts(run) == {"judged": 4, "rescued": 3, "overturned": 1, "failures": 0}
    decide(reviewer, run, "t0", "incorrect")
    decide(reviewer, run, "t1", "correct")
    llm.answer = "No idea."
    judge(run, model="third")
    assert judge_counts(run) == {"judged": 4, "rescued": 2, "overturned": 1, "failures": 1}


def test_about_the_set_share_of_rulings_goes_to_people_blind(llm, settings):
    settings.SECRET_KEY = "fixes the draw"
    llm.answer = ruling()
    run = flagged_run(30)
    judge(run, share=0.3)
    blind = Verdict.objects.filter(blind=True, queue="open")
    assert 3 <= blind.count() <= 16
    assert {one.task.task_id for one in blind} == set(sample_of(run))


def test_a_judge_gains_its_standing_by_blind_checks_and_can_lose_it(llm, reviewer):
    llm.answer = ruling()
    run = flagged_run(36)
    judge(run, "--policy", "verified", "--limit", 34, share=1)
    judge(run)
    sample = sample_of(run)
    entries = [Entry(verdict(run, one).pk, "correct") for one in sample[: checks.LEAST_CHECKS - 1]]
    record_decisions(run=run, entries=entries, kind="review", by=reviewer, actor=reviewer)
    run_jobs()
    assert "judge" not in sources(run)
    decide(reviewer, run, sample[29], "correct")
    run_jobs()
    assert sources(run).count("judge") == 6
    elsewhere = flagged_run(2, dataset="law")
    judge(elsewhere, "--policy", "verified")
    assert sources(elsewhere) == ["metric"] * 2
    decide(reviewer, run, sample[30], "incorrect")
    run_jobs()
    assert "judge" not in sources(run)


def test_only_the_finished_start_of_the_random_sample_is_evidence(llm, reviewer):
    llm.answer = ruling()
    run = flagged_run(6)
    judge(run, "--limit", 4, share=1)
    judge(run)
    judge(flagged_run(6), share=1)  # the same answers again add to the sample only those not in it
    first, skipped, *rest = sample_of(run)
    for task_id in (first, *rest):
        decide(reviewer, run, task_id, "correct")
    check = check_of(Judge.objects.get())
    assert (check.agreement.compared, check.held_back) == (1, 2)
    decide(reviewer, run, skipped, "incorrect")
    found = check_of(Judge.objects.get()).agreement
    assert (found.compared, found.rate, found.matrix["correct"]) == (4, 0.75, [3, 1])


def test_decisions_made_with_the_advice_in_view_are_no_evidence(llm, reviewer):
    llm.answer = ruling()
    run = flagged_run(1)
    judge(run)
    decide(reviewer, run, "t0", "correct")
    assert check_of(Judge.objects.get()).agreement.compared == 0


def test_a_trial_sets_two_judges_side_by_side_and_decides_nothing(llm, reviewer):
    run = flagged_run(9)
    truth = lambda n: "correct" if n % 2 else "incorrect"  # noqa: E731
    for n in range(8):
        decide(reviewer, run, f"t{n}", truth(n))
    llm.answer = lambda r: ruling(
        truth(int(block(r)[-1])) if r.body["model"] == "new" else "correct"
    )
    outcome = command("try_judge", "--model", "new", "--against-model", "old")
    new, old = outcome["judges"]
    assert (new["agreement"], new["kappa"], old["agreement"], old["kappa"]) == (1, 1, 0.5, 0)
    assert (outcome["results"], outcome["p_value"]) == (8, 0.125)
    assert command("try_judge", "--model", "new", "--against-model", "old")["judges"] == [new, old]
    assert len(llm.requests) == 16
    assert not Decision.objects.filter(kind="judge").exists()
    assert not BlindCase.objects.exists()
    assert judge_counts(run)["judged"] == 0


def test_a_trial_shows_the_references_that_the_person_saw(llm, reviewer):
    llm.answer = ruling()
    run = flagged_run(1)
    decide(reviewer, run, "t0", "correct")
    change(run.dataset, "t0", "accept_answer", text=verdict(run, "t0").result.response)
    command("try_judge", "--model", "new")
    assert block(llm.requests[0], "ACCEPTED ANSWERS") == "- Jane Austen"


def test_a_trial_needs_decisions(llm):
    flagged_run(1)
    with pytest.raises(CommandError, match="people have decided"):
        command("try_judge", "--model", "new")


def test_a_failure_no_longer_counts_once_people_have_decided_the_result(llm, reviewer):
    llm.answer = "No idea."
    run = flagged_run(2)
    judge(run)
    decide(reviewer, run, "t0", "incorrect")
    assert command("summary", run.name)["judge"]["failures"] == 1


def test_a_judge_at_the_bar_is_seldom_verified_however_often_it_is_looked_at():
    assert ever_verified(rule := cache(checks.verifies), 0.85, 150, 4000)[0] <= 0.05
    assert ever_verified(rule, 0.98, 150, 4000)[0] > 0.99


def test_only_the_first_blind_decision_is_a_check(llm, reviewer):
    llm.answer = ruling()
    run = flagged_run(1)
    judge(run, share=1)
    undo(decision=decide(reviewer, run, "t0", "incorrect"), by=reviewer)
    decide(reviewer, run, "t0", "correct")  # having seen what the judge said
    found = check_of(Judge.objects.get()).agreement
    assert (found.compared, found.agreed) == (1, 0)


def test_more_checks_are_offered_and_a_run_that_waits_for_them_gets_them(
    llm, reviewer, curator, signed_in
):
    llm.answer = ruling()
    run, client = flagged_run(31), signed_in(curator)
    assert judge(run)["checks"]["to_draw"] == 30
    assert judge(run, "--more-checks", 2)["checks"]["waiting"] == 2
    for task_id in sample_of(run):
        decide(reviewer, run, task_id, "correct")
    assert "Draw 28 more" in client.get(f"/runs/{run.pk}/judge/").text
    client.post(f"/runs/{run.pk}/judge/checks/", {"judge": Judge.objects.get().pk, "count": 5})
    found = judge(run, "--policy", "verified", share=0.1)["checks"]
    assert (found["compared"], found["waiting"], found["to_draw"]) == (2, 28, 0)
    assert Verdict.objects.filter(blind=True).count() == 28


@pytest.mark.django_db(transaction=True)
def test_checks_outlive_their_run_where_the_answers_do(llm, reviewer):
    llm.answer = ruling()
    erased = flagged_run(3)
    flagged_run(2)
    judge(erased, share=1)
    for task_id in sample_of(erased):
        decide(reviewer, erased, task_id, "correct")
    command("erase", "--run", erased.name, "--yes")
    assert check_of(Judge.objects.get()).agreement.compared == 2
