import pytest

from evaluation.runs.models import Run
from tests.evaluation.asking.quiz import run_model
from tests.making import command, make_dataset, read_jsonl
from tests.review.reviewing.judge.making import CHAT

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def chats(db):
    logged = [turn | {"sent_at": "noon"} for turn in CHAT]
    make_dataset([{"task_id": "t", "messages": logged, "expected_output": "Twenty"}])


def test_a_model_and_a_batch_get_the_whole_conversation(llm, tmp_path):
    run_model("--batch-input", tmp_path / "in.jsonl")
    run_model()
    assert llm.requests[0].body["messages"] == CHAT
    assert read_jsonl(tmp_path / "in.jsonl")[0]["body"]["messages"] == CHAT
    run_model("--system", "Be brief.", "--template", "Q: {question}", name="second")
    first, *earlier, last = llm.requests[1].body["messages"]
    assert (first["content"], earlier, last["content"]) == (
        "Be brief.",
        CHAT[:-1],
        "Q: How many teams?",
    )


@pytest.mark.parametrize(
    ("parameters", "seen"),
    [
        ("prompt", "prompt"),
        ("messages", "messages[1]"),
        ("p, messages", "messages[1]"),
        ("p, task", "task"),
    ],
)
def test_a_function_gets_the_conversation_and_gives_its_passages(tmp_path, parameters, seen):
    (tmp_path / "app.py").write_text(
        f"def answer({parameters}):\n    return dict(response='Twenty', contexts=[str({seen})])\n"
    )
    command("run_model", "quiz", "--name", "a", "--function", f"{tmp_path}/app.py:answer")
    result = Run.ready.get().results.get()
    assert "What is La Liga?" in result.contexts[0]
    assert result.passages_key
