import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.reviewing.audits.design import FIRST_STRATUM, SURE, Frame, draw
from review.reviewing.audits.estimating import CORRECT, INCORRECT, Survey, correctness

ROWS = st.lists(
    st.tuples(st.integers(0, SURE), st.booleans(), st.booleans()), min_size=1, max_size=300
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(ROWS, st.integers(1, 320), st.floats(0, 1))
def test_any_frame_gives_the_size_asked_for_and_an_ordered_interval(rows, size, done):
    guesses, known, right = (np.array([column]) for column in zip(*rows, strict=True))
    (design,) = draw(Frame(np.ones_like(known), known, guesses.astype(np.uint8)), size, seed=0)
    assert len(set(design.sample)) == len(design.sample) == min(size, (~known).sum())
    assert (design.strata[design.sample] >= FIRST_STRATUM).all()
    decided = known[0].copy()
    decided[design.sample[: round(done * len(design.sample))]] = True
    labels = np.where(right[0], CORRECT, INCORRECT) * decided
    estimate, low, high = Survey.of(design, labels).mean(correctness(design, labels))
    assert 0 <= low <= estimate <= high <= 1
    assert (low == high) == decided.all()


@pytest.mark.parametrize("share", [1, 0.5])
def test_over_many_draws_the_estimate_is_unbiased_though_the_guesses_mislead(share):
    generator = np.random.default_rng(0)
    chances = generator.beta(0.6, 0.3, 600)
    right = generator.random(600) < 0.4 + 0.5 * chances
    frame = Frame(
        np.ones((1, 600), bool), np.zeros((1, 600), bool), (chances[None] * SURE).astype(np.uint8)
    )
    found = []
    for seed in range(300):
        (design,), labels = draw(frame, 100, seed), np.zeros(600, int)
        start = design.sample[: int(share * 100)]
        labels[start] = np.where(right[start], CORRECT, INCORRECT)
        found.append(Survey.of(design, labels).mean(correctness(design, labels)))
    estimates, lows, highs = np.array(found).T
    assert abs(estimates.mean() - right.mean()) < 3 * estimates.std() / np.sqrt(300)
    assert ((lows <= right.mean()) & (right.mean() <= highs)).mean() >= 0.93


@pytest.mark.parametrize(
    ("guesses", "wrong", "size"),
    [([SURE] * 400 + [0] * 100, 5, 10), ([SURE] * 120, 1, 100)],
    ids=["ten labels, and a metric that fails right answers", "nearly a census, and one error"],
)
def test_the_interval_covers_at_the_extremes_of_size(guesses, wrong, size):
    guessed, right = np.array([guesses], np.uint8), np.arange(len(guesses)) >= wrong
    frame, covered = Frame(guessed >= 0, guessed < 0, guessed), 0
    for seed in range(100):
        (design,), labels = draw(frame, size, seed), np.zeros(len(right), int)
        labels[design.sample] = np.where(right[design.sample], CORRECT, INCORRECT)
        _, low, high = Survey.of(design, labels).mean(correctness(design, labels))
        covered += low <= right.mean() <= high
    assert covered >= 95
