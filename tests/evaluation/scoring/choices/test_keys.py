import pytest

from evaluation.scoring.choices import key_letter

RIVERS = ["Nile", "Amazon", "Yellow River", "Po"]


@pytest.mark.parametrize(
    "key",
    ["B", " b ", "(B)", "B.", "B)", "Ｂ", "Option B", "B. Amazon", "(B) amazon", "B - Amazon",
     "B Amazon", "Amazon", "AMAZON."],
)  # fmt: skip
def test_a_key_may_be_a_label_a_text_or_both(key):
    assert key_letter(key, RIVERS) == "B"


@pytest.mark.parametrize("key", ["", "E", "(E)", "AB", "Rhine", "B. Nile", "1", "Yellow"])
def test_a_key_that_is_no_option_has_no_letter(key):
    assert key_letter(key, RIVERS) is None


def test_a_capital_in_range_is_a_label_even_where_options_are_letters():
    groups = ["B", "A", "AB", "O"]
    assert [key_letter(key, groups) for key in ("A", "AB", "O")] == ["A", "C", "D"]


def test_text_keeps_its_meaning():
    assert key_letter("Aa", ["AA", "Aa", "aa"]) == "B"
    assert key_letter("2⁵", ["25", "2⁵"]) == "B"
    assert key_letter("B. 2⁵", ["25", "2⁵"]) == "B"
    assert key_letter("E. coli", ["Yeast", "E. coli", "Mould", "Algae", "Moss"]) == "B"
