import json

import pytest

from review.curation.proposals.models import Proposal
from tests.making import command, make_dataset, row
from tests.review.reviewing.judge.making import block

pytestmark = pytest.mark.django_db


def findings(action, value=""):
    return json.dumps({"findings": [{"problem": "It fails.", "action": action, "value": value}]})


def test_findings_against_a_curators_criteria_wait_as_proposals(llm, tmp_path):
    replies = {
        "fine": '{"findings": []}',
        "key": findings("correct_key", "Mary Shelley"),
        "same": findings("correct_key", "jane austen."),
        "facts": findings("set_facts", "Austen"),
        "vague": findings("ambiguous"),
        "broken": findings("exclude"),
        "strange": findings("delete_everything"),
        "unread": "It looks fine to me.",
    }
    llm.answer = lambda request: replies[block(request, "QUESTION")]
    dataset = make_dataset([row(name, "", question=name) for name in replies])
    (tmp_path / "criteria.txt").write_text("No trick questions.")
    arguments = ("judge_tasks", "quiz", "--model", "wise")
    assert (
        command(*arguments, "--criteria", tmp_path / "criteria.txt", "--limit", 1)["proposed"] == 0
    )
    outcome = command(*arguments)
    assert (outcome["proposed"], outcome["dropped"], outcome["failures"]) == (4, 2, 1)
    assert {p.task.task_id: p.value.get("flag", p.kind) for p in Proposal.objects.all()} == {
        "key": "correct_key", "facts": "edit", "vague": "ambiguous", "broken": "exclude_from_score",
    }  # fmt: skip
    assert command(*arguments)["requests"] == 0
    assert all("No trick questions." in request.prompt for request in llm.requests)
    dataset.refresh_from_db()
    assert dataset.version == 1
