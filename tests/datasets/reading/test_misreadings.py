"""Files whose plain reading gives a wrong number."""

import json

import pytest

from datasets.reading import InputError, as_one, read_decisions, told_apart
from tests.datasets.reading.test_tools import HEADER, ranked, result, sample
from tests.shared import shared


def test_the_published_cases_give_their_rows(read):
    expectations = sorted(shared("cases/files").glob("*.expected.json"))
    assert expectations
    for path in expectations:
        expected = json.loads(path.read_text())
        (file,) = set(path.parent.glob(path.name.replace("expected.json", "*"))) - {path}
        purpose = {"import_run": "run", "import_tasks": "tasks"}.get(expected["command"])
        rows = read(file, purpose) if purpose else read_decisions(file)
        for row, wanted in zip(rows, expected["rows"], strict=True):
            wanted.pop("passed", None)
            assert json.loads(json.dumps({name: getattr(row, name) for name in wanted})) == wanted


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("6*4=<<6*4=24>>24\n#### 1,024", "1,024"),
        (r"First $\boxed{1}$, so $\boxed{\frac{1}{\{2\}}}$.", r"\frac{1}{\{2\}}"),
        (r"It is $\boxed 7$.", "7"),
        (r"An open $\boxed{ box", r"An open $\boxed{ box"),
        ("#### Steps\nOpen the box.", "#### Steps\nOpen the box."),
    ],
)
def test_a_worked_solution_gives_its_final_answer(read, solution, answer):
    (row,) = read([{"question": "Q", "answer": solution, "response": "x"}], "run")
    assert row.references == (answer,)
    assert row.metadata.get("worked_solution", solution) == solution


def test_json_cells_are_opened_and_a_mapping_reaches_inside(read):
    content = (
        "inputs,reference_outputs,outputs\n"
        '"{""question"": ""Q"", ""user"": 7}","{""answer"": ""a""}",'
        '"{""answer"": ""b"", ""draft"": {""text"": ""c""}, ""contexts"": [""p""]}"\n'
    )
    (row,) = read(content, "run")
    assert (row.input_text, row.references, row.response, row.contexts) == (
        "Q",
        ("a",),
        "b",
        ("p",),
    )
    assert set(row.extra) == {"inputs", "outputs"}  # each holds more
    assert (
        next(iter(read(content, "run", mapping={"response": "outputs.draft.text"}))).response == "c"
    )


def test_langsmiths_examples_are_tasks_and_a_mapped_column_is_opened_too(read):
    (row,) = read([{"inputs": {"question": "Q"}, "outputs": {"answer": "a"}}])
    assert (row.input_text, row.references) == ("Q", ("a",))
    (row,) = read([{"asked": '{"question": "Q"}', "answer": "a"}], mapping={"input_text": "asked"})
    assert row.input_text == "Q"


def test_a_column_of_json_may_have_cells_of_other_shapes(read, refusal):
    cells = ['{"question": "Q"}'] * 3 + ["Q", '"Q"', '{"query": "Q"}']
    rows = [{"input": cell, "reference": "a"} for cell in cells]
    assert {row.input_text for row in read(rows)} == {"Q"}
    broken = {"input": '{"question": "Q', "reference": "a"}
    assert "row 7: the JSON in 'input' is not valid" in refusal([*rows, broken])


def test_json_and_quotations_that_a_model_was_asked_for_stay_whole(read):
    for cell in (
        '{"city": "Rome"}',
        '{"answer": "Rome", "sure": true}',
        '"Emma"',
        '{"role": "user", "value": 1}',
    ):
        (row,) = read([{"question": "Q", "reference": cell, "response": cell}], "run")
        assert (row.expected_output, row.response) == (cell, cell)


def test_a_table_with_no_header_keeps_its_first_question(read, refusal):
    two = "Who wrote Emma?,Austen\nWhat is Au?,Gold\n"
    assert [row.expected_output for row in read(two)] == ["Austen", "Gold"]
    three = two.replace("\n", ",Lead\n")
    assert "'column 1', 'column 2', 'column 3'" in refusal(three, "run")
    for names in (["1", "2", "column 3"], ["Who wrote Emma?", "Austen", "Lead"]):
        mapping = dict(zip(["input_text", "expected_output", "response"], names, strict=True))
        assert [row.expected_output for row in read(three, "run", mapping=mapping)] == [
            "Austen",
            "Gold",
        ]


