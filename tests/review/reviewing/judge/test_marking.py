import pytest

from review.ledger.marks.recording import Marks, record_marks
from review.ledger.marks.standing import MarkReader
from review.ledger.scorecards.cards import set_scorecard
from review.reviewing.judge.examples import add_examples
from review.reviewing.judge.models import Judge
from tests.making import command, decide, make_run, row, verdict
from tests.review.reviewing.judge.making import block, flagged_run, judge, ruling

pytestmark = pytest.mark.django_db

FAITH = {"name": "faithfulness", "kind": "scale", "values": [1, 2, 3, 4], "question": "Supported?"}
CARD = [
    FAITH,
    {"name": "Polite tone", "kind": "yes_no", "question": "Is it polite?"},
    {"name": "cause", "kind": "one_of", "values": ["retrieval", "reasoning"], "when": "incorrect"},
    {"name": "faults", "kind": "any_of", "values": ["long", "vague"]},
    {"name": "made up", "kind": "spans", "values": ["name"]},
    {"name": "advice", "kind": "text"},
]


def marks_of(run, task_id):
    result = verdict(run, task_id).result
    marks = MarkReader(run.dataset_id).of([result])[result.pk]
    return {mark["aspect"]: mark["value"] for mark in marks if mark["judge"]}


def test_one_request_fills_in_every_kind_of_aspect(llm):
    run = make_run([row("t", "<think>Dickens?</think>It was Dickens.")], similarity="lexical")
    set_scorecard(dataset=run.dataset, aspects=CARD, by=None)
    given = {
        "faithfulness": 2,
        "Polite tone": False,
        "cause": "retrieval",
        "faults": [],
        "advice": "Look.",
    }
    llm.answer = ruling(
        "incorrect", marks=given | {"made up": [{"text": "Dickens", "label": "name"}]}
    )
    judge(run)
    assert marks_of(run, "t") == given | {"made up": [{"start": 30, "end": 37, "label": "name"}]}
    (request,) = llm.requests
    schema = request.body["response_format"]["json_schema"]["schema"]["properties"]["marks"]
    assert (schema["required"], "Is it polite?" in request.prompt) == (
        [a["name"] for a in CARD],
        True,
    )
    assert command("verify")["ok"]


def test_a_bad_mark_is_counted_and_costs_neither_the_ruling_nor_the_other_marks(llm, capsys):
    run = flagged_run(1)
    set_scorecard(dataset=run.dataset, aspects=CARD[:3], by=None)
    llm.answer = ruling("correct", faithfulness=9, polite_tone="yes", cause="retrieval")
    outcome = judge(run)
    assert (outcome["judged"], marks_of(run, "t0")) == (1, {"Polite tone": True})
    assert [found["unreadable"] for found in outcome["aspects"].values()] == [1, 0, 0]
    assert "no readable mark for faithfulness" in capsys.readouterr().err


def test_a_new_scorecard_is_asked_again_and_checked_against_people(llm, reviewer, signed_in):
    run, llm.answer = flagged_run(4), ruling()
    judge(run)
    card = set_scorecard(dataset=run.dataset, aspects=[FAITH], by=None)
    decide(reviewer, run, "t0", "incorrect")
    entries = [Marks(verdict(run, f"t{n}").pk, {"faithfulness": n + 1}) for n in range(4)]
    record_marks(run=run, card=card, entries=entries, by=reviewer, actor=None)
    llm.answer = lambda r: ruling(marks={"faithfulness": max(2, int(block(r)[-1]) + 1)})
    found = judge(run, "--all")["aspects"]["faithfulness"]
    assert (found["compared"], found["agreement"], found["lean"]) == (4, 0.75, 0.25)
    assert 0.8 < found["alpha"] < 1
    assert (judge(run, "--all")["now"]["requests"], verdict(run, "t0").value) == (0, "incorrect")
    figures = command("summary", run.name)["scorecard"]["faithfulness"]
    assert (figures["mean"], figures["judge_mean"]) == (2.5, 2.75)
    assert "+0.25" in signed_in(reviewer).get(Judge.objects.get().get_absolute_url()).text
    tried = command("try_judge", "--model", "other", "--dataset", "quiz")["judges"][0]
    assert tried["aspects"]["faithfulness"]["compared"] == 1


def test_a_task_that_is_an_example_gets_no_marks(llm, reviewer):
    run, llm.answer = flagged_run(2), ruling(marks={"faithfulness": 1})
    set_scorecard(dataset=run.dataset, aspects=[FAITH], by=None)
    decide(reviewer, run, "t0", "incorrect")
    add_examples(dataset=run.dataset, verdicts=[verdict(run, "t0")], by=None)
    judge(run, "--all")
    assert [marks_of(run, task_id) for task_id in ("t0", "t1")] == [{}, {"faithfulness": 1}]


def test_asking_again_for_a_new_scorecard_keeps_the_blind_checks(llm, reviewer):
    run, llm.answer = flagged_run(1), ruling(marks={"faithfulness": 1})
    judge(run, share=1)
    decide(reviewer, run, "t0", "correct")
    set_scorecard(dataset=run.dataset, aspects=[FAITH], by=None)
    outcome = judge(run)
    assert (outcome["now"]["requests"], outcome["checks"]["compared"]) == (1, 1)
