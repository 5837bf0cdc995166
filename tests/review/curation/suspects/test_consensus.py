import numpy as np

from review.curation.suspects.consensus import SILENT, consensus, votes


def simulated(abilities, tasks=600, seed=0):
    """Runs that share each task's ease, and whose errors scatter over three rivals."""
    generator = np.random.default_rng(seed)
    logits = generator.normal(0, 1.5, (tasks, 1)) + np.array(abilities)
    right = generator.random(logits.shape) < 1 / (1 + np.exp(-logits))
    return np.where(right, 0, generator.integers(1, 4, logits.shape))


def chances(answers, *extra, slices=None):
    answers = np.vstack([answers, *extra])
    slices = np.zeros(len(answers), dtype=int) if slices is None else slices
    return consensus(answers, np.full(len(answers), 4), slices).key_wrong


def test_planted_wrong_keys_come_first():
    answers = simulated([2, 2, 1.5, 1, 1, 0.5, 0])
    answers[:20] = np.choose(answers[:20], [1, 0, 2, 3])
    assert (np.argsort(-chances(answers))[:30] < 20).sum() >= 16


def test_good_runs_against_the_key_count_for_more_than_poor_ones():
    answers = simulated([3, 3, 3, -1, -1, -1])
    good, poor = chances(answers, [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1])[-2:]
    assert good > 20 * poor


def test_copies_of_a_run_share_one_vote():
    answers = simulated([1, 1, 1, 1, 1])
    shared = votes(np.column_stack([answers, answers[:, 0], answers[:, 0]]))
    assert 0.9 < shared[[0, 5, 6]].sum() < 1.1
    assert shared[1:5].min() > 0.8


def test_silence_is_no_vote_against_the_key():
    quiet, against = chances(simulated([1] * 4), [0, SILENT, SILENT, SILENT], [0, 1, 1, 1])[-2:]
    assert 10 * quiet < against


def test_the_same_votes_count_for_more_in_a_slice_full_of_wrong_keys():
    answers = simulated([2] * 6)
    answers[:40] = 1
    slices = np.array([1] * 100 + [0] * 500 + [1, 0])
    there, elsewhere = chances(answers, *[[1, 1, 1, 1, 0, 2]] * 2, slices=slices)[-2:]
    assert there > 2 * elsewhere
