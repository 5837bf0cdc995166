from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from ..comparison import Comparison
from ..text import Text

Values = Mapping[str, float | None]
Measure = Callable[[Comparison], Values]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    description: str
    measure: Measure  # may report companions, such as precision beside F1
    main: bool = True  # otherwise only on request, through `extra_metrics`


def metric(name: str, description: str, *, main: bool = True) -> Callable[[Measure], Metric]:
    return lambda measure: Metric(name, description, measure, main)


def once_per_text(derive: Callable[[Text], T]) -> Callable[[Text], T]:
    def remembered(text: Text) -> T:
        found = text.derived.get(derive)
        if found is None:
            found = text.derived[derive] = derive(text)
        return found

    return remembered


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
