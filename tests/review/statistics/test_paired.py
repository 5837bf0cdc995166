import pytest
from scipy.stats import ttest_rel
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests

from review.statistics.paired import holm, mcnemar, paired_interval
from review.statistics.proportions import wilson

SPLITS = [(0, 1), (5, 0), (3, 9), (7, 7), (8, 7), (120, 161), (40_000, 40_900)]


@pytest.mark.parametrize(("fixes", "regressions"), [(0, 0), *SPLITS])
def test_the_exact_test_equals_statsmodels(fixes, regressions):
    theirs = their_mcnemar([[0, fixes], [regressions, 0]], exact=True).pvalue
    assert mcnemar(fixes, regressions) == pytest.approx(theirs, rel=1e-9)


@pytest.mark.parametrize(("fixes", "regressions"), [s for s in SPLITS if s[0] != s[1]])
def test_the_interval_ends_at_zero_at_the_level_of_statsmodels_score_test(fixes, regressions):
    table = [[0, fixes], [regressions, 0]]
    level = 1 - their_mcnemar(table, exact=False, correction=False).pvalue
    ends = paired_interval(fixes, regressions, 3 * (fixes + regressions), level)
    assert min(map(abs, ends)) == pytest.approx(0, abs=1e-9)


def test_where_every_task_differs_the_interval_is_wilsons():
    assert paired_interval(12, 30, 42) == pytest.approx([2 * end - 1 for end in wilson(12, 42)])


def test_on_many_tasks_the_interval_meets_scipys_paired_one():
    first, second = [0] * 300 + [1] * 2900, [1] * 300 + [0] * 200 + [1] * 2700
    theirs = ttest_rel(second, first).confidence_interval()
    assert paired_interval(300, 200, 3200) == pytest.approx(tuple(theirs), abs=2e-4)


def test_runs_that_never_differ_still_get_a_width():
    assert paired_interval(0, 0, 50) == pytest.approx((-wilson(0, 50).high, wilson(0, 50).high))


def test_holms_adjustment_equals_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.012, 0.012, 0.3]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
