import numpy as np
import pytest

from review.statistics.proportions import wilson
from review.statistics.sequential import anytime_low, later_tail


def chance_of_ever_passing(low, rate, looks=150):
    """Exactly: the chance of each count that has not passed yet is carried from look to look."""
    waiting = np.array([1.0])
    for trials in range(1, looks + 1):
        waiting = np.convolve(waiting, [1 - rate, rate])
        successes = trials
        while low(successes, trials) > rate:
            waiting[successes], successes = 0, successes - 1
    return 1 - waiting.sum()


@pytest.mark.parametrize("rate", [0.5, 0.85])
def test_the_bound_holds_under_repeated_looks_where_wilsons_does_not(rate):
    assert chance_of_ever_passing(anytime_low, rate) <= 0.05
    assert chance_of_ever_passing(lambda *counts: wilson(*counts).low, rate) > 0.08


def test_thirty_of_thirty_clear_85_percent_and_no_trial_clears_nothing():
    assert 0.85 < anytime_low(30, 30) < 0.9
    assert anytime_low(0, 0) == anytime_low(0, 9) == 0


def test_all_later_looks_together_spend_what_the_first_does():
    assert sum(map(later_tail, range(2, 10_000))) == pytest.approx(0.025, abs=1e-5)
