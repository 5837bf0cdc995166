import contextlib
import io
import json

import pytest
from django.core.management import CommandError, call_command

from datasets.tasks.models import Dataset
from evaluation.importing import results
from evaluation.runs.models import Result, Run
from tests.making import choice_row, command, make_dataset, read_jsonl, row, write_jsonl
from tests.shared import shared

pytestmark = pytest.mark.django_db


@pytest.fixture
def imported(tmp_path):
    def imported(rows, name, *options):
        path, out, said = write_jsonl(tmp_path / "a.jsonl", rows), io.StringIO(), io.StringIO()
        options = ("--name", name, "--similarity", "lexical", "--json", *options)
        with contextlib.redirect_stderr(said):
            call_command("import_run", str(path), *options, stdout=out)
        return json.loads(out.getvalue()) | {"said": said.getvalue()}

    return imported


def chat(league, reply="30", **more):
    turns = [f"Tell me of the {league}.", "A league.", "How many teams?", reply]
    roles = ["user", "assistant"] * 2
    return {
        "messages": [{"role": r, "content": t} for r, t in zip(roles, turns, strict=True)],
        **more,
    }


def test_new_questions_join_week_after_week_and_each_answer_keeps_its_passages(imported):
    imported([chat("NBA", contexts=["30 teams"]), chat("NHL")], "one", "--logs", "--dataset", "bot")
    week = [chat("NBA", contexts=["31 teams"]), chat("NBA"), chat("NFL")]
    done = imported(week, "two", "--logs", "--dataset", "bot")
    assert (done["results"], done["version"], Dataset.objects.get().tasks.count()) == (3, 2, 4)
    first, second = Result.objects.filter(position=0).order_by("run")
    assert (first.task, first.contexts, second.contexts) == (
        second.task,
        ["30 teams"],
        ["31 teams"],
    )
    assert first.passages_key != second.passages_key
    assert imported(week, "two", "--logs", "--dataset", "bot")["version"] == 2
    assert all(run.logs for run in Run.objects.all())


def test_a_log_with_a_bad_row_adds_no_question(imported):
    imported([chat("NBA", id=1)], "one", "--logs", "--dataset", "bot")
    with pytest.raises(CommandError, match=r"row 2: .*another conversation"):
        imported([chat("NFL", id=2), chat("NHL", id=1)], "two", "--logs", "--dataset", "bot")
    assert (Dataset.objects.get().tasks.count(), Run.objects.count()) == (1, 1)


def test_a_dataset_of_last_turns_takes_whole_chats_and_loses_no_turn(imported):
    make_dataset([{"question": "How many teams?", "answer": "30"}])
    done = imported([chat("NBA")], "one", "--dataset", "quiz")
    assert (done["pass_rate"], "earlier messages" in done["said"]) == (1, True)
    assert len(Result.objects.get().metadata["messages"]) == 3


def test_what_a_run_says_otherwise_of_a_task_is_kept_and_told(imported):
    imported([row("a", "x", context="first")], "one")
    again = [row("a", "x", area="books", context="second")]
    done = imported(again, "two", "--dataset", "one", "--map", "category=area")
    result = Result.objects.get(run__name="two")
    assert (result.metadata, result.contexts) == ({"category": "books"}, ["second"])
    assert "1 row gives a category that one lacks" in done["said"]


def test_a_part_of_a_dataset_makes_a_new_one_but_not_in_silence(imported):
    rows = [choice_row(n, "B") for n in "abc"]
    assert "questions are in" not in imported(rows, "all")["said"]
    assert (
        "2 of its first 2 questions are in the dataset 'all'" in imported(rows[:2], "few")["said"]
    )


def test_when_next_to_nothing_passes_three_rows_are_shown_as_read(imported):
    (doubt,) = imported([choice_row(n, "A") for n in "abcdef"], "one")["doubts"]
    assert "only 0 of 6 answers pass" in doubt
    assert doubt.count("reference 'B. Jupiter', response 'A'") == 3