def test_lines_of_a_cell_of_aliases_are_references(read):
    (row,) = read('question,aliases\nQ,"Rome\nRoma"\n')
    assert row.references == ("Rome", "Roma")
    reading = read('question,answer\nQ,"1. Stop\n2. Look"\n')
    assert [row.references for row in reading] == [("1. Stop\n2. Look",)]
    assert any("kept whole" in note for note in reading.notes)


def test_a_reply_that_broke_off_is_not_taken_for_whole(read):
    reasons = ["content_filter: RECITATION", "MAX_TOKENS", "abort", "unknown"]
    rows = [{"id": n, "response": "Ro", "finish_reason": r} for n, r in enumerate(reasons)]
    assert [row.status for row in read(rows, "responses")] == [
        "filtered",
        "truncated",
        "failed",
        "ok",
    ]


def test_a_dates_serial_number_is_pointed_out(read):
    notes = read("question,answer\nWhen did Apollo 11 land?,25404\n").notes
    assert any("serial number for 1969-07-20" in note for note in notes)


@pytest.mark.parametrize("key", ["B,C", "C and B", "BC", "B<AND>C"])
def test_a_question_may_have_several_keys(read, key):
    (row,) = read([{"question": "Q", "choices": ["3", "4", "9"], "answer": key}])
    assert (row.expected_output, row.references, row.facts) == ("B<AND>C", ("B<AND>C",), "")


def test_inspect_scores_the_completion_and_a_list_target_means_all(read):
    call = {"role": "assistant", "content": "", "tool_calls": [{"id": "c", "function": "submit"}]}
    messages = [{"role": "user", "content": "Q1"}, call]
    messages += [{"role": "tool", "content": "ok"}, {"role": "assistant", "content": "B,C"}]
    one = sample(
        1, target=["B", "C"], output={"choices": [], "completion": "B,C"}, messages=messages
    )
    (row,) = read(HEADER | {"samples": [one]}, "run")
    assert (row.expected_output, row.response, row.status) == ("B<AND>C", "B,C", "ok")
    assert [m["role"] for m in row.messages + row.steps] == ["system", "user", "assistant", "tool"]


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("Thinking: Oslo?\n\nRome", "Rome"),
        ("Thinking: Oslo?\n\nWait, maybe Milan.\n\nRome", "Rome"),
        ("Thinking: Oslo?\n\nRome.\n\nIt lies on the Tiber.", "Rome.\n\nIt lies on the Tiber."),
        ("Thinking: Oslo.\n\nMilan.\n\n\nRome", "Rome"),
        ("Thinking: Oslo.\n\nMilan.\nSignature: abc\n\nRome", "Rome"),
        ("Thinking: Rome, or", ""),
    ],
)
def test_promptfoos_thinking_is_not_the_answer(read, output, answer):
    (row,) = read([result(response={"output": output})], "run")
    assert (row.response, row.extra["reasoning"][:9]) == (answer, "Thinking:")


def test_promptfoos_test_files_hold_assertions(read):
    cells = [
        "icontains: Rome",
        "contains-any: a, b",
        "contains-all:a,b",
        "similar(0.8):x",
        "python",
    ]
    content = "city,__expected1,__expected2\n" + "".join(
        f'Q,llm-rubric: kind,"{c}"\n' for c in cells
    )
    assert [row.references for row in read(content)] == [
        ("Rome",), ("a", "b"), ("a<AND>b",), ("x",), ("python",)
    ]  # fmt: skip


def test_the_harnesss_dummy_targets_are_taken_from_the_document(read):
    doc = {
        "question": "Q",
        "passage": "P",
        "mc2_targets": {"choices": [*"xyz"], "labels": [0, 1, 1]},
    }
    (row,) = read([ranked([" x", " y", " z"], [-3, -2, -1], "0", doc)], "run")
    assert (row.references, row.response, row.context) == (("B", "C"), "C", "P")
    doc = {"question": "Q", "answer": {"number": "", "spans": ["Ann", "Bo"]}}
    (row,) = read([{"doc": doc, "target": "number,date,spans", "resps": [["Ann"]]}], "run")
    assert row.references == ("Ann, Bo",)


