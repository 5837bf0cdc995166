"""The chance that each task's key is wrong, from the runs' answers alone.

Dawid and Skene's model, with the key as one more annotator, and fitted by EM. Models are not
independent witnesses, so three things are added:

- Each task has an ease, which every run shares: a run is right with chance sigmoid(ability + ease).
- Wrong answers herd. They are drawn from a Pólya urn, more or less concentrated by task.
- Runs that nearly copy each other share one vote.

Herding and the key's error rate differ by slice, each drawn towards the whole dataset's. Ease does
not: a slice full of wrong keys would pass for a hard one.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln, logsumexp, softmax

SILENT = -1  # no answer. 0 is the key, and 1, 2... are its rivals, the most popular first
RIVALS = 3  # that are each tried as the truth; a last hypothesis stands for every other answer

_EASES = np.arange(-9.0, 12.1, 1.5)
_HERDING = (0.1, 1.0, 10.0)  # an urn's concentration: from one lure for all, to scattered guesses
_KEY_ERRORS, _KEY_ERRORS_WEIGHT = 0.03, 50  # a prior, and how many tasks it counts for
# The whole dataset counts in each slice as this many tasks. Wrong keys are rare, so need more.
_HERDING_POOL, _KEY_ERRORS_POOL = 25, 100
_SPREAD, _SPREAD_WEIGHT = 2.5, 20
_STEPS = 60


@dataclass(frozen=True)
class Consensus:
    key_wrong: np.ndarray  # for each task
    rival: np.ndarray  # for each task, the likeliest answer after the key
    accuracy: np.ndarray  # for each run, against the inferred truth
    vote: np.ndarray  # for each run; 1 unless others copy it


def consensus(answers: np.ndarray, options: np.ndarray, slices: np.ndarray) -> Consensus:
    """`answers` is tasks × runs. For each task: how many answers it could have, and its slice."""
    vote = votes(answers)
    rows, back, count = np.unique(
        np.column_stack([slices, options, answers]), axis=0, return_inverse=True, return_counts=True
    )
    model = _Model(rows[:, 2:], rows[:, 1], rows[:, 0], count, vote)
    for _ in range(_STEPS):
        model.improve()
    truth = model.posterior().sum(axis=2)
    right = np.einsum("n,nh,nhj->j", count, truth, model.right)
    accuracy = (right + 1) / (count @ model.answered + 2)
    back = back.ravel()
    rival = truth[:, 1 : RIVALS + 1].argmax(axis=1) + 1
    return Consensus(truth[:, 1:].sum(axis=1)[back], rival[back], accuracy, vote)


def votes(answers: np.ndarray) -> np.ndarray:
    """Two runs are alike as far as they differ less, for their errors, than a usual pair does."""
    runs = answers.shape[1]
    answered, failed = answers != SILENT, answers > 0
    apart = np.ones((runs, runs))
    for run in range(runs):
        both = answered & answered[:, [run]]
        differ = (both & (answers != answers[:, [run]])).sum(axis=0)
        errors = (both & failed).sum(axis=0) + (both & failed[:, [run]]).sum(axis=0)
        apart[run] = (differ + 5) / (errors + 5)  # a few shared errors do not make a copy
    pairs = apart[np.triu_indices(runs, 1)]
    usual = max(float(np.median(pairs)), 0.5) if len(pairs) else 1.0
    alike = np.clip(1 - apart / usual, 0, 1)
    np.fill_diagonal(alike, 1)
    return 1 / alike.sum(axis=1)


class _Model:
    """Arrays run over n distinct patterns of answers, h hypotheses, j runs and e eases."""

    def __init__(
        self,
        answers: np.ndarray,
        options: np.ndarray,
        slices: np.ndarray,
        count: np.ndarray,
        vote: np.ndarray,
    ) -> None:
        self.slices, self.count, self.vote = slices, count, vote
        self.answered = (answers != SILENT).astype(float)
        named = np.stack([answers == h for h in range(RIVALS + 1)], axis=1).astype(float)
        self.right = np.concatenate([named, np.zeros_like(named[:, :1])], axis=1)
        given = named[:, 1:].any(axis=2)
        others = np.maximum(options - 1, 1)
        # How a wrong key's chance is split. It is never nil for "none of the answers given".
        rest = np.maximum(others - given.sum(axis=1), 1e-9)
        self.share = np.column_stack([given, rest]) / others[:, None]
        self.urns = np.stack([self._urn(answers, others, urn) for urn in _HERDING], axis=2)
        self.herding = np.full((slices.max() + 1, len(_HERDING)), 1 / len(_HERDING))
        self.ability = np.zeros(len(vote))
        self.ease, self.spread = 2.0, _SPREAD
        self.key_errors = np.full(slices.max() + 1, _KEY_ERRORS)

    def _urn(self, answers: np.ndarray, others: np.ndarray, herding: float) -> np.ndarray:
        """The log chance of how the wrong answers fell, under each hypothesis."""
        labels = range(max(answers.max(), RIVALS) + 1)
        sizes = np.column_stack([(answers == label) @ self.vote for label in labels])
        each = (herding / others)[:, None]
        heaps = gammaln(sizes + each) - gammaln(each)
        unseen = np.zeros((len(sizes), 1))
        wrong = sizes.sum(axis=1, keepdims=True) - np.hstack([sizes[:, : RIVALS + 1], unseen])
        fell = heaps.sum(axis=1, keepdims=True) - np.hstack([heaps[:, : RIVALS + 1], unseen])
        return np.asarray(fell + gammaln(herding) - gammaln(wrong + herding))

    def _herded(self) -> np.ndarray:
        return np.asarray(self.urns + np.log(self.herding[self.slices, None] + 1e-9))

    def posterior(self) -> np.ndarray:
        logits = self.ability[:, None] + _EASES
        log = (self.right * self.vote) @ logits
        log -= ((self.answered * self.vote) @ np.logaddexp(0, logits))[:, None]
        log += logsumexp(self._herded(), axis=2, keepdims=True)
        eases = np.exp(-(((_EASES - self.ease) / self.spread) ** 2) / 2)
        errors = self.key_errors[self.slices, None]
        prior = np.column_stack([1 - errors, errors * self.share])
        joint = np.exp(log - log.max(axis=(1, 2), keepdims=True))
        joint = (joint + 1e-300) * prior[:, :, None] * eases
        return np.asarray(joint / joint.sum(axis=(1, 2), keepdims=True))

    def improve(self) -> None:
        mass = self.posterior() * self.count[:, None, None]
        truth, eases = mass.sum(axis=2), mass.sum(axis=1)
        wrong, tasks = truth[:, 1:].sum(axis=1), self.count.sum()
        urns = np.einsum("nha,nh->an", softmax(self._herded(), axis=2), truth)
        shares = [self._by_slice(urn, urn.sum() / tasks, _HERDING_POOL) for urn in urns]
        self.herding = np.column_stack(shares)
        overall = (wrong.sum() + _KEY_ERRORS * _KEY_ERRORS_WEIGHT) / (tasks + _KEY_ERRORS_WEIGHT)
        self.key_errors = self._by_slice(wrong, overall, _KEY_ERRORS_POOL)
        self.ease = (eases @ _EASES).sum() / tasks
        squares = (eases * (_EASES - self.ease) ** 2).sum()
        self.spread = np.sqrt((squares + _SPREAD**2 * _SPREAD_WEIGHT) / (tasks + _SPREAD_WEIGHT))
        # One Newton step for each ability, under a standard normal prior.
        chance, tried = expit(self.ability[:, None] + _EASES), self.answered.T @ eases
        surplus = np.einsum("nh,nhj->j", truth, self.right) - (tried * chance).sum(axis=1)
        step = (surplus - self.ability) / ((tried * chance * (1 - chance)).sum(axis=1) + 1)
        self.ability += step.clip(-1, 1)

    def _by_slice(self, sums: np.ndarray, overall: float, pool: int) -> np.ndarray:
        total, tasks = np.bincount(self.slices, sums), np.bincount(self.slices, self.count)
        return np.asarray((total + overall * pool) / (tasks + pool))
