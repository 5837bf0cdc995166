"""Reviewers' reasons and marks, counted, and each one's share of all errors. No Django."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from review.ledger.marks.figures import Marks, shares_of
from review.ledger.scorecards.aspects import Aspect
from review.reviewing.audits.aspects import Marked, among_errors, audited_aspect
from review.reviewing.audits.design import Design
from review.reviewing.audits.estimating import DIGITS, Survey
from review.reviewing.audits.figures import label_of

Cause = tuple[str, str]  # an aspect's name, or REASONS; and a reply to it

REASONS = "reasons"


class Said(NamedTuple):
    """What people said of one result."""

    reasons: Sequence[str]
    marks: Marks
    wrong: bool

    def causes(self, aspects: Sequence[Aspect]) -> set[Cause]:
        marked = {(a.name, value) for a in aspects for value in shares_of(a, self.marks) or ()}
        return {(REASONS, reason) for reason in self.reasons} | marked


class Audited(NamedTuple):
    design: Design
    labels: np.ndarray
    said: Mapping[int, Said]  # by the design's row


def count_causes(
    results: Iterable[Said], aspects: Sequence[Aspect], audited: Audited | None
) -> list[dict[str, Any]]:
    """The commonest first. A result counts once for a cause, however many people gave it."""
    counts: Counter[Cause] = Counter()
    errors: Counter[Cause] = Counter()
    for said in results:
        counts.update(causes := said.causes(aspects))
        errors.update(causes if said.wrong else ())
    shares = _shares(audited, aspects) if audited else {}
    return [
        {
            **{"aspect": cause[0], "value": cause[1], "results": count, "errors": errors[cause]},
            "share_of_errors": shares.get(cause),
        }
        for cause, count in sorted(counts.items(), key=lambda one: (-one[1], one[0]))
    ]


def _shares(audited: Audited, aspects: Sequence[Aspect]) -> dict[Cause, dict[str, float]]:
    """A reason is optional, so an error with none counts against each. A mark is waited for."""
    design, labels, said = audited
    survey, shares = Survey.of(design, labels), {}
    for reason in {reason for one in said.values() for reason in one.reasons}:
        given = np.zeros(len(labels))
        given[[row for row, one in said.items() if reason in one.reasons]] = 1
        if found := among_errors(survey, labels, given):
            shares[REASONS, reason] = {k: round(end, DIGITS) for k, end in found._asdict().items()}
    marked = Marked(design, labels, {row: one.marks for row, one in said.items()})
    for aspect in (aspect for aspect in aspects if not aspect.is_numeric):
        figures = audited_aspect(replace(aspect, when="incorrect"), marked) or {"shares": {}}
        shares |= {(aspect.name, value): share for value, share in figures["shares"].items()}
    return shares


def causes_from_rows(
    rows: Iterable[Mapping[str, Any]], aspects: Sequence[Aspect], audit: Mapping[str, Any] | None
) -> list[dict[str, Any]]:
    """From a report's result rows in order, and the description of its leading audit."""
    said, labels, places = {}, bytearray(), dict.fromkeys(audit["sample"] if audit else (), 0)
    for place, row in enumerate(rows):
        labels.append(label_of(row["verdict"], row["verdict_source"], row["critical"]))
        if row["task_id"] in places:
            places[row["task_id"]] = place
        standing = [d for d in row["decisions"] if d["kind"] != "judge" and not d["superseded"]]
        reasons = [r for d in (*standing, row["reused_from"] or {}) for r in d.get("reasons", ())]
        if row["verdict"] != "excluded" and (reasons or row.get("marks")):
            said[place] = Said(reasons, row.get("marks", ()), row["verdict"] == "incorrect")
    audited = None
    if audit and said:
        strata, guesses = (np.array(audit[name], np.uint8) for name in ("strata", "guesses"))
        sample, earlier = np.array([*places.values()], np.intp), tuple(audit.get("earlier", ()))
        design = Design(strata, guesses, sample, earlier=earlier)
        audited = Audited(design, np.frombuffer(labels, np.uint8), said)
    return count_causes(said.values(), aspects, audited)