def test_a_tools_own_verdicts_are_set_against_ours(imported):
    def rows(said):
        return [choice_row(n, said if n < "d" else "B", source_verdict="correct") for n in "abcdef"]

    assert imported(rows("B"), "same")["doubts"] == []
    assert "differ from ours on 3 of 6 rows" in imported(rows("C"), "other")["said"]


def test_many_runs_in_a_file_are_matched_to_their_tasks_once(imported, monkeypatch):
    calls, match_rows = [], results.match_rows
    monkeypatch.setattr(
        results, "match_rows", lambda *a, **k: calls.append(1) or match_rows(*a, **k)
    )
    rows = [choice_row(n, "B", model=model) for model in "xyz" for n in "ab"]
    assert (imported(rows, "all")["runs"], calls) == (["all-x", "all-y", "all-z"], [1])


def test_a_run_is_labelled_at_its_import_and_later(imported, curator, signed_in):
    rows = [choice_row("a", "B")]
    with pytest.raises(CommandError, match="year-month-day"):
        imported(rows, "one", "--date", "03/01/2026")
    imported(rows, "one", "--system", "bot", "--date", "2026-03-01", "--tag", "a", "--tag", "b")
    assert command("label_run", "one", "--untag", "a", "--tag", "c", "--archive") == {
        "runs": ["one"], "system": "bot", "date": "2026-03-01", "tags": ["b", "c"], "archived": True
    }  # fmt: skip
    url, client = f"/runs/{Run.objects.get().pk}/labels/", signed_in(curator)
    assert 'value="b, c"' in client.get(url).text
    client.post(url, {"system": "other", "tags": "x, y, x"})
    run = Run.objects.get()
    assert (run.system, run.date, run.tags, run.archived) == ("other", None, ["x", "y"], False)
    command("verify")


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet"])
def test_an_exported_log_imports_to_the_same_results(imported, tmp_path, format):
    call = {"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    steps = [{"role": "assistant", "content": None, "tool_calls": [call]}]
    with_tools = chat("NHL", contexts=["One\npassage", "Another"])
    with_tools["messages"][3:3] = [*steps, {"role": "tool", "content": "32", "tool_call_id": "c"}]
    imported([chat("NBA", reference="30"), with_tools], "one", "--logs")
    command("export", "one", "--out", file := tmp_path / f"out.{format}")
    command(
        "import_run",
        file,
        "--name",
        "two",
        "--dataset",
        "copy",
        "--logs",
        "--similarity",
        "lexical",
    )
    fields = (
        "task__task_id",
        "task__messages",
        "task__references",
        "response",
        "contexts",
        "steps",
    )
    one, two = (Result.objects.filter(run__name=name).order_by("pk") for name in ("one", "two"))
    assert list(one.values(*fields)) == list(two.values(*fields))


def test_the_published_cases_pass_and_fail_as_their_makers_mean(tmp_path):
    for name in (
        "inspect_completion.json",
        "lm_eval_mc2.jsonl",
        "lm_eval_boolq.jsonl",
        "promptfoo_thinking.jsonl",
    ):
        file = shared(f"cases/files/{name}")
        command("import_run", file, "--name", name, "--similarity", "lexical")
        command("export", name, "--out", tmp_path / "out.jsonl")
        expected = json.loads(file.with_suffix(".expected.json").read_text())["rows"]
        assert [r["passed"] for r in read_jsonl(tmp_path / "out.jsonl")] == [
            r["passed"] for r in expected
        ]


def test_a_users_function_becomes_a_metric(imported, tmp_path):
    (tmp_path / "mine.py").write_text("def size(row):\n    return len(row['response'])\n")
    imported([choice_row("a", "B.")], "one", "--metric-function", f"{tmp_path}/mine.py:size")
    assert Result.objects.get().scores.get().metrics["size"] == 2
