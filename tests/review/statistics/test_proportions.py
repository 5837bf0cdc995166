import pytest
from scipy.stats import binomtest

from review.statistics.proportions import wilson

RATES = [(0, 1), (1, 1), (0, 40), (3, 40), (40, 40), (401, 500), (999_000, 1_000_000)]


@pytest.mark.parametrize("confidence", [0.9, 0.95])
def test_intervals_equal_scipys(confidence):
    for hits, total in RATES:
        theirs = binomtest(hits, total).proportion_ci(confidence, "wilson")
        assert wilson(hits, total, confidence) == pytest.approx(tuple(theirs), abs=1e-9)


def test_no_rows_rule_nothing_out_and_impossible_counts_are_refused():
    assert wilson(0, 0) == (0, 1)
    with pytest.raises(ValueError, match="not a rate"):
        wilson(3, 2)
