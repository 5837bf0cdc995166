import uuid

import pytest
from django.core.management import CommandError

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.trail.models import TrailEntry
from review.ledger.deciding.recording import digest_of, undo
from review.ledger.deciding.visibility import decisions_for
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.blind import hold_blind
from review.ledger.verdicts.firsts import first_reviews
from tests.making import choice_row, command, decide, make_run, person, read_jsonl, row, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture
def run():
    return make_run([choice_row("a", "C"), choice_row("b", "C")], name="r")


@pytest.fixture
def import_text(run, tmp_path):
    def import_text(text, *options):
        (tmp_path / "sheet.csv").write_text(f"task_id,decision,note\n{text}")
        arguments = ("--run", "r", "--reviewer", "expert", *options)
        return command("import_decisions", tmp_path / "sheet.csv", *arguments)

    return import_text


def test_a_change_of_mind_is_a_new_row_and_the_export_holds_both(run, reviewer, tmp_path):
    first = decide(reviewer, run, "a", "correct")
    second = decide(reviewer, run, "a", "incorrect", critical=True)
    assert second.supersedes == first
    command("export", "r", "--out", tmp_path / "out.jsonl")
    exported = read_jsonl(tmp_path / "out.jsonl")[0]
    said = [(d["decision"], d["by"], d["superseded"]) for d in exported["decisions"]]
    assert said == [("correct", "reviewer", True), ("incorrect", "reviewer", False)]
    assert (exported["verdict"], exported["verdict_source"]) == ("incorrect", "human")


def test_a_double_submit_and_a_double_undo_count_once(run, reviewer):
    token = uuid.uuid4()
    first, again = (decide(reviewer, run, "a", "correct", token=token) for _ in range(2))
    assert first == again
    assert undo(decision=first, by=reviewer) == undo(decision=first, by=reviewer)
    assert Decision.objects.count() == 2


@pytest.mark.parametrize("resolve", [False, True])
def test_each_undo_restores_what_stood_before(run, curator, resolve):
    first = decide(curator, run, "a", "correct", resolve, note="Fine", reasons=["wordy"])
    second = decide(curator, run, "a", "incorrect", resolve)
    third = decide(curator, run, "a", "unsure", resolve)
    with pytest.raises(UserError, match="again since"):
        undo(decision=second, by=curator)
    undo(decision=third, by=curator)
    assert (verdict(run, "a").value, verdict(run, "a").source) == ("incorrect", "human")
    assert undo(decision=second, by=curator) == undo(decision=second, by=curator)
    origin = verdict(run, "a").origin
    assert (origin.decision, origin.note, origin.reasons) == ("correct", "Fine", ["wordy"])
    undo(decision=first, by=curator)
    assert verdict(run, "a").source == "metric"
    assert command("verify")["ok"]


def test_a_restored_resolution_takes_its_old_place_behind_a_colleague_s(run, curator):
    decide(curator, run, "a", "correct", resolve=True)
    decide(person("curator", "other"), run, "a", "incorrect", resolve=True)
    undo(decision=decide(curator, run, "a", "correct", resolve=True), by=curator)
    assert verdict(run, "a").value == "incorrect"


def test_only_a_first_decision_is_blind_and_only_an_unaided_one_counts_as_first(
    run, reviewer, curator, administrator
):
    hold_blind(dataset_pk=run.dataset_id, results=list(run.results.all()), holder="check:1")
    first = decide(reviewer, run, "a", "correct")
    undo(decision=first, by=reviewer)
    again = decide(reviewer, run, "a", "incorrect")
    assert (first.blind, again.blind) == (True, False)
    assert decide(curator, run, "a", "incorrect").aided
    assert not decide(administrator, run, "b", "correct", aided=True).blind
    verdicts = [verdict(run, task_id) for task_id in "ab"]
    assert list(first_reviews(run.dataset, verdicts).values()) == [[first], []]


def test_a_better_answer_is_imported_and_the_trail_vouches_for_it(run, tmp_path):
    (path := tmp_path / "said.csv").write_text("task_id,decision,better_answer\na,incorrect,Io\n")
    command("import_decisions", path, "--run", "r", "--reviewer", "expert")
    assert Decision.objects.get().better_answer == "Io"
    Decision.objects.update(better_answer="Europa")
    with pytest.raises(CommandError):
        command("verify")


def test_the_trail_vouches_for_the_decision_as_it_is_stored(run, reviewer):
    decide(reviewer, run, "a", "correct", note="Ünïcode", confidence=1, reasons=["wordy"])
    entry = TrailEntry.objects.get(action="decisions.made")
    assert entry.details["digest"] == digest_of(list(Decision.objects.all()))
    assert "nïcode" not in str(entry.details)


def test_what_makes_no_sense_is_refused(run, reviewer, curator):
    with pytest.raises(UserError, match="Only an incorrect"):
        decide(reviewer, run, "a", "correct", critical=True)
    with pytest.raises(UserError, match="Only a curator"):
        decide(reviewer, run, "a", "correct", resolve=True)
    with pytest.raises(UserError, match="of your own"):
        undo(decision=decide(curator, run, "a", "correct"), by=reviewer)


def test_others_decisions_on_a_blind_case_are_hidden_from_reviewers(run, reviewer, curator):
    hold_blind(dataset_pk=run.dataset_id, results=list(run.results.all()), holder="check:1")
    decide(curator, run, "a", "unsure")
    own = decide(reviewer, run, "b", "unsure")
    assert list(decisions_for(reviewer)) == [own]


def test_imported_decisions_stand_and_their_reviewer_has_no_sign_in(run, import_text):
    assert import_text("a,correct,Fine\nb,Bad task,\n")["decisions"] == 2
    assert (verdict(run, "a").value, verdict(run, "b").queue) == ("correct", "escalated")
    assert not User.objects.get(username="expert").has_usable_password()
    assert TrailEntry.objects.filter(action="decisions.made").count() == 1


def test_the_same_decisions_twice_add_nothing_and_new_ones_supersede(run, import_text):
    import_text("a,correct,\nb,unsure,\n")
    assert import_text("a,correct,\nb,unsure,\n")["decisions"] == 0
    assert import_text("a,correct,\nb,correct,\n")["decisions"] == 1
    assert command("summary", "r")["adjudicated_rate"] == 1.0


def test_a_bad_row_keeps_every_decision_and_the_reviewer_out(import_text):
    with pytest.raises(CommandError, match=r"sheet.csv, row 3: r has no answer to a task 'z'"):
        import_text("a,correct,\nz,correct,\n")
    assert not Decision.objects.exists()
    assert not User.objects.exists()


def test_an_id_that_pandas_saved_as_a_float_finds_its_task(db, tmp_path):
    run = make_run([row("12", "Mr Dickens")], similarity="lexical")
    (path := tmp_path / "said.csv").write_text("task_id,decision\n12.0,correct\n")
    command("import_decisions", path, "--run", run.name, "--reviewer", "reviewer-1")
    assert verdict(run, "12").value == "correct"
