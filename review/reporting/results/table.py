"""Filtering, sorting and searching a run's results."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from evaluation.scoring import NO_REFERENCE
from review.ledger.verdicts.models import Queue, Source, Tally, Value, Verdict
from review.ledger.verdicts.selectors import Filters
from review.reporting.results.bands import Band

SORTS = {"row": "position", "score": "score_value", "priority": "priority"}
YES_NO = [("yes", "Yes"), ("no", "No")]


def keys_in_order(verdicts: QuerySet[Verdict], band: Band, sort: str) -> QuerySet[Any, int]:
    """Keys first: sorting and skipping then touch no text."""
    sign, name = "-" if sort.startswith("-") else "", sort.lstrip("-")
    if name == "metric" and band.column:
        return band.in_order(verdicts, sign)
    columns = dict.fromkeys((SORTS.get(name, "position"), "position"))
    ordered = band.narrow(verdicts).order_by(*(sign + column for column in columns))
    return ordered.values_list("pk", flat=True)


def menus(tallies: Iterable[Tally], filters: Filters) -> list[dict[str, Any]]:
    """The filters worth offering for this run, and any that the address already sets."""
    tallies = list(tallies)

    def found(facet: str) -> list[tuple[str, str]]:
        names = sorted({getattr(tally, facet) or Filters.BLANK for tally in tallies})
        return [(name, name) for name in names]

    flags = sorted({flag for tally in tallies for flag in tally.flag_names})
    logs = filters.verdict or any(tally.profile == NO_REFERENCE for tally in tallies)
    offered = {
        "verdict": (
            "Verdict",
            [(v, label) for v, label in Value.choices if v != Value.UNDECIDED or logs],
        ),
        "verdict_source": ("Decided by", Source.choices),
        "flag": (
            "Reason to look",
            [
                ("any", "Any reason"),
                ("none", "No reason"),
                *((f, f.replace("_", " ")) for f in flags),
            ],
        ),
        "queue": ("Queue", Queue.choices),
        "source": ("Source", found("source_dataset")),
        "category": ("Category", found("category")),
        "subcategory": ("Subcategory", found("subcategory")),
    }
    on_request = {
        "passed": ("Metric passed", YES_NO),
        "doubtful": ("Doubtful", YES_NO),
        "critical": ("Critical", YES_NO),
        "profile": ("Profile", found("profile")),
    }
    return [
        {"name": name, "label": label, "choices": choices, "value": getattr(filters, name)}
        for name, (label, choices) in (offered | on_request).items()
        if getattr(filters, name) or (name in offered and 1 < len(choices) <= 300)
    ]
