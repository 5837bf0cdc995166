"""An audit's figures again, from a report's files alone. No Django, and no database."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from review.ledger.marks.figures import Marks, scorecard_figures
from review.ledger.scorecards.aspects import Aspect
from review.ledger.verdicts.counts import NO_REFERENCE
from review.reviewing.audits.aspects import Marked, with_estimates
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.design import Design
from review.reviewing.audits.figures import Labels, figures_of, label_of

METHOD = "stratified-residuals-2"
_KNOWN = (METHOD, "stratified-residuals-1")  # the first is the second with no extension


def recompute(
    description: Mapping[str, Any], rows: Iterable[Mapping[str, Any]]
) -> dict[str, Any] | None:
    """An audit's `figures`, from its description and the run's result rows in order."""
    try:
        return _recompute(description, rows)
    except (KeyError, TypeError, IndexError, OverflowError) as error:
        raise ValueError(f"The audit's description does not fit the rows: {error!r}.") from error


def _recompute(
    description: Mapping[str, Any], rows: Iterable[Mapping[str, Any]]
) -> dict[str, Any] | None:
    if description["method"] not in _KNOWN:
        raise ValueError(f"This release does not know the method {description['method']!r}.")
    if description.get("withdrawn"):
        return None
    read = _Rows(rows, set(description["sample"]))
    return figures_of(
        read.design(description),
        read.labels,
        audit=description["audit"],
        criteria=Criteria(description["least_accuracy"], description["most_critical"]),
        pass_rate=read.passes / read.scored if read.scored else None,
        open_tasks=read.open_tasks,
    )


def recompute_scorecard(
    aspects: Sequence[Aspect],
    descriptions: Sequence[Mapping[str, Any]],
    rows: Iterable[Mapping[str, Any]],
) -> dict[str, Any]:
    """The summary's `scorecard`. Each row's `marks` are those on these aspects as they now are."""
    live = [each for each in descriptions if not each.get("withdrawn")]
    read = _Rows(rows, {task_id for each in live for task_id in each["sample"]}, with_marks=True)
    audits = {
        each["audit"]: Marked(read.design(each), read.labels.people, read.marks) for each in live
    }
    return with_estimates(scorecard_figures(aspects, read.marks.values()), aspects, audits)


class _Rows:
    """What audits need of a run's rows, from one pass over them."""

    def __init__(
        self, rows: Iterable[Mapping[str, Any]], sampled: set[str], with_marks: bool = False
    ) -> None:
        self.scored, self.passes, self.open_tasks = 0, 0, False
        self.marks: dict[int, Marks] = {}
        self._places, people, passed = {}, bytearray(), bytearray()
        for place, row in enumerate(rows):
            people.append(label_of(row["verdict"], row["verdict_source"], row["critical"]))
            passed.append(bool(row["passed"]))
            if row["task_id"] in sampled:
                self._places[row["task_id"]] = place
            if row["verdict"] != "excluded":
                self.scored += row["passed"] is not None
                self.passes += bool(row["passed"])
                self.open_tasks |= row["profile"] == NO_REFERENCE
                if with_marks and row.get("marks"):
                    self.marks[place] = row["marks"]
        self.labels = Labels(np.frombuffer(people, np.uint8), np.frombuffer(passed, bool))

    def design(self, description: Mapping[str, Any]) -> Design:
        design = Design(
            np.array(description["strata"], dtype=np.uint8),
            np.array(description["guesses"], dtype=np.uint8),
            np.array([self._places[task_id] for task_id in description["sample"]], dtype=np.intp),
            earlier=tuple(map(int, description.get("earlier", ()))),
        )
        if not len(design.strata) == len(design.guesses) == (size := len(self.labels.people)):
            raise ValueError(f"The audit describes {len(design.strata):,} rows, not {size:,}.")
        return design
