import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from review.curation.proposals.from_decisions import short_answer
from review.curation.proposals.models import Proposal
from review.curation.proposals.settling import approve, reject
from review.ledger.deciding.recording import Entry, record_decisions, undo
from tests.making import choice_row, decide, person, row
from tests.review.curation.proposals.making import run_of

pytestmark = pytest.mark.django_db


def made():
    return [(p.task.task_id, p.kind, p.value.get("text")) for p in Proposal.objects.order_by("pk")]


def test_a_bad_task_always_makes_a_proposal_even_after_a_rejection(reviewer, curator):
    run = run_of(row("a", "Jane Austen"))
    decide(reviewer, run, "a", "bad_task", note="Which book?")
    first = Proposal.objects.get()
    assert first.value == {"flag": "exclude_from_score", "value": True, "reason": "Which book?"}
    reject(proposals=[first], by=curator)
    decide(person("reviewer", "second"), run, "a", "bad_task")
    assert [p.state for p in Proposal.objects.order_by("pk")] == ["rejected", "open"]


def test_only_a_short_answer_that_tells_the_metric_something_suggests_one(reviewer):
    run = run_of(
        row("short", "A Lady."),
        row("long", "It was the daughter of the rector of Steventon, who never married."),
        row("known", "Jane Austen"),
        row("wrong", "Dickens"),
        row("passed", "Jane Austen Smith"),
        row("fact", "A Lady", facts="Austen"),
        choice_row("option", "Saturn"),
        choice_row("key", "D"),
    )
    for task_id in ("short", "long", "known", "fact", "option"):
        decide(reviewer, run, task_id, "correct")
    decide(reviewer, run, "key", "correct", reasons=["wrong_key"])
    for task_id in ("wrong", "passed"):
        decide(reviewer, run, task_id, "incorrect")
    assert made() == [
        ("short", "accept_answer", "A Lady"),
        ("fact", "add_fact_variant", "A Lady"),
        ("option", "accept_answer", "C"),
        ("key", "correct_key", "D"),
        ("passed", "known_wrong", "Jane Austen Smith"),
    ]


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ("The answer is **Boz**.", "Boz"),
        ("<think>Hm, perhaps not.</think> Boz", "Boz"),
        ("Washington, D.C.", "Washington, D.C."),
        ("one <OR> other", ""),
        (None, ""),
    ],
)
def test_a_short_answer_is_given_as_a_reference_would_be(response, text):
    assert short_answer(response) == text


def test_an_undo_withdraws_its_evidence_and_the_last_takes_the_proposal(reviewer, curator):
    run = run_of(row("a", "x"))
    mine, theirs = (decide(by, run, "a", "bad_task") for by in (reviewer, curator))
    undo(decision=mine, by=reviewer)
    assert Proposal.objects.get().evidence.get().by == curator
    undo(decision=theirs, by=curator)
    assert made() == []


def test_a_change_of_mind_withdraws_it_too_unless_it_is_approved(reviewer, curator):
    run = run_of(row("a", "A Lady"), row("b", "A Lady"))
    for task_id in "ab":
        decide(reviewer, run, task_id, "correct")
    approve(proposals=Proposal.objects.filter(task__task_id="b"), by=curator)
    for task_id in "ab":
        decide(reviewer, run, task_id, "incorrect")
    assert made() == [("b", "accept_answer", "A Lady")]
    assert not Proposal.objects.get().evidence.exists()


def test_forty_decisions_cost_no_more_queries_than_two(reviewer):
    def queries(count, name):
        run = run_of(*(row(f"t{n}", "A Lady") for n in range(count)), dataset=name)
        entries = [Entry(result.pk, "correct") for result in run.results.all()]
        with CaptureQueriesContext(connection) as asked:
            record_decisions(run=run, entries=entries, kind="review", by=reviewer, actor=None)
        assert run.dataset.proposals.count() == count
        return len(asked)

    assert queries(40, "many") <= queries(2, "few")


def test_a_short_answer_that_a_judge_rescues_is_suggested_in_its_name():
    run = run_of(row("rescued", "A Lady"), row("failed", "Jane Austen"), row("doubted", "x"))
    rulings = {"rescued": "correct", "failed": "incorrect", "doubted": "bad_task"}
    entries = [Entry(run.results.get(task__task_id=t).pk, ruling) for t, ruling in rulings.items()]
    record_decisions(run=run, entries=entries, kind="judge", by=None, judge="wise", actor=None)
    assert made() == [("rescued", "accept_answer", "A Lady")]
    evidence = Proposal.objects.get().evidence.get()
    assert (evidence.source, evidence.model, evidence.by) == ("judge", "wise", None)
