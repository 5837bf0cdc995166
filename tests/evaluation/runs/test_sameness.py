import pytest

from evaluation.runs.sameness import answer_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Miss Austen", "  miss\u00a0Austen\r\n"),
        ("It is 5 mW. That is all.", "it is 5 mW.\nthat is all."),
        ("A dog", "a dog"),
        ("No", "no"),
        ("Bogotá", "Bogota\u0301"),
    ],
)
def test_spacing_and_a_sentences_capital_do_not_count(one, other):
    assert answer_key(one) == answer_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mW", "MW"),
        ("5 mW", "5 MW"),
        ("Mg", "mg"),
        ("M", "m"),
        ("US", "us"),
        ("It is Polish", "It is polish"),
        ("Paris", "Paris?"),
        ("3 4", "34"),
        ("2⁵", "25"),
    ],
)
def test_anything_else_does(one, other):
    assert answer_key(one) != answer_key(other)


def test_a_lone_letter_is_the_same_option_in_either_case():
    assert answer_key("b", has_choices=True) == answer_key("B", has_choices=True)


def test_no_answer_is_the_same_as_nothing_but_an_empty_one_has_a_key():
    assert answer_key(None) == ""
    assert answer_key("") == answer_key(" ") != ""