def test_files_that_each_count_from_0_are_read_together(read):
    lines = [
        ranked([" x", " y"], [-1, -2], "0", {"question": f"Of {subject}?", "subject": subject})
        for subject in ("art", "law")
    ]
    apart = [read([line], "run", f"{n}.jsonl") for n, line in enumerate(lines)]
    assert [row.task_id for row in apart[0]] == ["0"]
    for rows in (as_one(apart), read(lines, "run"), [r for one in told_apart(apart) for r in one]):
        assert [row.task_id for row in rows] == ["art/0", "law/0"]


def test_files_of_two_runs_are_not_taken_for_one(read):
    runs = [read(f"question,reference,response\nQ,a,{said}\n", "run") for said in "ab"]
    with pytest.raises(InputError, match="not one run"):
        as_one(runs)


def test_helms_options_and_failed_calls(read):
    references = [
        {"output": {"text": "x"}, "tags": []},
        {"output": {"text": "y"}, "tags": ["correct"]},
    ]
    state = {
        "instance": {"id": "id0", "input": {"text": "Q"}, "references": references},
        "request": {},
    }
    joint = {"output_mapping": {"A": "x", "B": "y"}, "result": {"completions": [{"text": " B"}]}}
    failed = {
        "train_trial_index": 1,
        "result": {"success": False, "error": "429", "completions": []},
    }
    states = [state | joint | {"train_trial_index": 0}, state | failed]
    reading = read({"adapter_spec": {}, "request_states": states}, "run")
    first, second = reading
    assert (first.choices, first.expected_output, first.response) == (("x", "y"), "B", " B")
    assert (second.references, second.incorrect_references, second.status) == (
        ("y",),
        ("x",),
        "failed",
    )
    assert reading.groups == {"sample 0": "", "sample 1": ""}


@pytest.mark.parametrize(
    "line",
    [
        {
            "doc": {"query": "Q", "choices": [" x", " y"], "gold_index": 1},
            "model_response": {"text": [], "logprobs": [-1.0, -2.0]},
        },
        {
            **{"example": "Q", "full_prompt": "Q", "choices": "[' x', ' y']", "gold_index": "[1]"},
            "predictions": "[(-1.0, True), (-2.0, False)]",
        },
    ],
)
def test_lightevals_likeliest_option_is_its_response(read, line):
    (row,) = read([line], "run")
    assert (row.choices, row.expected_output, row.response) == (("x", "y"), "B", "A")


@pytest.mark.parametrize(
    "prompt",
    [
        "system\nBe brief.\nuser\nQ\nassistant\n",
        "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nQ<|im_end|>\n"
        "<|im_start|>assistant\n",
        "Be brief.\nHuman: Q\nAssistant:",
    ],
)
def test_llama_factorys_template_is_taken_off(read, prompt):
    (row,) = read([{"prompt": prompt, "predict": "a", "label": "a<|im_end|>\n"}], "run")
    assert ([m["content"] for m in row.messages], row.references) == (["Be brief.", "Q"], ("a",))


def test_deepevals_conversations_are_read_beside_its_single_cases(read):
    turns = [
        {"role": "user", "content": "Q2"},
        {"role": "assistant", "content": "b", "retrievalContext": ["p"]},
    ]
    cases = {
        "testCases": [{"input": "Q1", "actualOutput": "a", "retrievalContext": ["o"]}],
        "conversationalTestCases": [{"turns": turns, "metricsData": [], "success": True}],
    }
    rows = read({"testRunData": cases}, "run", logs=True)
    assert [(r.input_text, r.response, r.contexts) for r in rows] == [
        ("Q1", "a", ("o",)),
        ("Q2", "b", ("p",)),
    ]


def test_label_studios_annotations_are_decisions_on_its_own_tasks(read, save):
    def task(id, *choices):
        note = {"from_name": "why", "type": "textarea", "value": {"text": ["Seen"]}}
        made = [
            {
                "result": [{"from_name": "v", "value": {"choices": [c]}}, note],
                "was_cancelled": not c,
            }
            for c in choices
        ]
        data = {"question": f"Q{id}", "reference": "a", "response": "a"}
        return {"id": id, "data": data, "annotations": made}

    path = save(json.dumps([task(1, "Pass", ""), task(2, "Correct", "Wrong"), task(3)]), "a.json")
    assert [row.task_id for row in read(path, "run")] == ["1", "2", "3"]
    first, second = read_decisions(path)
    assert (first.task_id, first.decision, first.note) == ("1", "correct", "Seen")
    assert (second.decision, "disagree" in second.note) == ("unsure", True)
