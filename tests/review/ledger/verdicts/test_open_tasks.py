import pytest

from review.curation.proposals.models import Proposal
from review.ledger.deciding.recording import undo
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.selectors import counts_of
from tests.making import (
    change,
    command,
    decide,
    log_row,
    make_run,
    read_jsonl,
    row,
    verdict,
    write_jsonl,
)

pytestmark = pytest.mark.django_db

ANSWER = "Jane Austen wrote it in Chawton."


def log(*rows):
    return make_run(rows, logs=True, similarity="lexical")


def stands(run, task_id="a"):
    found = verdict(run, task_id)
    return found.value, found.source, found.queue


def test_a_result_with_no_reference_is_undecided_and_the_least_supported_comes_first(reviewer):
    run = log(
        log_row("a", ANSWER, [ANSWER]),
        log_row("b", "Dickens wrote it in Kent.", [ANSWER]),
        log_row("failed", None),
    )
    assert (stands(run), stands(run, "failed")[0]) == (("undecided", "metric", "open"), "unscored")
    assert Verdict.objects.filter(value="undecided").earliest("rank") == verdict(run, "b")
    undo(decision=decide(reviewer, run, "a", "correct"), by=reviewer)
    counts = counts_of(run)
    assert (counts.undecided, counts.unscored, counts.undecided_doubtful) == (2, 1, 0)


def test_hand_picked_results_join_the_rate_only_when_none_is_left(reviewer):
    run = log(log_row("a", ANSWER), log_row("b", ANSWER), row("keyed", "Charles Dickens"))
    decide(reviewer, run, "a", "correct")
    assert (counts_of(run).rated, counts_of(run).adjudicated_rate) == (1, 0)
    decide(reviewer, run, "b", "correct")
    assert (counts_of(run).pass_rate, counts_of(run).adjudicated_rate) == (0, 2 / 3)


def test_a_decision_on_an_open_task_is_reused_only_with_the_same_passages(reviewer):
    first, same = log(log_row("a", ANSWER)), log(log_row("a", ANSWER))
    others = [log(log_row("a", ANSWER, passages)) for passages in (["Brontë wrote it."], [])]
    decide(reviewer, first, "a", "correct")
    assert stands(same) == ("correct", "reused", "none")
    assert {stands(other) for other in others} == {("undecided", "metric", "open")}
    change(first.dataset, "a", "accept_answer", text=ANSWER)
    assert (stands(same)[1], stands(others[0])[1]) == ("reused", "metric")
    decide(reviewer, others[0], "a", "correct")
    assert stands(others[1])[1] == "reused"
    assert command("verify")["ok"]


def test_promoting_answers_lapses_no_decision_until_the_key_is_corrected(reviewer):
    good, bad = log(log_row("a", ANSWER)), log(log_row("a", "Dickens wrote it in Chawton."))
    decide(reviewer, good, "a", "correct")
    decide(reviewer, bad, "a", "incorrect", better_answer="Austen wrote it.")
    command("approve", "quiz", *Proposal.objects.values_list("pk", flat=True))
    command("publish", "quiz")
    assert (stands(good), stands(bad)) == (
        ("correct", "human", "none"),
        ("incorrect", "human", "none"),
    )
    assert counts_of(good).pass_rate is None
    change(good.dataset, "a", "correct_key", text="Mary Shelley")
    assert stands(good)[1:] == stands(bad)[1:] == ("metric", "open")
    assert command("verify")["ok"]


def test_chats_and_passages_are_exported_as_they_came(tmp_path):
    call = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
    chat = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Who wrote Emma?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": ANSWER, "tool_call_id": "1"},
        {"role": "assistant", "content": "Austen."},
    ]
    run = log({"messages": chat, "contexts": [ANSWER, " Emma, 1815 "]})
    command("export", run.name, "--out", tmp_path / "rows.jsonl")
    (found,) = read_jsonl(tmp_path / "rows.jsonl")
    assert (found["messages"], found["contexts"]) == (chat, [ANSWER, " Emma, 1815 "])
    assert (found["response"], found["passed"], found["verdict"]) == ("Austen.", None, "undecided")


def test_decisions_find_a_logged_row_by_the_id_that_its_own_file_gave_it(tmp_path):
    log(log_row("a", "Dickens"))
    run = log(log_row("week-2", ANSWER, input_text="Who wrote book a?"))
    path = write_jsonl(tmp_path / "said.jsonl", [{"task_id": "week-2", "decision": "correct"}])
    command("import_decisions", path, "--run", run.name, "--reviewer", "expert")
    assert stands(run) == ("correct", "human", "none")
