import uuid

import pytest
from django.core.management import CommandError

from capbench_site.trail.models import TrailEntry
from review.ledger.verdicts.models import Verdict
from review.reviewing.audits import serving
from review.reviewing.audits.drawing import Order, cost_of, draw_audit
from review.reviewing.audits.listing import audits_of
from review.reviewing.audits.models import Audit
from tests.making import change, command, make_run, row, verdict
from tests.review.reviewing.audits.making import audit_of, judge, quiz

pytestmark = pytest.mark.django_db


def served(run):
    waiting = Verdict.objects.filter(run=run, queue="open", blind=True).order_by("rank")
    return list(waiting.values_list("task__task_id", flat=True))


def test_the_command_prints_exactly_the_tasks_that_are_served_blind_and_in_that_order():
    run = quiz()
    drawn = command("audit", run.name, "--size", 25, "--seed", 3)["task_ids"]
    assert len(set(drawn)) == 25
    assert served(run) == drawn
    assert TrailEntry.objects.filter(action="audit.drawn", subject=f"run:{run.pk}").count() == 1


def test_a_seed_repeats_its_sample_and_another_does_not():
    run = quiz()
    assert audit_of(run, seed=1) == audit_of(run, seed=1) != audit_of(run, seed=2)


def test_decided_excluded_and_unscored_results_are_never_drawn(reviewer):
    rows = [row(f"t{n}", "Jane Austen") for n in range(6)] + [row("failed", None)]
    run = make_run(rows, similarity="lexical")
    judge(reviewer, run, ["t0"])
    change(run.dataset, "t1", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    assert sorted(audit_of(run, size=100)) == ["t2", "t3", "t4", "t5"]


def test_a_narrower_width_costs_more_and_a_dry_run_draws_nothing():
    run = quiz(150)
    wide, narrow = (command("audit", run.name, "--width", w, "--dry-run") for w in ("8%", 0.03))
    assert 0 < wide["size"] < narrow["size"] < 150
    assert narrow["expected_width"] <= 0.03
    assert not Audit.objects.exists()


def test_equal_answers_in_several_runs_cost_one_label_and_are_judged_once(reviewer):
    first, same, other = quiz(), quiz(), quiz(shift=1)
    assert cost_of(runs=[first, same], order=Order(size=20)).labels == 20
    assert cost_of(runs=[first, same, other], order=Order(size=20)).labels == 40
    judge(reviewer, first, audit_of(first, same, other))
    assert [audits_of(run)[0]["finished"] for run in (first, same, other)] == [True, True, False]


def test_the_hours_follow_the_teams_own_pace(reviewer):
    run = quiz()
    judge(reviewer, run, [f"t{n}" for n in range(20)], seconds=90)
    assert cost_of(runs=[run], order=Order(size=40)).hours == 1


def test_a_new_audit_takes_the_place_of_an_unfinished_one_in_the_queue():
    run = quiz()
    audit_of(run, seed=1)
    drawn = audit_of(run, seed=2)
    assert served(run) == drawn
    assert [audit["headline"] for audit in audits_of(run)] == [True, False]


def test_an_audit_too_large_for_one_write_is_still_served_in_order(monkeypatch):
    monkeypatch.setattr(serving, "_CASES_A_WRITE", 7)
    run = quiz()
    drawn = audit_of(run, size=30)
    assert served(run) == drawn


def test_a_repeated_request_draws_once():
    run, token = quiz(), uuid.uuid4()
    first, again = (draw_audit(runs=[run], order=Order(5), by=None, token=token)[0] for _ in "12")
    assert first.pk == again.pk


def test_a_known_decision_that_lapses_is_served_blind(reviewer):
    run = quiz()
    judge(reviewer, run, ["t0"])
    audit_of(run)
    change(run.dataset, "t0", "correct_key", text="Mary Shelley")
    assert (verdict(run, "t0").queue, verdict(run, "t0").blind) == ("open", True)


def test_a_bad_request_is_refused_with_its_reason():
    run = quiz(5)
    quiz(5, name="elsewhere", dataset="other")
    for arguments, reason in [
        ([], "either a size or a width"),
        (["--size", 5, "--width", 0.1], "either a size or a width"),
        (["--size", 0], "at least 1"),
        (["--width", 3], "0.03 asks for"),
        (["--width", "nan"], "no rate"),
        (["--size", 5, "--least-accuracy", 90], "from 0 to 1"),
        (["--size", 5, "--seed", 10**30], "18 digits"),
        (["elsewhere", "--size", 5], "runs of one dataset"),
    ]:
        with pytest.raises(CommandError, match=reason):
            command("audit", run.name, *arguments)
    assert not Audit.objects.exists()
