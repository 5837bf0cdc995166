"""Figures for several samples of each task. The tasks are what is counted, not the samples."""

from collections.abc import Callable, Mapping
from math import comb
from typing import NamedTuple

from review.statistics.proportions import wilson

Tasks = Mapping[tuple[int, int], int]  # (samples, those that are right) -> how many tasks


class Figure(NamedTuple):
    value: float
    low: float
    high: float


def pass_at(tasks: Tasks, k: int) -> Figure:
    """The chance that one of k samples is right, without bias (Chen et al., 2021)."""
    return _mean(tasks, k, lambda n, right: 1 - comb(n - right, k) / comb(n, k))


def all_right(tasks: Tasks, k: int) -> Figure:
    return _mean(tasks, k, lambda n, right: comb(right, k) / comb(n, k))


def consistency(tasks: Tasks) -> Figure:
    """The share of tasks whose samples are all right or all wrong."""
    return _mean(tasks, 2, lambda n, right: right in (0, n))


def _mean(tasks: Tasks, least: int, of_task: Callable[[int, int], float]) -> Figure:
    """A task's figure lies from 0 to 1, so it varies no more than a single answer would."""
    enough = {task: count for task, count in tasks.items() if task[0] >= least}
    total = sum(enough.values())
    hits = min(total, sum(of_task(*task) * count for task, count in enough.items()))
    return Figure(hits / total, *wilson(hits, total))
