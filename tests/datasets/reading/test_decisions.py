from functools import partial

import pytest

from datasets.reading import InputError, Purpose, ReadOptions, read_decisions, rows_from_records

decisions_from_records = partial(rows_from_records, purpose=Purpose.DECISIONS)


@pytest.mark.parametrize(
    ("written", "decision"),
    [
        (" Correct.", "correct"),
        ("TRUE", "correct"),
        (1, "correct"),
        *((word, "correct") for word in ("WAHR", "VRAI", "ИСТИНА", "OK", "T", "👍🏽")),
        *((word, "incorrect") for word in ("FALSCH", "FAUX", "FAŁSZ", "YANLIŞ", "not OK", "F")),
        ("WRONG", "incorrect"),
        (False, "incorrect"),
        ("bad task", "bad_task"),
        ("Bad-Task", "bad_task"),
        ("not sure", "unsure"),
    ],
)
def test_decisions_are_spelled_as_people_spell_them(written, decision):
    (row,) = decisions_from_records([{"Task ID": 7, "Decision": written}])
    assert (row.task_id, row.decision) == ("7", decision)


def test_a_half_filled_sheet_gives_the_rows_that_were_decided(save):
    reading = read_decisions(save("task_id;decision;note;critical\na;;;\nb;incorrect;Unsafe;x\n"))
    assert [(r.task_id, r.note, r.critical) for r in reading] == [("b", "Unsafe", True)]
    assert reading.notes == ("Rows with no decision were passed over (row 2).",)


def test_a_better_answer_comes_with_its_decision_or_implies_one(save):
    reading = read_decisions(save("id,Pass/Fail,Better answer\na,Pass,Rome\nb,,Oslo\n"))
    assert [(r.decision, r.better_answer) for r in reading] == [
        ("correct", "Rome"),
        ("incorrect", "Oslo"),
    ]


def test_marks_are_read_by_their_aspects_names_and_need_no_decision(save):
    path = save("task_id,Faithfulness,comment,tone\na,4,Fine,warm\nb,,,\n")
    reading = read_decisions(path, options=ReadOptions(aspects=("faithfulness", "comment")))
    (row,) = reading
    assert (row.decision, row.note, row.marks) == ("", "", {"faithfulness": "4", "comment": "Fine"})
    assert any("'tone', so those cells were not imported" in note for note in reading.notes)
    nested = [{"task_id": "a", "decision": "ok", "marks": {"tone": 2}}]
    (row,) = decisions_from_records(nested, options=ReadOptions(aspects=("tone",)))
    assert (row.decision, row.marks, row.extra) == ("correct", {"tone": 2}, {})


def test_every_doubtful_decision_is_a_bad_row(save):
    content = "task_id,decision,critical\na,-1,\n,correct,\nb,correct,yes\nc,correct,\nc,wrong,\n"
    with pytest.raises(InputError) as raised:
        read_decisions(save(content))
    assert [problem.row for problem in raised.value.problems] == [2, 3, 4, 6]


def test_an_exports_verdicts_are_not_taken_for_a_persons(save):
    with pytest.raises(InputError, match="no column holds the decision"):
        read_decisions(save("task_id,verdict,verdict_source\na,correct,metric\n"))
