"""Which tasks an audit asks about, and in what order. Arrays in and out: no Django."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

OUTSIDE, KNOWN, FIRST_STRATUM = 0, 1, 2
SURE = 250  # a guess is kept in one byte, as a share of this
LABELS_A_STRATUM = 20
MOST_STRATA = 12
# Added to each row's expected variance, so that rows which the metric is sure of are sampled too.
DISTRUST = 0.015


@dataclass(frozen=True)
class Frame:
    """One row a run, one column a task."""

    present: np.ndarray  # the run has a graded result
    known: np.ndarray  # people have decided it
    guesses: np.ndarray  # its chance of being correct, from 0 to SURE

    @property
    def open(self) -> np.ndarray:
        return self.present & ~self.known

    @property
    def open_tasks(self) -> np.ndarray:
        return np.flatnonzero(self.open.any(axis=0))

    def doubts(self) -> np.ndarray:
        return np.sqrt(self.variances().mean(axis=0) + DISTRUST)

    def variances(self) -> np.ndarray:
        chance = self.guesses / SURE
        return np.where(self.open, chance * (1 - chance), 0.0)


@dataclass(frozen=True)
class Plan:
    strata: np.ndarray  # of each task
    quotas: dict[int, int]  # how many tasks to draw from each stratum


@dataclass(frozen=True)
class Design:
    """What a drawn audit froze for one of its runs."""

    strata: np.ndarray
    guesses: np.ndarray
    sample: np.ndarray  # columns of the frame, in serving order
    weights: np.ndarray | None = None  # how many tasks each row stands for, once it is folded
    earlier: tuple[int, ...] = ()  # the sample's length before each extension

    def stages(self) -> list["Design"]:
        """As it was drawn, and after each extension."""
        ends = (*self.earlier, len(self.sample))
        return [
            replace(self, sample=self.sample[:end], earlier=ends[:at])
            for at, end in enumerate(ends)
        ]


def plan(frame: Frame, size: int) -> Plan:
    """Strata that each hold about as much doubt, with labels in proportion to it (Neyman)."""
    strata = np.full(frame.present.shape[1], KNOWN, dtype=np.uint8)
    tasks = frame.open_tasks
    if not len(tasks):
        return Plan(strata, {})
    size = min(size, len(tasks))
    spread = frame.doubts()[tasks]
    lean = np.where(frame.open, frame.guesses - SURE / 2, 0).sum(axis=0)[tasks]
    # From surely wrong, through doubtful, to surely right.
    places = np.where(lean < 0, spread - 1, 1 - spread).round(3)
    count = min(MOST_STRATA, max(size // LABELS_A_STRATUM, 2 if size >= 12 else 1))
    cut = _cut(places, spread, count, least=min(4, size) / size)
    strata[tasks] = cut + FIRST_STRATUM
    quotas = _share_out(size, np.bincount(cut, spread), np.bincount(cut))
    return Plan(strata, dict(enumerate(quotas, FIRST_STRATUM)))


def _cut(places: np.ndarray, doubt: np.ndarray, count: int, least: float) -> np.ndarray:
    """Numbers from 0. Equal places stay together, and no stratum has under `least` of the doubt."""
    _, level_of = np.unique(places, return_inverse=True)
    mass = np.bincount(level_of, doubt) / doubt.sum()
    bands = np.floor((mass.cumsum() - mass / 2) * count)
    _, bands = np.unique(bands, return_inverse=True)
    while len(shares := np.bincount(bands, mass)) > 1 and shares.min() < least:
        bands = bands - (bands >= max(int(shares.argmin()), 1))
    return bands[level_of]


def _share_out(size: int, doubt: np.ndarray, sizes: np.ndarray) -> list[int]:
    """Whole numbers that add up to `size`. A stratum that is too small is drawn whole."""
    whole = np.zeros(len(sizes), dtype=bool)
    ideal = size * doubt / doubt.sum()
    while (over := ideal > sizes + 1e-9).any():
        whole |= over
        rest = (size - sizes[whole].sum()) / (doubt[~whole].sum() or 1)
        ideal = np.where(whole, sizes, rest * doubt)
    quotas = np.floor(ideal + 1e-9).astype(int)
    quotas[np.argsort(quotas - ideal, kind="stable")[: size - quotas.sum()]] += 1
    return quotas.tolist()


def draw(frame: Frame, size: int, seed: int) -> list[Design]:
    """One design a run. Every start of the sample is itself a stratified random sample."""
    planned = plan(frame, size)
    # A redraw with the same seed must not reuse the keys that picked the rows now known.
    sample = _sample(planned, f"{seed}/{len(frame.open_tasks)}")
    strata = np.where(frame.open, planned.strata, np.where(frame.present, KNOWN, OUTSIDE))
    return [
        Design(own.astype(np.uint8), guesses, sample)
        for own, guesses in zip(strata, frame.guesses, strict=True)
    ]


def frozen_frame(designs: Sequence[Design]) -> Frame:
    strata = np.array([design.strata for design in designs])
    return Frame(strata != OUTSIDE, strata == KNOWN, np.array([d.guesses for d in designs]))


def extension(designs: Sequence[Design], size: int, seed: int, gone: np.ndarray) -> np.ndarray:
    """More tasks from the frozen strata, bar those that are `gone`.

    No label has a say in which, so the longer sample is as random as one drawn at once.
    """
    strata = np.max([design.strata for design in designs], axis=0)
    strata[designs[0].sample] = strata[gone] = OUTSIDE
    left = strata >= FIRST_STRATUM
    names, numbers = np.unique(strata[left], return_inverse=True)
    if not len(names):
        return np.zeros(0, dtype=np.intp)
    doubt = np.bincount(numbers, frozen_frame(designs).doubts()[left])
    quotas = _share_out(min(size, len(numbers)), doubt, np.bincount(numbers))
    planned = Plan(strata, dict(zip(names.tolist(), quotas, strict=True)))
    return _sample(planned, f"{seed}/after {len(designs[0].sample)}")


def _sample(planned: Plan, seed: str) -> np.ndarray:
    """The strata's draws, interleaved evenly."""
    keys = _random_keys(seed, len(planned.strata) + 256)
    drawn, turns = [np.zeros(0, dtype=np.intp)], [np.zeros(0)]
    for stratum, quota in planned.quotas.items():
        members = np.flatnonzero(planned.strata == stratum)
        drawn.append(members[np.argsort(keys[members], kind="stable")[:quota]])
        turns.append((np.arange(quota) + keys[-stratum]) / quota)
    return np.concatenate(drawn)[np.argsort(np.concatenate(turns), kind="stable")]


def _random_keys(seed: str, count: int) -> np.ndarray:
    """Uniform in [0, 1), and the same for a seed on any machine and version of NumPy."""
    raw = np.frombuffer(hashlib.shake_256(seed.encode()).digest(8 * count), dtype="<u8")
    return (raw >> np.uint64(11)) / 2.0**53
