import pytest
from scipy.stats import binomtest

from review.statistics.proportions import clopper_pearson, wilson

RATES = [(0, 1), (1, 1), (0, 40), (3, 40), (40, 40), (401, 500), (999_000, 1_000_000)]


@pytest.mark.parametrize(("ours", "method"), [(wilson, "wilson"), (clopper_pearson, "exact")])
@pytest.mark.parametrize("confidence", [0.9, 0.95])
def test_intervals_equal_scipys(ours, method, confidence):
    for hits, total in RATES:
        theirs = binomtest(hits, total).proportion_ci(confidence, method)
        assert ours(hits, total, confidence) == pytest.approx(tuple(theirs), abs=1e-9)


@pytest.mark.parametrize("interval", [wilson, clopper_pearson])
def test_no_rows_rule_nothing_out_and_impossible_counts_are_refused(interval):
    assert interval(0, 0) == (0, 1)
    with pytest.raises(ValueError, match="not a rate"):
        interval(3, 2)
