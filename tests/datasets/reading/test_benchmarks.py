import pyarrow
import pyarrow.parquet
import pytest


@pytest.fixture
def parquet(tmp_path):
    def parquet(*rows):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "rows.parquet")
        return tmp_path / "rows.parquet"

    return parquet


def test_arcs_digit_labels_settle_its_keys(read, parquet):
    choices = {"text": ["2", "3", "1"], "label": ["1", "2", "3"]}
    (row,) = read(parquet({"id": "a", "question": "Q", "choices": choices, "answerKey": "2"}))
    assert (row.choices, row.expected_output) == (("2", "3", "1"), "B")


def test_headerless_mmlu_loses_no_row_and_takes_its_subject_from_the_name(read):
    reading = read("Which?,answer,id,None,x,C\nWhat?,1,2,3,4,A\n", name="virology_test.csv")
    assert [(r.input_text, r.expected_output, r.subcategory) for r in reading] == [
        ("Which?", "C", "virology"),
        ("What?", "A", "virology"),
    ]


def test_a_headerless_file_names_its_bad_row(refusal):
    content = '{"x"} is?,p,q,r,s,0\nShort?,p,q,r,1\nFine?,p,q,r,s,3\n'
    assert refusal(content) == "rows.csv, row 2: the reference is empty."


def test_triviaqa_from_hugging_face_drops_its_evidence(read, parquet):
    answer = {"value": "Rome", "aliases": ["Roma"], "normalized_aliases": ["roma"]}
    (row,) = read(
        parquet({"question_id": "t", "question": "Q", "answer": answer, "entity_pages": ["x"]})
    )
    assert (row.task_id, row.references, row.extra) == ("t", ("Rome", "Roma"), {})


def test_squad_reads_the_same_in_both_layouts(read, parquet):
    spans = [{"text": "Rome", "answer_start": 0}] * 2
    questions = [
        {"id": "a", "question": "Where?", "answers": spans},
        {"id": "b", "question": "Who?", "answers": [], "is_impossible": True},
    ]
    original = {
        "version": "v2.0",
        "data": [{"title": "T", "paragraphs": [{"context": "Rome.", "qas": questions}]}],
    }
    flat = parquet(
        {
            "id": "a",
            "question": "Where?",
            "context": "Rome.",
            "answers": {"text": ["Rome"], "answer_start": [0]},
        },
        {
            "id": "b",
            "question": "Who?",
            "context": "Rome.",
            "answers": {"text": [], "answer_start": []},
        },
    )
    for reading in (read(original), read(flat)):
        assert [(r.task_id, r.references, r.context) for r in reading] == [
            ("a", ("Rome",), "Rome."),
            ("b", ("unanswerable",), "Rome."),
        ]


@pytest.mark.parametrize(
    "context",
    [
        [["A", ["One.", " Two."]], ["B", ["Three."]]],
        {"title": ["A", "B"], "sentences": [["One.", " Two."], ["Three."]]},
    ],
)
def test_hotpotqas_paragraphs_become_the_context(read, context):
    (row,) = read(
        [{"_id": "h", "question": "Q", "answer": "yes", "supporting_facts": [], "context": context}]
    )
    assert (row.task_id, row.context) == ("h", "A: One. Two.\n\nB: Three.")


def test_natural_questions_spans_become_text(read):
    def question(id, long, short):
        annotation = {"long_answer": long, "short_answers": short, "yes_no_answer": "NONE"}
        text = "<P> Rome is the capital </P>"
        return {
            "example_id": id,
            "question_text": "Q",
            "document_text": text,
            "annotations": [annotation],
        }

    whole, nothing = {"start_token": 0, "end_token": 6}, {"start_token": -1, "end_token": -1}
    word = {"start_token": 1, "end_token": 2}
    reading = read([question(-1, whole, [word]), question(2, whole, []), question(3, nothing, [])])
    assert [(row.task_id, row.references, row.context) for row in reading] == [
        ("-1", ("Rome",), "Rome is the capital"),
        ("2", ("Rome is the capital",), ""),
    ]
    assert (
        "Questions for which no annotator found an answer were left out (row 3)." in reading.notes
    )


def test_natural_questions_from_hugging_face(read, parquet):
    annotations = {
        "long_answer": [{"start_token": 0, "end_token": 2}],
        "short_answers": [{"text": ["Rome"], "start_token": [0], "end_token": [1]}],
        "yes_no_answer": [-1],
    }
    document = {"tokens": {"token": ["Rome", "stands"]}}
    (row,) = read(
        parquet(
            {"id": "1", "question": {"text": "Q"}, "document": document, "annotations": annotations}
        )
    )
    assert (row.input_text, row.references, row.context) == ("Q", ("Rome",), "Rome stands")
