"""What must hold of a store, whatever happened to it."""

import time
from collections import Counter

from django.db import connection
from django.db.models import Sum

from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring, Share
from review.ledger.search.models import SearchWords
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.tallies import tally_key
from review.reporting.proof.verifying import verify_trail
from tests.making import choice_row


def answers(count):
    """Three in four are right."""
    return [choice_row(f"t{n}", "B" if n % 4 else "C") for n in range(count)]


def assert_sound():
    """True at every moment."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    connection.check_constraints()
    assert verify_trail()["problems"] == []
    tallies = dict(Tally.objects.values_list("key").annotate(Sum("count")))
    assert tallies == Counter(map(tally_key, Verdict.objects.all()))


def assert_settled():
    """True once the work that was cut short has been finished."""
    assert_sound()
    assert not Share.objects.exists()
    assert not Scoring.objects.exclude(state=Scoring.State.DONE).exists()
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    for run in Run.objects.all():
        assert run.pinned or run.scoring.version.number == run.dataset.version
        layers = [run.scoring_id, *run.scoring.bases]
        counts = {
            run.results.count(),
            Verdict.objects.filter(run=run, score__scoring__in=layers).count(),
            SearchWords.objects.filter(result__run=run).count(),
        }
        assert counts == {run.result_count}


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
