import pytest

from evaluation.scoring import Case
from evaluation.scoring.evidence import evidence, reference_spans


@pytest.mark.parametrize(
    ("response", "task", "marked"),
    [
        ("It was Jane Austen.", {"expected_output": "jane austen"}, ["Jane Austen"]),
        ("<think>Paris?</think>\n It is Paris.", {"expected_output": "Paris"}, ["Paris"]),
        ("“ﬁne” — Bogota\u0301 it is", {"expected_output": "Bogotá"}, ["Bogota\u0301"]),
        ("About one thousand men", {"expected_output": "1,000"}, ["one thousand"]),
        ("On 1969-07-20, at night", {"expected_output": "night"}, ["night"]),
        ("首都是北京。", {"expected_output": "北京"}, ["北京"]),
        ("Oslo has 12 staff", {"expected_output": "x", "facts": "12<AND>Oslo"}, ["Oslo", "12"]),
        ("Miss Austen of Bath", {"expected_output": "Jane Austen"}, ["Austen"]),
        ("It is Nigeria", {"expected_output": "Niger"}, []),
        ("", {"expected_output": "Paris"}, []),
    ],
)
def test_the_matching_words_are_marked_in_the_raw_response(response, task, marked):
    spans = evidence(Case("", response, **task))
    assert [response[start:end] for start, end in spans] == marked
    assert all(start > response.rfind("</think>") for start, _ in spans)


def test_the_picked_option_is_marked():
    response = "Not A. The answer is B."
    ((start, end),) = evidence(Case("", response, "A", choices=("x", "y")))
    assert "B" in response[start:end]
    assert start > response.index("A.")


def test_the_references_side_is_marked_too():
    reference = "The cats sat on a warm mat"
    spans = reference_spans(reference, "One cat lay on the mat")
    assert [reference[start:end] for start, end in spans] == ["cats", "mat"]
