from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass

from ..comparison import Comparison

Values = Mapping[str, float | None]
Measure = Callable[[Comparison], Values]


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    description: str
    measure: Measure  # may report companions, such as precision beside F1
    main: bool = True  # otherwise only on request, through `extra_metrics`


def metric(name: str, description: str, *, main: bool = True) -> Callable[[Measure], Metric]:
    return lambda measure: Metric(name, description, measure, main)


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def clipped(wanted: Sequence[Hashable], given: Sequence[Hashable], present: Set[Hashable]) -> int:
    """How many two multisets share. `present` is `given` as a set; most rows need no counting."""
    common = [each for each in wanted if each in present]
    if len(common) < 2 or len(set(common)) == len(common):
        return len(common)
    return (Counter(common) & Counter(given)).total()
