import pytest
from django.core.management import CommandError

from evaluation.asking.checkpoints import checkpoint_rows
from evaluation.runs.models import Run
from tests.evaluation.asking.quiz import make_quiz, number_in, rightly, run_model
from tests.llm_server import error, say
from tests.making import command, read_jsonl, write_jsonl

pytestmark = pytest.mark.django_db

ODD = [" 0\r\n", "", say("It is", "length"), say(None, "content_filter"), error(400), "['None']"]


@pytest.fixture
def checkpoint(llm, tmp_path):
    make_quiz(8)
    llm.answer = lambda request: ODD[number_in(request)]
    run_model("--limit", 6)
    assert command("checkpoint", "first", "--out", tmp_path / "first.jsonl")["rows"] == 6
    llm.requests.clear()
    llm.answer = rightly
    return tmp_path / "first.jsonl"


def test_a_replay_keeps_every_reply_as_it_was_and_asks_only_the_rest(llm, checkpoint):
    run_model("--replay", checkpoint, name="second")
    assert sorted(map(number_in, llm.requests)) == [4, 6, 7]
    before, after = read_jsonl(checkpoint), list(checkpoint_rows(Run.ready.get()))
    assert [after[n] for n in (0, 1, 2, 3, 5)] == [before[n] for n in (0, 1, 2, 3, 5)]


def test_a_checkpoint_of_another_model_is_refused(llm, checkpoint):
    with pytest.raises(CommandError, match="row 1: its fingerprint differs"):
        run_model("--replay", checkpoint, name="second", model="other")
    assert (llm.requests, Run.objects.count()) == ([], 1)


def test_a_checkpoint_imports_as_a_run_with_no_dataset_and_no_model(checkpoint):
    summary = command("import_run", checkpoint, "--name", "copy", "--dataset", "elsewhere")
    assert (summary["results"], summary["unscored"]) == (6, 3)
    rows = checkpoint_rows(Run.ready.get())
    assert [r["response"] for r in rows] == [r["response"] for r in read_jsonl(checkpoint)]


def test_batch_input_holds_the_very_calls_and_its_output_imports(llm, tmp_path):
    make_quiz(3)
    run_model("--system", "Sums.", "--batch-input", tmp_path / "in.jsonl")
    assert (llm.requests, Run.objects.count()) == ([], 0)
    lines = read_jsonl(tmp_path / "in.jsonl")
    run_model("--system", "Sums.", "--concurrency", 1)
    assert [line["body"] for line in lines] == [request.body for request in llm.requests]
    output = [
        {"custom_id": line["custom_id"], "response": {"status_code": 200, "body": say(text).body}}
        for line, text in zip(lines, "024", strict=True)
    ]
    file = write_jsonl(tmp_path / "out.jsonl", output[::-1])
    assert command("import_run", file, "--name", "batch", "--dataset", "quiz")["pass_rate"] == 1
