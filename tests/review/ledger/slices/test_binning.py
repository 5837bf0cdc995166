import numpy as np
import pytest

from review.ledger.slices.binning import MOST_SLICES, cell_of, is_unique, slices_of


def sliced(cells, name="x"):
    values, codes = slices_of(name, [cell_of(cell) for cell in cells])
    return dict(zip(values, np.bincount(codes).tolist(), strict=True))


def test_numbers_are_binned_alike_whether_they_came_as_numbers_or_as_text():
    numbers = [n * 2.5 for n in range(1, 21)]
    assert sliced(numbers) == sliced(map(str, numbers))
    assert list(sliced([*numbers, None]).items())[::5] == [("2.5 to 10", 4), ("(none)", 1)]


def test_a_number_that_most_cells_share_does_not_swallow_the_rest():
    assert sliced([0] * 90 + list(range(1, 13))) == {"0": 90, "1 to 12": 12}


def test_few_numbers_ids_and_padded_codes_are_slices_of_their_own():
    assert list(sliced([10, 9, "9", 2])) == [2, 9, 10]
    assert len(sliced(list(range(100, 130)) * 2, "customer_id")) == 30
    assert len(sliced([f"0{n}" for n in range(30)] * 2)) == 30


def test_lists_truths_and_blanks_have_their_slices():
    cells = [["b", "a"], ["a", "b"], True, " ", [], float("nan"), {"a": 1}]
    assert sliced(cells) == {"a, b": 2, True: 1, "(none)": 4}


def test_the_rarest_of_very_many_slices_are_put_together():
    found = sliced([f"c{n}" for n in range(MOST_SLICES)] * 3 + ["rare", "rarer"])
    assert (len(found), found["(other)"]) == (MOST_SLICES + 1, 2)


@pytest.mark.parametrize(
    ("name", "cells", "unique"),
    [
        ("trace", [f"t{n}" for n in range(20)], True),
        ("row", list(range(20)), True),
        ("ticket_id", [n * 7 for n in range(20)], True),
        ("latency", [n * 7 for n in range(20)], False),
        ("customer", [f"c{n % 8}" for n in range(20)], False),
    ],
)
def test_a_column_of_unique_values_is_told_from_a_measure(name, cells, unique):
    assert is_unique(name, cells) == unique
