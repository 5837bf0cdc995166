"""Each aspect's mean, shares and agreement, from the marks that result rows give. No Django."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from review.ledger.scorecards.aspects import Aspect, column_key
from review.statistics.alpha import krippendorffs_alpha

Marks = Sequence[Mapping[str, Any]]  # of one result


def scorecard_figures(aspects: Sequence[Aspect], results: Iterable[Marks]) -> dict[str, Any]:
    """By aspect. Every result counts once, however many people marked it."""
    marked = list(results)
    return {aspect.name: _figures(aspect, marked) for aspect in aspects}


def values_of(aspect: Aspect, marks: Marks, *, judge: bool = False) -> list[Any]:
    """People's replies, or else the judge's."""
    return [mark["value"] for mark in _marks_on(aspect, marks, judge)]


def number_of(aspect: Aspect, marks: Marks, *, judge: bool = False) -> float | None:
    """A result's value on a scale, or its share of yes. None if it has no such mark."""
    values = values_of(aspect, marks, judge=judge)
    return fmean(values) if values and aspect.is_numeric else None


def shares_of(aspect: Aspect, marks: Marks, *, judge: bool = False) -> dict[str, float] | None:
    """For each option, the share of a result's marks that have it. None if it has no mark."""
    values = values_of(aspect, marks, judge=judge)
    chosen = Counter(option for value in values for option in _options(aspect, value))
    return {option: count / len(values) for option, count in chosen.items()} if values else None


def _marks_on(aspect: Aspect, marks: Marks, judge: bool) -> Marks:
    key = column_key(aspect.name)
    return [m for m in marks if m["judge"] == judge and column_key(m["aspect"]) == key]


def _options(aspect: Aspect, value: Any) -> set[str]:
    if aspect.kind == "yes_no":
        return {"yes" if value else "no"}
    if aspect.kind == "spans":
        return {span["label"] for span in value}
    return set() if aspect.kind == "text" else set(map(str, _as_list(value)))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _figures(aspect: Aspect, results: list[Marks]) -> dict[str, Any]:
    shares = [found for marks in results if (found := shares_of(aspect, marks)) is not None]
    offered = ("yes", "no") if aspect.kind == "yes_no" else map(str, aspect.values)
    options = list(dict.fromkeys([*offered, *sorted(set().union(*shares))]))
    units = _units(aspect, results)
    return {
        "question": aspect.question,
        "kind": aspect.kind,
        "results": len(shares),
        "marks": sum(len(values_of(aspect, marks)) for marks in results),
        "mean": _mean(number_of(aspect, marks) for marks in results),
        "shares": {option: _mean(each.get(option, 0) for each in shares) for option in options},
        "alpha": _alpha(aspect, units, options),
        "marked_twice": len(units),
        "judge_mean": _mean(number_of(aspect, marks, judge=True) for marks in results),
    }


def _mean(numbers: Iterable[float | None]) -> float | None:
    known = [number for number in numbers if number is not None]
    return fmean(known) if known else None


def _units(aspect: Aspect, results: list[Marks]) -> list[list[Any]]:
    """Each result's unaided marks, where it has two or more."""
    unaided = (
        [mark.get("unaided", mark["value"]) for mark in _marks_on(aspect, marks, False)]
        for marks in results
    )
    units = ([value for value in values if value is not None] for values in unaided)
    return [unit for unit in units if len(unit) > 1]


def _alpha(aspect: Aspect, units: list[list[Any]], options: list[str]) -> float | None:
    if aspect.kind == "text":
        return None
    if aspect.kind in ("any_of", "spans"):  # each option is a yes or no of its own
        units = [
            [o in _options(aspect, value) for value in unit] for unit in units for o in options
        ]
    return krippendorffs_alpha(units, ordinal=aspect.kind == "scale")
