"""`kill -9` in the middle of a transaction, between the batches of each kind of long work."""

import signal
from pathlib import Path

import pytest
from django.core.management import CommandError

from capbench_site.trail.models import TrailEntry
from datasets.tasks.models import Dataset
from evaluation.scores.models import Score
from tests.deployment.checking import answers, assert_settled, assert_sound
from tests.homes import sqlite_pass
from tests.making import command, read_jsonl, write_jsonl

pytestmark = sqlite_pass

ROWS = 2040  # more than one batch
SECOND_BATCH = 3  # a batch is inserted by two calls
DYING = Path(__file__).with_name("dying.py")


def times(action):
    return TrailEntry.objects.filter(action=action).count()


def test_an_import_a_scoring_a_publish_and_an_export_are_killed_and_then_finished(beside):
    def kill(pattern, nth, *arguments):
        status, _, error = beside.attempt(pattern, nth, *arguments, program=DYING)
        assert status == -signal.SIGKILL, error
        assert_sound()

    importing = ("import_run", write_jsonl(beside.path / "in.jsonl", answers(ROWS)), "--name", "r")
    importing += ("--dataset", "quiz")
    kill('INSERT INTO "datasets_task"', SECOND_BATCH, *importing)
    assert not Dataset.published.exists()
    kill('INSERT INTO "evaluation_result"', SECOND_BATCH, *importing)
    kill('INSERT INTO "evaluation_score"', SECOND_BATCH, *importing)
    with pytest.raises(CommandError, match=r"not finished\. Repeat the command"):
        command("summary", "r")
    kept = set(Score.objects.values_list("pk", flat=True))
    summary = command(*importing)
    assert (summary["results"], summary["pass_rate"]) == (ROWS, 0.75)
    assert set() < kept < set(Score.objects.values_list("pk", flat=True))
    assert (Score.objects.count(), times("run.imported"), times("run.scored")) == (ROWS, 1, 1)
    assert_settled()

    wrong = [f"t{n}" for n in range(0, ROWS, 4)]
    command("flag", "quiz", "exclude_from_score", *wrong, "--reason", "Out of date")
    kill('INSERT INTO "datasets_version"', 1, "publish", "quiz")
    assert (Dataset.objects.get().version, command("summary", "r")["excluded"]) == (1, 0)
    kill('INSERT INTO "?review_tally', 1, "publish", "quiz")  # published, but not yet applied
    summary = command("summary", "r")
    assert (summary["excluded"], summary["pass_rate"]) == (len(wrong), 1)
    assert (Dataset.objects.get().version, times("version.published")) == (2, 2)
    assert_settled()

    out = write_jsonl(beside.path / "out.jsonl", [{"an": "older export"}])
    kill('"review_verdict"."position" >', 1, "export", "r", "--out", out)
    assert (read_jsonl(out), times("run.exported")) == ([{"an": "older export"}], 0)
