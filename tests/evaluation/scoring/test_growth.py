import sys

import pytest

from benchmarks.repeated_units import TASKS, answered, units
from evaluation.scoring import Scorer, ScoringConfig, cleaning
from tests.homes import sqlite_pass

pytestmark = sqlite_pass
SCORER = Scorer(ScoringConfig(similarity="lexical"))


def calls_for(case):
    count = 0

    def count_one(*_):
        nonlocal count
        count += 1

    sys.setprofile(count_one)
    try:
        list(SCORER.score([case]))
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("name", TASKS)
def test_ten_times_the_answer_takes_at_most_twelve_times_the_calls(name):
    for unit in ["The capital is not Paris but 5. ", "A. ", "5 or {", *units(2, seed=len(name))]:
        small, large = (calls_for(answered(TASKS[name], unit, size)) for size in (300, 3000))
        assert large <= 12 * small, unit


def test_a_match_of_mathematics_takes_at_most_two_dollar_signs_a_side():
    """Taking them all, and giving them back one by one, cost the square of their number."""
    assert cleaning.clean("$$$$x$$$$") == "$$x$$"
