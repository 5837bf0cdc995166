from collections import Counter

import pytest

from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.reporting.runs import ratings

NO_JUDGE = {"rescued": 0, "failures": 0}


def counts(results=500, accuracy=0.9, mean=0.9, **more):
    correct = round(results * accuracy)
    total = round(mean * results * Tally.UNIT)
    return Counts(
        results, correct=correct, incorrect=results - correct, adjudicated_sum=total, **more
    )


def points(found, judge=None, audited=None):
    return sum(c.points for c in ratings.concerns(found, NO_JUDGE | (judge or {}), audited))


def test_the_frameworks_example_is_moderate_strong_with_medium_reliability():
    example = counts(accuracy=0.806, mean=0.854, flagged=122)
    assert ratings.capability(example, None) == "Moderate-Strong"
    assert ratings.reliability(points(example, {"rescued": 2})) == "Medium"


@pytest.mark.parametrize(
    ("accuracy", "mean", "rating"),
    [
        (0.85, 0.80, "Strong"),
        (0.9, 0.79, "Moderate-Strong"),
        (0.5, 0.5, "Mixed"),
        (0.9, 0.4, "Weak"),
    ],
)
def test_capability_needs_both_accuracy_and_mean_score(accuracy, mean, rating):
    assert ratings.capability(counts(accuracy=accuracy, mean=mean), None) == rating


def test_an_audited_estimate_alone_sets_the_rating():
    assert ratings.capability(counts(accuracy=0.1, mean=0.1), {"estimate": 0.86}) == "Strong"


def test_a_run_with_nothing_graded_is_not_called_weak():
    assert ratings.capability(Counts(results=3, unscored=3), None) is None


@pytest.mark.parametrize(
    ("found", "judge", "expected"),
    [
        (counts(), None, 0),
        (counts(results=49), None, 1),
        (counts(flags=Counter(reference_shape_warning=25)), None, 0),
        (counts(flags=Counter(reference_shape_warning=26)), None, 2),
        (counts(undecided_doubtful=201), None, 1),
        (counts(undecided_flags=Counter(metric_disagreement=126)), None, 1),
        (counts(), {"rescued": 25}, 2),
        (counts(unscored=1), {"failures": 1}, 1),
    ],
)
def test_each_concern_costs_its_points(found, judge, expected):
    assert points(found, judge) == expected


def test_only_a_finished_tight_audit_clears_doubt_and_rescues():
    doubtful, judge = counts(undecided_doubtful=300, unscored=1), {"rescued": 30}
    audit = {"low": 0.80, "high": 0.85, "finished": True}
    assert points(doubtful, judge, audit) == 1
    assert points(doubtful, judge, audit | {"finished": False}) == 4
    assert points(doubtful, judge, audit | {"high": 0.87}) == 4


@pytest.mark.parametrize(
    ("capability", "reliability", "posture"),
    [
        ("Strong", "Low", "Interpret With Caution"),
        ("Strong", "Medium", "Targeted Review Recommended"),
        ("Mixed", "High", "Targeted Review Recommended"),
        ("Moderate-Strong", "High", "Directionally Reliable"),
    ],
)
def test_posture_follows_from_both(capability, reliability, posture):
    assert ratings.posture(capability, reliability) == posture
