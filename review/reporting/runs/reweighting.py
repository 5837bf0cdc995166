"""What a balanced sample says of its dataset's own mix of tasks. No Django."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from review.ledger.verdicts.counts import Counts
from review.statistics.proportions import wilson

Mix = Sequence[Sequence[Any]]  # source, category, and the number of the dataset's tasks

LEAST_SHIFT = 0.02  # the share of the sample that would have to move, to match the dataset


def reweighted(groups: Mapping[tuple[str, ...], Counts], mix: Mix) -> dict[str, Any] | None:
    """The adjudicated rate, with each source and category weighed as in the dataset.

    None where the sample has about that mix already. `covered` is the share of the dataset's
    tasks in groups that the sample reached; the figure speaks for those.
    """
    sizes = {(source, category): tasks for source, category, tasks in mix}
    cells = [(sizes[key], counts) for key, counts in groups.items() if key in sizes]
    cells = [(size, counts) for size, counts in cells if counts.rated]
    tasks, graded = sum(size for size, _ in cells), sum(counts.rated for _, counts in cells)
    if sum(abs(size / tasks - counts.rated / graded) for size, counts in cells) < 2 * LEAST_SHIFT:
        return None
    rate = sum(size * counts.rated_correct / counts.rated for size, counts in cells) / tasks
    # Kish's effective size: unequal weights make a sample worth fewer results.
    worth = max(1, round(tasks**2 / sum(size**2 / counts.rated for size, counts in cells)))
    low, high = wilson(min(rate, 1) * worth, worth)
    covered = tasks / sum(sizes.values())
    return {"estimate": rate, "low": low, "high": high, "covered": covered}


def is_balanced(sample: Mapping[tuple[str, str], int], mix: Mix) -> bool:
    """Whether these are a stratified draw's counts: equal shares, but for groups that ran out."""
    sizes = {(source, category): tasks for source, category, tasks in mix}
    if not all(sample.get(key) for key in sizes):  # too few to tell from a choice by hand
        return False
    sources: Counter[str] = Counter()
    drawn: Counter[str] = Counter()
    for key, tasks in sizes.items():
        sources[key[0]] += tasks
        drawn[key[0]] += sample.get(key, 0)
    return _even([(drawn[name], tasks) for name, tasks in sources.items()]) and all(
        _even([(sample.get(key, 0), tasks) for key, tasks in sizes.items() if key[0] == name])
        for name in sources
    )


def _even(groups: Sequence[tuple[int, int]]) -> bool:
    most = max((drawn for drawn, _ in groups), default=0)
    return all(drawn >= min(most - 1, tasks) for drawn, tasks in groups)
