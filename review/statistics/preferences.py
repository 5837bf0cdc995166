"""Win rates and strengths, from outcomes between 0 (the first won) and 1 (the second did)."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .paired import paired_interval
from .proportions import Interval, normal_quantile


class Wins(NamedTuple):
    """One task. With several rulings on it, each is a share; what is left is a tie."""

    first: float
    second: float

    @property
    def outcome(self) -> float:
        return (1 + self.second - self.first) / 2


class Rate(NamedTuple):
    rate: float
    low: float
    high: float


def win_rate(tasks: Sequence[Wins]) -> Rate:
    """The second's, with ties as half. It is a paired difference, so its interval is Tango's."""
    first, second = map(sum, zip(*tasks, strict=True))
    ends = paired_interval(second, first, len(tasks))
    return Rate(*((1 + gap) / 2 for gap in ((second - first) / len(tasks), *ends)))


class Game(NamedTuple):
    task: Hashable
    first: int
    second: int
    outcome: float


def bradley_terry(players: int, games: Sequence[Game]) -> list[tuple[float, Interval]]:
    """Each player's log strength against their mean. Games must connect all of them.

    Each two who met get one more win each, so that an unbeaten player's strength is finite. The
    intervals are sandwich ones, with the games of one task as one observation.
    """
    import choix  # slow to load
    import numpy as np

    tasks = {task: at for at, task in enumerate(dict.fromkeys(game.task for game in games))}
    rows = [(tasks[game.task], *game[1:]) for game in games]
    met = sorted({(min(game[1:3]), max(game[1:3])) for game in games})
    made_up = [(one, other, outcome) for one, other in met for outcome in (0.0, 1.0)]
    rows += [(at, *game) for at, game in enumerate(made_up, len(tasks))]
    task, first, second, outcome = map(np.array, zip(*rows, strict=True))
    wins = np.zeros((players, players))
    np.add.at(wins, (second, first), outcome)
    np.add.at(wins, (first, second), 1 - outcome)
    strengths = choix.ilsr_pairwise_dense(wins, max_iter=10_000)

    sides = np.eye(players)[second] - np.eye(players)[first]
    chance = 1 / (1 + np.exp(-sides @ strengths))
    bread = np.linalg.pinv(sides.T @ (sides * (chance * (1 - chance))[:, None]), rcond=1e-10)
    scores = np.zeros((task.max() + 1, players))
    np.add.at(scores, task, sides * (outcome - chance)[:, None])
    margins = normal_quantile() * np.sqrt(((scores @ bread) ** 2).sum(axis=0))
    ends = zip(strengths.tolist(), margins.tolist(), strict=True)
    return [(centre, Interval(centre - half, centre + half)) for centre, half in ends]
