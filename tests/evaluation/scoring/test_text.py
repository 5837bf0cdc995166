import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.scoring.cleaning import without_reasoning
from evaluation.scoring.text import Text, normalise


@pytest.mark.parametrize(
    "spellings",
    [
        ("1,000", "1000.0", "one thousand", "a thousand", "1 000", "1e3", "１０００"),
        ("-5", "−5", "minus five", "negative 5"),
        ("0.5", ".50", "1/2", "½", r"$\frac{1}{2}$"),
        ("1205", "one thousand two hundred and five"),
        ("$1.5 million", "$1,500,000"),
        ("Bogotá", "Bogota\u0301", "BOGOTÁ"),
        ("the U.S.A.", "USA", "u.s.a"),
        ("5km", "5 km", "**5 km**"),
        ("O'Neill", "O’Neill"),
        ("salt & pepper", "Salt and pepper!", "salt &amp; pepper"),
        ("2⁵", "2^5", "2^{5}"),
        ("1914-1918", "1914 – 1918"),
    ],
)
def test_spellings_of_one_thing_normalise_alike(spellings):
    assert len({normalise(text) for text in spellings}) == 1


@pytest.mark.parametrize(
    "texts",
    [
        ("-5", "5"),
        ("3.5", "35", "3 5", "3"),
        ("2⁵", "25", "2"),
        ("C++", "C", "C#"),
        ("A", "The", "The The", ""),
        ("vitamin A", "vitamin"),
        ("1½", "11/2"),
        ("x > 1", "x < 1", "x 1"),
        ("$5", "€5", "5", "5%"),
        ("?", "!", ""),
        ("año", "ano"),
        ("1" * 60, "1" * 59 + "2"),
    ],
)
def test_normalising_keeps_meaning(texts):
    assert len({normalise(text) for text in texts}) == len(texts)


def test_a_script_without_spaces_gets_tokens():
    assert Text("首都是北京。").tokens == list("首都是北京")


@pytest.mark.parametrize(
    ("response", "answer"),
    [
        ("<think>Lyon</think>Paris", "Paris"),
        ("<THINK>a</THINK><think>b</think>Paris", "Paris"),
        ("Lyon, surely</think>Paris", "Paris"),
        ("Paris<think>or Lyon</think>", "Paris"),
        ("<think>Paris, and it never ends", ""),
        ("1 < 2", "1 < 2"),
    ],
)
def test_reasoning_is_not_the_answer(response, answer):
    assert without_reasoning(response) == answer


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("0123456789.,-/^$e½ anthe"))
def test_any_text_has_tokens_that_stand_in_order_within_it(raw):
    text = Text(raw)
    assert all(token and " " not in token for token in text.tokens)
    assert len(text.tokens) == len(text.starts) == len(text.ends)
    assert text.starts == sorted(text.starts)
    assert all(0 <= a < b <= len(text.clean) for a, b in zip(text.starts, text.ends, strict=True))
