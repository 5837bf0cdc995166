"""Chats, passages and logs before a judge."""

import pytest

from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from tests.making import command, write_jsonl
from tests.review.reviewing.judge.making import CHAT, block, judge, ruling

pytestmark = pytest.mark.django_db


@pytest.fixture
def imported(tmp_path):
    def run_of(name, *rows, more=()):
        file = write_jsonl(tmp_path / f"{name}.jsonl", rows)
        how = ("--dataset", "support", "--similarity", "lexical", *more)
        command("import_run", file, "--name", name, *how)
        return Run.objects.get(name=name)

    return run_of


def test_the_judge_sees_the_whole_chat_and_each_runs_own_passages(llm, imported):
    llm.answer = ruling()
    row = {"messages": CHAT, "expected_output": "Twenty", "response": "Eighteen."}
    for name in ("one", "two"):
        judge(imported(name, row | {"contexts": [f"What {name} found."]}), "--all")
    assert [block(r, "PASSAGE 1") for r in llm.requests] == ["What one found.", "What two found."]
    request = llm.requests[0]
    assert block(request, "EARLIER TURN 1 BY SYSTEM") == "You answer about football."
    assert block(request, "EARLIER TURN 3 BY ASSISTANT") == 'search({"for": "La Liga"})'
    assert block(request, "EARLIER TURN 4 BY TOOL") == "The top league of Spain."
    assert block(request, "QUESTION") == "How many teams?"


def test_a_judge_rules_on_logs_from_the_passages_and_the_guidelines(llm, imported):
    llm.answer = lambda r: ruling("correct" if block(r) in block(r, "PASSAGE 1") else "incorrect")
    rows = [
        {
            "question": f"How long is leave of kind {n}?",
            "contexts": ["It lasts 20 days."],
            "response": said,
        }
        for n, said in enumerate(["It lasts 20 days.", "A year."])
    ]
    run = imported("week", *rows, more=["--logs"])
    Dataset.objects.update(guidelines="Never promise more than the policy.")
    assert judge(run, "--policy", "confident")["judged"] == 2
    assert sorted(run.verdict_set.values_list("value", "source")) == [
        ("correct", "judge"),
        ("incorrect", "judge"),
    ]
    for words in ("no accepted answer", "Never promise more than the policy."):
        assert words in llm.requests[0].prompt


def test_a_model_is_asked_the_open_tasks_of_logs_and_its_answers_wait_for_a_ruling(llm, imported):
    imported("week", {"messages": CHAT, "response": "Eighteen."}, more=["--logs"])
    how = ("--name", "next", "--model", "new", "--similarity", "lexical")
    summary = command("run_model", "support", *how)
    assert (summary["undecided"], summary["pass_rate"]) == (1, None)
    assert llm.requests[0].body["messages"] == CHAT
