from review.ledger.marks.recording import Marks, checked, record_marks
from review.ledger.marks.standing import MarkReader
from review.ledger.scorecards.cards import card_of, set_scorecard
from tests.making import decide

ASPECTS = [
    {"name": "faithfulness", "question": "Supported?", "kind": "scale", "values": [1, 2, 3, 4]},
    {"name": "polite", "question": "Polite?", "kind": "yes_no"},
    {"name": "cause", "question": "Why?", "kind": "one_of", "values": ["retrieval", "reasoning"],
     "when": "incorrect"},
    {"name": "topics", "question": "About?", "kind": "any_of", "values": ["books", "people"]},
    {"name": "remark", "question": "Anything else?", "kind": "text"},
    {"name": "faults", "question": "Where?", "kind": "spans", "values": ["false", "vague"]},
]  # fmt: skip


def give_scorecard(dataset, aspects=ASPECTS):
    return set_scorecard(dataset=dataset, aspects=aspects, by=None)


def mark(by, run, task_id, ruling="", judge="", **given):
    """With a ruling, it decides first, and returns that decision."""
    decision = decide(by, run, task_id, ruling) if ruling else None
    result, card = run.results.get(task__task_id=task_id), card_of(run.dataset_id)
    values = checked(card, given, response=result.response, ruling=ruling)
    entries = [Marks(result.pk, values, ruling)]
    record_marks(run=run, card=card, entries=entries, by=by, judge=judge, actor=by)
    return decision


def marks_on(run, task_id):
    result = run.results.get(task__task_id=task_id)
    marks = MarkReader(run.dataset_id).of([result])[result.pk]
    return {(each["by"], each["aspect"]): each["value"] for each in marks}
