from contextlib import nullcontext

import pytest

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from evaluation.scores import jobs, rescoring, shares
from evaluation.scores.models import Scoring, Share
from evaluation.scoring import processes
from tests.evaluation.scoring.answers import judged
from tests.making import choice_row, make_run, row


@pytest.fixture
def scoring(db):
    """Four shares of one result each, none taken."""
    run = make_run([choice_row(f"t{n}", "B") for n in range(4)])
    begun = Scoring.objects.create(run=run, version=run.scoring.version, config=run.scoring.config)
    for result in run.results.all():
        Share.objects.create(scoring=begun, results=[result.pk], size=1)
    Job.objects.all().delete()
    return begun


def test_a_share_that_two_workers_score_is_stored_once(scoring):
    share = scoring.shares.first()
    for _ in range(2):
        shares.store(scoring, share.pk, [(share.results[0], judged("B", "B"))])
    assert scoring.scores.count() == 1


def test_several_cores_give_the_scores_that_one_does(db, monkeypatch):
    rows = [row(f"t{n}", ("Austen", "Twain", "Jane Austen")[n % 3]) for n in range(30)]
    one = make_run(rows, similarity="lexical")
    monkeypatch.setattr(processes, "ROWS_A_PROCESS", 10)
    monkeypatch.setattr(rescoring, "SHARE_SIZE", 7)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr(shares, "scorer_for", None)  # which only one core uses
    alone, forked = (
        list(run.scoring.scores.order_by("result__position").values_list("p_correct", "flags"))
        for run in (one, make_run(rows, similarity="lexical"))
    )
    assert alone == forked


def test_a_helper_steps_aside_for_other_work_and_comes_back(scoring, monkeypatch):
    monkeypatch.setattr(jobs, "held", lambda *_, **__: nullcontext(False))  # its leader is alive
    helper = running.start("help_scoring", scoring_pk=scoring.pk)
    other = running.start("adopt_scoring", run_pk=scoring.run_id)
    running.run(helper.pk)
    assert scoring.scores.count() == 1
    running.run(other.pk)
    running.run(Job.objects.get(state="queued").pk)
    assert scoring.scores.count() == 4
    assert not Job.objects.exclude(state="done").exists()
