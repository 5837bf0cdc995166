import argparse

import pytest

from capbench_site.core.errors import UserError
from datasets.reading import Purpose, ReadOptions, add_read_arguments, read_options
from datasets.uploads.previews import preview_file


@pytest.mark.parametrize(
    "header",
    [
        "question,ground_truth,prediction",
        "user_input,reference,response",
        "model_input,target_output,model_output",
        "input,expectedOutput,actualOutput",
        "question,ground_truth,answer",
        "question,ground_truths,answer",
        "Prompt,Correct answer,Answer",
        "question,answer,GPT-4o",
    ],
)
def test_the_usual_names_are_recognised(read, header):
    reading = read(f"{header}\nQ,right,said\n", "run")
    assert [(r.input_text, r.references, r.response) for r in reading] == [
        ("Q", ("right",), "said")
    ]
    assert reading.runs == ("",)


def test_a_missing_reference_column_is_an_error_that_says_what_to_do(read, refusal):
    content = "question,wanted,response,label\nQ,a,b,1\n"
    assert "'wanted', 'response', 'label'. Name it with --map expected_output=" in refusal(
        content, "run"
    )
    (row,) = read(content, "run", mapping={"expected_output": "Wanted"})
    assert (row.expected_output, row.extra) == ("a", {"label": "1"})


def test_a_golden_set_is_not_taken_for_its_own_responses(refusal):
    for purpose in ("run", "responses"):
        assert "no column holds the response" in refusal("question,answer,notes\nQ,a,a\n", purpose)


def test_a_wrong_mapping_names_what_exists(refusal):
    content = "question,answer\nQ,a\n"
    assert "there is no column 'gold'" in refusal(content, mapping={"expected_output": "gold"})
    assert "there is no field 'colour'" in refusal(content, mapping={"colour": "answer"})


def test_two_columns_of_one_name_are_asked_about(read, refusal):
    content = "question,answer,answer\nQ,a,b\n"
    assert "two columns are named 'answer'" in refusal(content)
    assert next(iter(read(content, mapping={"reference": "answer (2)"}))).expected_output == "b"


def test_a_mapping_reaches_into_objects(read):
    record = {"in": {"q": "Q"}, "answer": "a", "out": [{"said": "b"}]}
    (row,) = read([record], "run", mapping={"input_text": "in.q", "response": "out[0].said"})
    assert (row.input_text, row.response) == ("Q", "b")


def test_one_column_for_each_model_is_one_run_each(read):
    content = (
        "question,answer,gpt-4 response,gpt-4 score,baseline,notes\n"
        "Capital of Italy?,Rome,Rome,1,It is Rome,Rome is easy\nOf Peru?,Lima,,0,Quito,\n"
    )
    reading = read(content, "run")
    assert reading.runs == ("gpt-4", "baseline")
    assert [row.response for row in reading] == ["Rome", "It is Rome", "", "Quito"]
    assert len({row.task_id for row in reading}) == len(read(content)) == 2
    assert read(content, "run", mapping=reading.mapping).runs == reading.runs


@pytest.mark.parametrize("ids", [["id,", "1,", "2,"], ["", "", ""]])
def test_tasks_that_repeat_for_each_model_are_several_runs(read, ids):
    rows = [f"{ids[n]}Q{n},a,{model},b\n" for model in ("small", "large") for n in (1, 2)]
    content = f"{ids[0]}question,answer,model,response\n" + "".join(rows)
    reading = read(content, "run")
    assert (reading.runs, len(reading), len(read(content))) == (("small", "large"), 4, 2)
    assert len({row.task_id for row in reading}) == 2


def test_a_run_served_by_two_models_stays_one_run(read):
    reading = read("question,answer,model,response\nQ1,a,small,b\nQ2,a,large,b\n", "run")
    assert (reading.runs, [row.extra["model"] for row in reading]) == (("",), ["small", "large"])


def test_a_preview_asks_instead_of_raising(save):
    path = save("question,wanted\nQ1,a\nQ2,\n", "copy")
    shown = preview_file(path, "set.csv", Purpose.TASKS, ReadOptions())
    assert (shown.format, shown.raw_rows) == ("CSV", [["Q1", "a"], ["Q2", ""]])
    assert ["(expected_output)" in question for question in shown.questions] == [True]

    options = ReadOptions(mapping={**shown.mapping, "expected_output": "wanted", "context": ""})
    shown = preview_file(path, "set.csv", Purpose.TASKS, options)
    assert (shown.questions, shown.row_count, shown.rows) == ([], 1, [["2", "Q1", "a"]])
    assert shown.problems == [[3, "the reference is empty."]]


def test_a_commands_arguments_become_options():
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    words = [
        "--map",
        "response=a",
        "--map",
        "response=b=c",
        "--key-base",
        "0",
        "--sheet",
        "Set",
        "--skip-bad-rows",
    ]
    assert read_options(vars(parser.parse_args(words))) == ReadOptions(
        mapping={"response": "a,b=c"}, sheet="Set", key_base=0, skip_bad_rows=True
    )
    assert read_options(vars(parser.parse_args(["--key-base", "text"]))).keys_as_text
    with pytest.raises(UserError, match="FIELD=COLUMN"):
        read_options({"map": ["response"]})
