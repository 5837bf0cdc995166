import uuid
from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.db import connection, transaction

from capbench_site.accounts.models import User
from capbench_site.trail import chain
from capbench_site.trail.models import TrailEntry, TrailHead
from datasets.tasks.models import Dataset, Revision, Task
from evaluation.runs.models import Result, Run
from evaluation.scores.models import Score
from review.ledger.decisions.models import Decision
from review.ledger.policies.models import ReviewPolicy
from review.ledger.verdicts.keeping import refresh_run
from review.ledger.verdicts.models import Tally, Verdict
from review.reporting.proof import decisions
from review.reporting.sign_offs.models import SignOff
from review.reviewing.audits.models import Audit
from tests.making import command, decide
from tests.review.reporting.reports.making import varied_run, verify
from tests.review.reviewing.audits.making import quiz


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def entry(number):
    return TrailEntry.objects.filter(number=number)


def last():
    return TrailEntry.objects.latest("number")


def rehash(number):
    edited = entry(number).get()
    edited.actor = "somebody else"
    edited.hash = chain.hash_of(edited)
    edited.save()


def append():
    forged = last()
    forged.number, forged.previous = forged.number + 1, forged.hash
    forged.hash = chain.hash_of(forged)
    forged.save()


def cut_back_to(number):
    TrailEntry.objects.filter(number__gt=number).delete()
    TrailHead.objects.update(number=number, hash=last().hash)


def copy_decision(**fields):
    copy = Decision.objects.latest("pk")
    copy.__dict__.update(id=None, token=uuid.uuid4(), supersedes_id=None, **fields)
    copy.save()


def first_decision():
    return Decision.objects.filter(pk=Decision.objects.earliest("pk").pk)


def last_decision():
    return Decision.objects.filter(pk=Decision.objects.latest("pk").pk)


def rekey():
    task = Task.objects.get(task_id="t7")
    task.expected_output = "Dickens"
    task.digest = task.source.digest
    task.save()


TAMPERING = [
    (lambda: entry(2).update(actor="somebody else"), "Entry 2 was edited"),
    (lambda: entry(2).update(at=last().at), "Entry 2 was edited"),
    (lambda: TrailEntry.objects.filter(action="decisions.made").update(content="{"), "on no entry"),
    (lambda: rehash(2), "Entry 3 does not follow"),
    (lambda: rehash(last().number), "not the one that the trail's head names"),
    (lambda: entry(1).delete(), "Entry 1 was removed"),
    (lambda: entry(3).delete(), "Entry 3 was removed"),
    (lambda: last().delete(), "was removed"),
    (lambda: TrailEntry.objects.all().delete(), "Entries 1 to"),
    (append, "was inserted"),
    (lambda: cut_back_to(last().number - 1), "Sign-off"),
    (lambda: cut_back_to(last().number - 2), "Decision"),
    (lambda: first_decision().update(decision="incorrect"), "was edited"),
    (lambda: last_decision().update(note="Added later."), "One of 25 decisions was edited"),
    (lambda: last_decision().update(batch=uuid.uuid4()), "on no entry"),
    (lambda: last_decision().delete(), "A decision was removed"),
    (lambda: first_decision().delete(), "covers 1, not 0"),
    (copy_decision, "A decision was inserted"),
    (lambda: copy_decision(batch=uuid.uuid4()), "on no entry"),
    (lambda: Audit.objects.update(least_accuracy=0.1), "was edited"),
    (lambda: Audit.objects.all().delete(), "was removed"),
    (lambda: SignOff.objects.update(note="Approved."), "was edited"),
    (lambda: SignOff.objects.all().delete(), "was removed"),
    (lambda: Verdict.objects.update(value="correct"), "its score and decisions give incorrect"),
    (lambda: Verdict.objects.filter(source="metric").update(source="reused"), "is stored as"),
    (lambda: Tally.objects.filter(value="correct").update(count=99), "The counts of gpt"),
    (lambda: Task.objects.filter(task_id="t7").update(expected_output="Dickens"), "'t7' of quiz"),
    (lambda: Task.objects.filter(task_id="t7").update(excluded=True), "'t7' of quiz"),
    (lambda: Revision.objects.update(excluded=False), "'t4' of quiz was edited"),
    (lambda: Revision.objects.all().delete(), "version 2, were edited"),
    (rekey, "version 1, were edited"),
    (lambda: Dataset.objects.update(version=1), "is at version 1"),
    (lambda: Run.objects.filter(name="gpt").update(name="other"), "its name, or its model's"),
    (lambda: Result.objects.filter(position=7).update(response="Austen"), "its answers do not"),
    (lambda: Score.objects.update(passed=True), "its scores or their settings"),
    (lambda: User.objects.update(username="somebody else"), "author does not match"),
    (lambda: ReviewPolicy.objects.create(run=Run.objects.first(), reviews=2), "A policy of run"),
]


def test_verify_finds_what_was_edited_removed_or_inserted(reviewer, monkeypatch):
    monkeypatch.setattr(decisions, "BATCH", 2)
    assert command("verify")["head"] is None
    run = varied_run(reviewer, least_accuracy=0.9)
    command("sign_off", run.name)
    found = command("verify")
    assert [found[name] for name in ("decisions", "audits", "sign_offs")] == [28, 1, 1]
    for number, (tamper, problem) in enumerate(TAMPERING):
        with undone_afterwards():
            tamper()
            assert problem in verify(), number
    assert verify("--head", found["head"]) == ""


def test_edited_verdicts_are_not_signed(reviewer):
    run = quiz(5)
    Verdict.objects.update(value="correct")
    with pytest.raises(CommandError, match="Nothing was signed"):
        command("sign_off", run.name)
    assert not SignOff.objects.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL refuses such a value")
def test_a_value_of_the_wrong_kind_is_a_problem_and_no_crash(reviewer):
    decide(reviewer, quiz(5), "t2", "incorrect")
    with connection.cursor() as cursor:
        cursor.execute("UPDATE review_decision SET batch = 'none'")
    assert "cannot be read" in verify()


def test_only_a_head_kept_elsewhere_shows_a_thorough_rewrite(reviewer):
    run = quiz(5)
    decide(reviewer, run, "t2", "incorrect")
    kept = command("verify")["head"]
    Decision.objects.all().delete()
    refresh_run(run)
    cut_back_to(last().number - 1)
    assert verify() == ""
    assert "is missing" in verify("--head", kept)
    decide(reviewer, run, "t2", "correct")
    assert "has another hash" in verify("--head", kept)


def test_an_erasure_excuses_its_own_runs_and_no_other(reviewer):
    erased, kept = varied_run(reviewer), quiz(5, dataset="other")
    command("sign_off", erased.name)
    decide(reviewer, kept, "t2", "incorrect")
    chain.record(None, "run.erased", erased, runs=[erased.pk])
    erased.decisions.latest("pk").delete()
    refresh_run(erased)
    assert verify() == ""  # half-way
    erased.delete()
    refresh_run(Run.objects.get(name="gpt-before"))
    assert verify() == ""
    kept.decisions.all().delete()
    assert "A decision was removed" in verify()
