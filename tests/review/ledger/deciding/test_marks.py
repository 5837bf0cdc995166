"""Marks beside decisions: decided, undone, imported, exported and erased with them."""

import csv

import pytest
from django.core.management import CommandError

from capbench_site.core.errors import UserError
from review.custody.erasing import storage
from review.ledger.deciding.recording import undo
from review.ledger.decisions.models import Decision
from review.ledger.exports.rows import result_rows
from review.ledger.scorecards.cards import set_scorecard
from tests.making import choice_row, command, decide, make_run, write_jsonl

pytestmark = pytest.mark.django_db

ASPECTS = [
    {"name": "tone", "kind": "scale", "values": [1, 2, 3], "question": "Kind?", "required": True},
    {"name": "remark", "kind": "text", "question": "Anything else?"},
]


@pytest.fixture
def run():
    run = make_run([choice_row("a", "C"), choice_row("b", "C")], name="r")
    set_scorecard(dataset=run.dataset, aspects=ASPECTS, by=None)
    return run


@pytest.fixture
def import_text(run, tmp_path):
    def import_text(text):
        (tmp_path / "said.csv").write_text(text)
        return command("import_decisions", tmp_path / "said.csv", "--run", "r", "--reviewer", "e")

    return import_text


def marks(run):
    return [{mark["aspect"]: mark["value"] for mark in row["marks"]} for row in result_rows(run)]


def test_marks_commit_with_their_decision_and_are_undone_with_it(run, reviewer):
    with pytest.raises(UserError, match="tone needs a mark"):
        decide(reviewer, run, "a", "correct", marks={})
    assert not Decision.objects.exists()
    decide(reviewer, run, "a", "correct", marks={"tone": 1, "remark": "Curt"})
    again = decide(reviewer, run, "a", "correct", marks={"tone": 3})
    assert marks(run) == [{"tone": 3}, {}]
    undo(decision=again, by=reviewer)
    assert marks(run) == [{"tone": 1, "remark": "Curt"}, {}]


def test_a_file_brings_marks_with_or_without_a_decision_and_names_what_it_leaves(
    run, import_text, tmp_path, capsys
):
    text = "task_id,decision,Tone,reasons,speed\na,correct,2,wordy; format,fast\nb,,3,,\n"
    done = import_text(text)
    assert (done["decisions"], done["marks"], marks(run)) == (1, 2, [{"tone": 2}, {"tone": 3}])
    assert Decision.objects.get().reasons == ["format", "wordy"]
    assert "speed" in capsys.readouterr().err
    assert (import_text(text)["decisions"], import_text(text)["marks"]) == (0, 0)
    assert import_text("task_id,tone\nb,1\n")["marks"] == 1
    command("export", "r", "--out", tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as lines:
        assert [float(line["tone"]) for line in csv.DictReader(lines)] == [2, 1]
    assert command("verify")["ok"]


def test_a_bad_mark_keeps_the_whole_file_out(import_text):
    with pytest.raises(CommandError, match="row 3: tone takes one of 1, 2, 3; not '7'"):
        import_text("task_id,decision,tone\na,correct,2\nb,correct,7\n")
    with pytest.raises(CommandError, match="row 3: 'a' has other marks in row 2"):
        import_text("task_id,decision,tone\na,correct,2\na,,3\n")
    assert not Decision.objects.exists()


def test_marks_with_no_decision_outlive_their_run_but_for_their_text(run, monkeypatch, tmp_path):
    monkeypatch.setattr(storage, "compact", lambda: None)  # it cannot run in a transaction
    other = make_run([choice_row("a", "C")])
    said = [{"task_id": "a", "marks": {"tone": 2, "remark": "Private"}}]
    path = write_jsonl(tmp_path / "said.jsonl", said)
    command("import_decisions", path, "--run", "r", "--reviewer", "e")
    assert command("erase", "--run", "r", "--yes")["marked_answers"] == 1
    assert marks(other) == [{"tone": 2}]
