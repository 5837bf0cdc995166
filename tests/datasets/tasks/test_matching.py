import pytest
from django.core.management import CommandError

from capbench_site.core.bulk import batches
from datasets.reading import Purpose, rows_from_records
from datasets.tasks import matching
from datasets.tasks.lookalikes import Traits
from datasets.tasks.selectors import each_task, find_dataset
from datasets.versions.drafts import Edit, draft_changes, draft_of
from evaluation.runs.models import Run
from tests.making import change, command, make_dataset, write_jsonl

pytestmark = pytest.mark.django_db
ASKED = "How many teams?"


def chat(topic, response="Many.", **fields):
    turns = [("user", f"Tell me of the {topic}."), ("assistant", "A league."), ("user", ASKED)]
    messages = [{"role": role, "content": text} for role, text in turns]
    return {"messages": messages, "response": response, **fields}


@pytest.fixture
def imported(tmp_path):
    def imported(name, rows, *flags):
        file = write_jsonl(tmp_path / f"{name}.jsonl", rows)
        command(
            "import_run",
            file,
            "--name",
            name,
            "--dataset",
            "quiz",
            "--similarity",
            "lexical",
            *flags,
        )
        results = Run.objects.get(name=name).results.order_by("position")
        return list(results.values_list("task__position", flat=True))

    return imported


def test_two_chats_that_end_alike_are_two_tasks(imported):
    assert imported("one", [chat("NBA", answer="30"), chat("NFL", answer="32")]) == [0, 1]
    assert imported("two", [chat("NFL"), chat("NBA")]) == [1, 0]
    with pytest.raises(CommandError, match="no task with this conversation"):
        imported("three", [chat("NHL")])
    with pytest.raises(CommandError, match="several chats end in this question"):
        imported("three", [{"question": ASKED, "response": "30"}])
    known = find_dataset("quiz").tasks.get(position=0).task_id
    with pytest.raises(CommandError, match="another conversation"):
        imported("three", [chat("NFL", task_id=known)])


def test_a_lone_turn_is_the_plain_question_and_last_turns_still_take_chats(imported):
    plain = make_dataset([{"question": ASKED, "answer": "30"}])
    lone = make_dataset(
        [{"messages": [{"role": "user", "content": ASKED}], "answer": "30"}], "lone"
    )
    assert plain.versions.get().fingerprint == lone.versions.get().fingerprint
    assert imported("one", [chat("NBA")]) == [0]


def test_new_questions_join_week_after_week_and_leave_the_draft_alone(imported):
    assert imported("one", [chat("NBA"), chat("NFL")], "--logs") == [0, 1]
    dataset = find_dataset("quiz")
    first, second = dataset.tasks.order_by("position")
    change(dataset, first.task_id, "accept_answer", text="30")
    draft_changes(dataset=dataset, edits=[Edit(second, "accept_answer", {"text": "32"})], by=None)
    week = [chat("NHL"), chat("NBA"), chat("NBA"), {"question": ASKED, "response": "Which?"}]
    assert imported("two", week, "--logs") == [2, 0, 3, 4]
    assert imported("again", week, "--logs") == [2, 0, 3, 4]
    dataset.refresh_from_db()
    assert [task.accepted for _, task in each_task(dataset)] == [("30",), (), (), ("30",), ()]
    assert (dataset.version, draft_of(dataset).count()) == (3, 1)


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx", "parquet"])
def test_chats_and_open_tasks_export_and_import_with_the_same_fingerprint(
    ending, imported, tmp_path
):
    called = chat("NFL", answer="32")
    call = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    called["messages"][1:2] = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "A league."},
    ]
    imported("one", [chat("NBA"), called, {"question": "Hello?", "response": "Hi."}], "--logs")
    written = command("export_tasks", "quiz", "--out", file := tmp_path / f"tasks.{ending}")
    assert (
        command("import_tasks", file, "--dataset", "copy")["fingerprint"] == written["fingerprint"]
    )
    assert command("import_tasks", file, "--dataset", "quiz")["drafted"] == 0


def test_tasks_that_share_an_instruction_are_each_read_once(monkeypatch):
    rows = [
        {"question": "Sum it up.", "context": f"Text {n}", "answer": "Short", "response": "x"}
        for n in range(120)
    ]
    dataset, read, of = make_dataset(rows), [], Traits.of
    monkeypatch.setattr(Traits, "of", lambda *task: read.append(task) or of(*task))
    monkeypatch.setattr(matching, "batches", lambda some: batches(some, 10))
    found = matching.match_rows(dataset, rows_from_records(rows[::-1], purpose=Purpose.RESPONSES))
    assert [match.task.position for match in found] == list(range(120))[::-1]
    assert len(read) == 120
