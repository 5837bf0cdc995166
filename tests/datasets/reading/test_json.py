import json

import pytest

from datasets.reading import InputError, Purpose, rows_from_records
from datasets.reading.formats import json_documents

ROWS = [
    {"id": "a", "question": "One?", "answer": "1"},
    {"id": "b", "question": "Two?", "answer": "2"},
]
LINES = [json.dumps(row) for row in ROWS]
SHAPES = {
    "lines": "\n".join(LINES),
    "lines with commas and remarks": "// set\n" + ",\n\n".join(LINES),
    "lines printed by Python": "\n".join(map(str, ROWS)),
    "list": json.dumps(ROWS),
    "indented list": json.dumps(ROWS, indent=2),
    "a row a line in a list": "[\n" + ",\n".join(LINES) + ",\n]",
    "indented objects in a row": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "objects with nothing between": "".join(LINES),
    "under a key": json.dumps({"version": 1, "tags": [{"x": 1}], "data": ROWS}),
    "under a key, a row a line": '{"set": [\n' + ",\n".join(LINES) + "\n]}",
    "beside a prompt": json.dumps({"prompt": "Be brief.", "results": ROWS}),
    "by id": json.dumps(
        {r["id"]: {"question": r["question"], "answer": r["answer"]} for r in ROWS}
    ),
    "lists by column": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "pandas columns": json.dumps({key: dict(enumerate(r[key] for r in ROWS)) for key in ROWS[0]}),
    "pandas split": json.dumps(
        {"columns": list(ROWS[0]), "data": [list(r.values()) for r in ROWS]}
    ),
    "fenced": f"```json\n{json.dumps(ROWS, indent=1)}\n```",
}


@pytest.mark.parametrize("name", ["rows.json", "rows.jsonl", "upload"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_json_gives_the_same_rows(read, shape, name):
    rows = [(r.task_id, r.input_text, r.expected_output) for r in read(SHAPES[shape], name=name)]
    assert rows == [("a", "One?", "1"), ("b", "Two?", "2")]


@pytest.mark.parametrize(
    "shape", [shape for shape in SHAPES if shape not in ("fenced", "a row a line in a list")]
)
def test_a_large_document_is_streamed_to_the_same_rows(read, shape, monkeypatch):
    monkeypatch.setattr(json_documents, "HELD_WHOLE_BYTES", 0)
    rows = [(r.task_id, r.expected_output) for r in read(SHAPES[shape], name="rows.json")]
    assert rows == [("a", "1"), ("b", "2")]


def test_a_large_document_keeps_its_numbers_and_its_limits(read, refusal, monkeypatch):
    monkeypatch.setattr(json_documents, "HELD_WHOLE_BYTES", 0)
    content = '{"model": "m", "data": [{"question": "Q", "answer": 1.50, "score": NaN}]}'
    (row,) = read(content.replace(", ", ",\n").encode("utf-16"), name="rows.json")
    assert (row.expected_output, row.extra) == ("1.50", {"score": None})
    assert "not valid JSON" in refusal(json.dumps(ROWS)[:-2], name="rows.json")
    monkeypatch.setattr(json_documents.limits, "MAX_ROW_CHARS", 200_000)
    assert (
        len(read(json.dumps([{"question": "Q" * 999, "answer": "a"}] * 400), name="a.json")) == 400
    )
    assert "a row is longer" in refusal(json.dumps([{"question": "Q" * 500_000}]), name="a.json")


def test_numbers_keep_their_spelling(read):
    spellings = ["1.50", "1e5", "7", "0", "false", "12345678901234567890123"]
    content = "".join(
        f'{{"id": {n}.0, "question": "Q", "answer": {s}}}\n' for n, s in enumerate(spellings)
    )
    reading = read(content, name="rows.jsonl")
    assert [row.expected_output for row in reading] == spellings
    assert [row.task_id for row in reading] == list("012345")


def test_bad_lines_are_named_by_line_even_the_first(refusal):
    message = refusal('{"question": "cut\n\n' + "\n".join(LINES) + "\n[1]\n", name="rows.jsonl")
    assert "row 1: it is not valid JSON" in message
    assert "row 5: a row must be an object" in message


def test_a_document_cut_short_is_refused_whole(refusal):
    content = json.dumps(ROWS, indent=1)[:-2]
    assert "line 11: the file is cut short" in refusal(content, name="a.json", skip_bad_rows=True)


def test_a_field_that_first_appears_late_is_still_read(read):
    rows = [{"question": f"Q{n}", "answer": "a"} for n in range(300)]
    last = list(read([*rows, {"question": "Q", "references": ["x", "y"], "category": "c"}]))[-1]
    assert (last.references, last.category, last.extra) == (("x", "y"), "c", {})


def test_nothing_that_a_database_refuses_gets_through(read):
    row = {
        "question": "a\0b",
        "answer": ["x\ud83d"],
        "metadata": {"k\0": ["\udc00"]},
        "n": float("nan"),
    }
    reading = read([row])
    (found,) = reading
    assert (found.input_text, found.references) == ("ab", ("x�",))
    assert (found.metadata, found.extra) == ({"k": ["�"]}, {"n": None})
    assert any("NUL" in note for note in reading.notes)


def test_a_line_separator_inside_a_string_does_not_end_the_row(read):
    (row,) = read('{"question": "a\u2028b\x85c", "answer": "d"}\n', name="rows.jsonl")
    assert row.input_text == "a\u2028b\x85c"


def test_predictions_by_id_are_responses(read):
    reading = read({"t1": "Paris", "t2": ""}, "responses")
    assert [(row.task_id, row.response) for row in reading] == [("t1", "Paris"), ("t2", "")]


def test_a_conversation_is_asked_by_its_last_turn(read):
    turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Q"}]
    (row,) = read([{"input": turns, "ideal": ["a", "b"]}])
    assert (row.input_text, row.references) == ("Q", ("a", "b"))


def test_two_lists_of_rows_are_not_guessed_between(refusal):
    assert "several lists of rows: 'train' and 'test'" in refusal({"train": ROWS, "test": ROWS})


def test_records_from_a_request_are_read_like_a_file(read):
    assert list(rows_from_records(ROWS, purpose=Purpose.TASKS)) == list(read(ROWS))
    with pytest.raises(InputError, match="request, row 3: a row must be an object"):
        rows_from_records([*ROWS, "text"], purpose=Purpose.TASKS)
