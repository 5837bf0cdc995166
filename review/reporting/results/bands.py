"""The results whose score, or one metric, lies between two values."""

import math
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from capbench_site.core.names import unknown
from evaluation.runs.models import Run
from evaluation.scoring import METRICS
from review.ledger.verdicts.models import Verdict
from review.reporting.results.metric_index import column_of
from review.reporting.results.models import MetricColumn, MetricValue
from review.reporting.runs.metrics import NAMES, imported_metrics

FEW = 2000
LOOKED_AT = 50


@dataclass(frozen=True)
class Band:
    column: MetricColumn | None  # None: the score
    bounds: dict[str, float]  # by lookup

    @classmethod
    def of(cls, run: Run, query: Any) -> "Band":
        """From `metric`, `low` and `high`. Bands from 0 to 1 abut, so only 1 is in its band."""
        name, low, high = query.get("metric"), _number(query, "low"), _number(query, "high")
        imported = name in imported_metrics(run)
        if name and not (imported or name in METRICS or name in NAMES or name in metrics_in(run)):
            raise unknown("metric", name[:100], metrics_in(run))
        bounds = {"gte": low, "lte" if imported or high == 1 else "lt": high}
        given = {lookup: value for lookup, value in bounds.items() if value is not None}
        return cls(column_of(run, name) if name else None, given)

    def __bool__(self) -> bool:
        return bool(self.column or self.bounds)

    def narrow(self, verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
        if self.column is None:
            return verdicts.filter(**{f"score_value__{at}": v for at, v in self.bounds.items()})
        scores = list(self._values().values_list("score", flat=True)[: FEW + 1])
        if len(scores) > FEW:  # so many that walking the run in its order soon fills a page
            return verdicts.filter(Exists(self._values().filter(score=OuterRef("score"))))
        found = (
            self._values().filter(_stands_among(verdicts)).values_list("score__result", flat=True)
        )
        return Verdict.objects.filter(pk__in=list(found))

    def in_order(self, verdicts: QuerySet[Verdict], sign: str) -> QuerySet[Any, int]:
        """The keys of those that have the metric, by its value."""
        values = self._values().filter(_stands_among(verdicts))
        ordered = values.order_by(f"{sign}value", f"{sign}score_id")
        return ordered.values_list("score__result", flat=True)

    def _values(self) -> QuerySet[MetricValue]:
        bounds = {f"value__{lookup}": value for lookup, value in self.bounds.items()}
        return MetricValue.objects.filter(column=self.column, **bounds)


def metrics_in(run: Run) -> list[str]:
    """Those from elsewhere, and those that the run's first results have."""
    first = Verdict.objects.filter(run=run, position__lt=LOOKED_AT)
    found = first.values_list("score__metrics", flat=True)
    names = (name for metrics in found for name, value in metrics.items() if value is not None)
    return list(dict.fromkeys([*imported_metrics(run), *sorted(names)]))


def _stands_among(verdicts: QuerySet[Verdict]) -> Exists:
    return Exists(verdicts.filter(pk=OuterRef("score__result"), score=OuterRef("score")))


def _number(query: Any, name: str) -> float | None:
    try:
        value = float(query.get(name, ""))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
