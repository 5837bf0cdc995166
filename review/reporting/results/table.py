"""Filtering, sorting and searching a run's results."""

import re
from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models import FloatField, QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, NullIf

from review.ledger.verdicts.models import Queue, Source, Tally, Value, Verdict
from review.ledger.verdicts.selectors import Filters

SORTS = {"row": "position", "score": "score_value", "priority": "priority"}
YES_NO = [("yes", "Yes"), ("no", "No")]


def in_order(verdicts: QuerySet[Verdict], sort: str) -> QuerySet[Verdict]:
    sign = "-" if sort.startswith("-") else ""
    columns = dict.fromkeys((SORTS.get(sort.lstrip("-"), "position"), "position"))
    return verdicts.order_by(*(sign + column for column in columns))


def in_band(verdicts: QuerySet[Verdict], query: Any) -> QuerySet[Verdict]:
    """`low` and `high` bound the score, or with `metric` that metric. 1 is in the top band."""
    metric = query.get("metric", "")
    named = re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", metric)
    column = "metric_value" if named else "score_value"
    if named:
        # As text first, and never "null": the two databases cast a JSON null differently.
        text = NullIf(
            KeyTextTransform(metric, "score__metrics"),
            models.Value("null"),
            output_field=TextField(),
        )
        verdicts = verdicts.alias(metric_value=Cast(text, FloatField()))
    for bound, test in (("low", "gte"), ("high", "lt")):
        try:
            value = min(1.0, max(0.0, float(query.get(bound, ""))))
        except ValueError:
            continue
        test = "lte" if (bound, value) == ("high", 1) else test
        verdicts = verdicts.filter(**{f"{column}__{test}": value})
    return verdicts.filter(**{f"{column}__isnull": False}) if named else verdicts


def menus(tallies: Iterable[Tally], filters: Filters) -> list[dict[str, Any]]:
    """The filters worth offering for this run, and any that the address already sets."""
    tallies = list(tallies)

    def found(facet: str) -> list[tuple[str, str]]:
        names = sorted({getattr(tally, facet) or Filters.BLANK for tally in tallies})
        return [(name, name) for name in names]

    flags = sorted({flag for tally in tallies for flag in tally.flag_names})
    offered = {
        "verdict": ("Verdict", Value.choices),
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
