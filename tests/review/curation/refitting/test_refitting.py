from collections import Counter

import numpy as np
import pytest
from django.core.management import CommandError

from evaluation.scoring.calibration import features, predict
from review.curation.refitting import holdout
from review.curation.refitting.anchors import Anchors, anchors_of
from review.curation.refitting.fitting import scorer_of
from review.curation.refitting.labels import Label, labels_of, masses_of, undecided_of
from review.curation.refitting.models import Refit
from review.ledger.deciding.recording import Entry, record_decisions
from review.reviewing.checking.status import scorer_status
from tests.making import change, command, decide, row, run_jobs, verdict, write_jsonl
from tests.review.curation.proposals.making import run_of
from tests.review.reviewing.audits.making import audit_of

pytestmark = pytest.mark.django_db
SURNAME, WHOLE = "Austen", "It was written by Jane Austen."


@pytest.fixture
def strict(reviewer):
    """A team that, unlike the shipped weights, does not accept a surname alone."""
    run = run_of(*(row(f"t{n}", (SURNAME, WHOLE)[n % 2]) for n in range(80)))
    entries = [
        Entry(result.pk, "correct" if result.response == WHOLE else "incorrect")
        for result in run.results.order_by("position")[:60]
    ]
    record_decisions(run=run, entries=entries, kind="review", by=reviewer, actor=None)
    return run


def test_a_refit_learns_a_teams_standard_and_changes_nothing_until_adopted(strict):
    report = command("refit", "quiz")
    assert (report["old"]["agreement"], report["new"]["agreement"]) == (0.5, 1)
    assert (report["finding"], report["decisions"], report["undecided"]) == ("better", 60, 20)
    assert verdict(strict, "t70").passed


def test_adoption_scores_old_and_later_runs_and_can_be_taken_back(strict):
    command("refit", "quiz", "--adopt")
    later, elsewhere = run_of(row("t70", "Austen.")), run_of(row("t70", SURNAME), dataset="other")
    assert [verdict(run, "t70").passed for run in (strict, later, elsewhere)] == [
        False,
        False,
        True,
    ]
    assert (strict.scorings.count(), verdict(strict, "t0").source) == (2, "human")
    command("refit", "quiz", "--shipped")
    assert [verdict(run, "t70").passed for run in (strict, later)] == [True, True]


def test_an_audit_that_is_drawn_keeps_its_strata(strict):
    audit_of(strict, size=10)
    part = strict.audit_parts.get()
    before = bytes(part.strata)
    command("refit", "quiz", "--adopt")
    part.refresh_from_db()
    assert bytes(part.strata) == before
    assert verdict(strict, "t70").passed is False


def test_only_rows_drawn_for_an_audit_stand_for_others(strict, reviewer):
    audit_of(strict, size=10)
    for blind in strict.verdict_set.filter(blind=True):
        decide(reviewer, strict, blind.task.task_id, "correct")
    labels = labels_of(strict.dataset)
    masses = masses_of(labels, undecided_of(strict.dataset))
    assert sum(label.random for label in labels) == 10
    assert sum(masses) == pytest.approx(80)
    assert {mass for label, mass in zip(labels, masses, strict=True) if not label.random} == {1}


def test_no_row_stands_for_more_than_fifty():
    label = Label(None, True, "q", (1, 4), random=True)
    assert masses_of([label], Counter({(1, 4): 10_000})) == [50]


def test_a_decision_is_fitted_against_the_references_that_its_reviewer_saw(reviewer):
    run = run_of(row("a", "A Lady"))
    decide(reviewer, run, "a", "correct")
    change(run.dataset, "a", "accept_answer", text="A Lady")
    assert "A Lady" not in labels_of(run.dataset)[0].case.references


def test_a_held_out_chance_does_not_depend_on_its_own_questions_labels(strict):
    labels = labels_of(strict.dataset)
    table, truth = features(x.case for x in labels), np.array([x.correct for x in labels])
    questions, mass = np.arange(60) // 2, np.ones(60)
    one, other = (
        holdout.held_out_chances(table, said, mass, questions, Anchors(table[:0]))
        for said in (truth, truth ^ (questions == 0))
    )
    assert (one[:2] == other[:2]).all()
    assert (one[2:4] != other[2:4]).all()


def test_results_that_nobody_looked_at_hold_the_fit_in_place(reviewer):
    run = run_of(*(row(f"t{n}", WHOLE if n < 40 else "It is by Mark Twain.") for n in range(80)))
    entries = [Entry(result.pk, "incorrect") for result in run.results.filter(response=WHOLE)]
    record_decisions(run=run, entries=entries, kind="review", by=reviewer, actor=None)
    labels = labels_of(run.dataset)
    anchors, table = (
        anchors_of(run.dataset, labels, scorer_of(run.dataset)),
        features(x.case for x in labels),
    )
    assert len(anchors.table) == 40
    shipped = predict(None, anchors.table)
    held, free = (
        abs(predict(one.fit(table, np.zeros(40), np.ones(40)), anchors.table) - shipped).max()
        for one in (anchors, Anchors(table[:0]))
    )
    assert held < free


def test_too_few_decisions_are_refused_with_the_count(reviewer):
    decide(reviewer, run_of(row("a", SURNAME)), "a", "correct")
    with pytest.raises(CommandError, match="has 1 questions, with 1 correct and 0 incorrect"):
        command("refit", "quiz")


def test_a_curator_refits_and_adopts_on_the_page(strict, signed_in, curator, reviewer):
    base, client = f"/datasets/{strict.dataset_id}", signed_in(curator)
    assert signed_in(reviewer).post(f"{base}/refit/").status_code == 403
    client.post(f"{base}/refit/")
    run_jobs()
    assert "predict people better" in client.get(f"{base}/flywheel/").text
    assert client.post(f"{base}/refit/adopt/", {"refit": "0"}).status_code == 400
    client.post(f"{base}/refit/adopt/", {"refit": Refit.objects.get().pk})
    run_jobs()
    assert "Go back to the shipped weights" in client.get(f"{base}/flywheel/").text
    assert verdict(strict, "t70").passed is False


def test_a_finished_audit_checks_the_scorer_and_offers_a_refit(tmp_path, signed_in, curator):
    run = run_of(*(row(f"t{n}", (SURNAME, WHOLE)[n % 2]) for n in range(80)))
    drawn = command("audit", run.name, "--size", 50, "--seed", 1)["task_ids"]
    assert not scorer_status(run.dataset).checked
    said = [{"task_id": t, "decision": ("incorrect", "correct")[int(t[1:]) % 2]} for t in drawn]
    file = write_jsonl(tmp_path / "audit.jsonl", said)
    command("import_decisions", file, "--run", run.name, "--reviewer", "ann")
    status, before = scorer_status(run.dataset), command("summary", run.name)
    assert (status.checked, status.refitted, before["pass_rate"]) == (True, False, 1)

    signed_in(curator).post(f"/datasets/{run.dataset_id}/refit/adopt/", {"refit": status.offer.pk})
    run_jobs()
    status, after = scorer_status(run.dataset), command("summary", run.name)
    assert (status.offer, status.refitted, after["pass_rate"]) == (None, True, 0.5)
    for name in ("estimate", "low", "high"):  # never from weights fitted on its own labels
        assert after["audited"][name] == before["audited"][name]


def test_decisions_that_were_picked_by_hand_check_nothing(strict):
    assert not scorer_status(strict.dataset).checked
