import hashlib

import pytest

from datasets.reading import spools


@pytest.mark.parametrize("column", ["answer", "references"])
@pytest.mark.parametrize(
    "cell",
    [
        ["Rome", "L'Urbe"],
        '["Rome", "L\'Urbe"]',
        "['Rome', \"L'Urbe\"]",
        "['Rome' 'L\\'Urbe']",
        "Rome <OR> L'Urbe<OR>",
        ["Rome", "", None, "L'Urbe"],
        {"value": "Rome", "aliases": ["L'Urbe", "Rome"]},
    ],
)
def test_references_in_any_spelling(read, column, cell):
    (row,) = read([{"question": "Q", column: cell}])
    assert (row.expected_output, row.references) == ("Rome", ("Rome", "L'Urbe"))


@pytest.mark.parametrize("answer", ["[0, 1]", "[citation needed]", '{"a": 1}', "a; b", "(1, 2)"])
def test_an_answer_with_brackets_is_one_answer(read, answer):
    assert next(iter(read([{"question": "Q", "answer": answer}]))).references == (answer,)


@pytest.mark.parametrize("cell", [[], [" "], "[]", "<OR>", None, " "])
def test_a_blank_reference_is_a_bad_row(refusal, cell):
    assert "row 1: the reference is empty" in refusal([{"question": "Q", "answer": cell}])


def test_made_ids_are_stable_and_numbered_where_they_repeat(read):
    ids = [row.task_id for row in read("question,answer\nQ,a\nOther,b\nQ,c\nQ,d\n")]
    assert ids == [ids[0], ids[1], f"{ids[0]}-2", f"{ids[0]}-3"]
    assert ids[0] == hashlib.sha256(b"Q").hexdigest()[:16]
    assert (
        next(iter(read([{"question": "Q", "answer": "A", "choices": ["x", "y"]}]))).task_id
        != ids[0]
    )


def test_a_repeated_id_names_both_rows_also_once_ids_are_on_disk(refusal, monkeypatch):
    monkeypatch.setattr(spools, "IDS_IN_MEMORY", 3)
    content = "id,question,answer\n" + "".join(f"{n},Q,a\n" for n in [*range(10), 1])
    assert refusal(content) == "rows.csv, row 12: the id '1' is already used by row 3."


def test_ids_may_repeat_where_the_caller_stores_nothing(read):
    reading = read("id,question,answer\nt,Q,a\nt,Q,b\n", repeated_ids=True)
    assert [row.task_id for row in reading] == ["t", "t"]


def test_a_reading_outlives_its_file_and_can_be_read_twice_at_once(read, save, monkeypatch):
    monkeypatch.setattr(spools, "BYTES_IN_MEMORY", 1)
    path = save([{"question": f"Q{n}", "answer": "a"} for n in range(250)])
    reading = read(path)
    assert reading.digest == hashlib.sha256(path.read_bytes()).hexdigest()
    path.unlink()
    assert [(a.row, b.row) for a, b in zip(reading, reading, strict=True)] == [
        (n, n) for n in range(1, 251)
    ]


def test_provenance_is_metadata_and_the_rest_is_extra(read):
    (row,) = read(
        "question,answer,response,metadata,Source dataset,owner,input_tokens\n"
        'Q,a,b,"{""k"": [1]}",quiz,ann,12\n',
        "run",
    )
    assert row.metadata == {"k": [1], "source_dataset": "quiz"}
    assert row.extra == {"owner": "ann", "prompt_tokens": 12}


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ({"response": ""}, ("", "ok")),
        ({"response": None}, (None, "failed")),
        ({"response": float("nan")}, (None, "failed")),
        ({"response": "", "error": "timeout"}, (None, "failed")),
        ({"response": "", "status": "failed"}, (None, "failed")),
        ({"response": "Oslo", "status": "failed"}, ("Oslo", "ok")),
        ({"response": "Ro", "finish_reason": "length"}, ("Ro", "truncated")),
        ({"response": 0}, ("0", "ok")),
        ({"response": {"role": "assistant", "content": "Rome"}}, ("Rome", "ok")),
    ],
)
def test_an_empty_answer_is_not_a_failed_call(read, cells, outcome):
    (row,) = read([{"task_id": "t", **cells}], "responses")
    assert (row.response, row.status) == outcome


def test_a_row_without_its_response_is_bad(refusal):
    assert "row 3: there is no response" in refusal("question,answer,response\nQ,a,b\nR,c", "run")


def test_facts_come_from_a_list_or_from_the_reference(read):
    rows = [
        {"question": "Q", "answer": "a", "facts": ["x", ["y", "z"]]},
        {"question": "R", "answer": "x<AND>y"},
    ]
    assert [row.facts for row in read(rows)] == ["x<AND>y<OR>z", "x<AND>y"]
