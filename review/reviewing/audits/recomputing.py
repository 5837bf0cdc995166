"""An audit's figures again, from a report's files alone. No Django, and no database."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from review.ledger.verdicts.counts import NO_REFERENCE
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
    wanted, places = set(description["sample"]), {}
    people, passed, scored, passes, open_tasks = bytearray(), bytearray(), 0, 0, False
    for place, row in enumerate(rows):
        people.append(label_of(row["verdict"], row["verdict_source"], row["critical"]))
        passed.append(bool(row["passed"]))
        if row["verdict"] != "excluded" and row["passed"] is not None:
            scored, passes = scored + 1, passes + bool(row["passed"])
        open_tasks |= row["profile"] == NO_REFERENCE and row["verdict"] != "excluded"
        if row["task_id"] in wanted:
            places[row["task_id"]] = place
    design = Design(
        np.array(description["strata"], dtype=np.uint8),
        np.array(description["guesses"], dtype=np.uint8),
        np.array([places[task_id] for task_id in description["sample"]], dtype=np.intp),
        earlier=tuple(map(int, description.get("earlier", ()))),
    )
    if not len(design.strata) == len(design.guesses) == len(people):
        raise ValueError(f"The audit describes {len(design.strata):,} rows, not {len(people):,}.")
    return figures_of(
        design,
        Labels(np.frombuffer(people, dtype=np.uint8), np.frombuffer(passed, dtype=bool)),
        audit=description["audit"],
        criteria=Criteria(description["least_accuracy"], description["most_critical"]),
        pass_rate=passes / scored if scored else None,
        open_tasks=open_tasks,
    )
