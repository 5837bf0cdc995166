"""What a route is about. One that nothing here knows needs its role on the whole server."""

import re
from collections.abc import Mapping
from typing import Any

from django.urls import ResolverMatch

from datasets.access.scoping import path_to_dataset, scoped_models

# These name no dataset in their path, and act only on those in sight. By how their names begin.
ACROSS_DATASETS = (
    *("review", "inbox", "compare", "job", "trail", "upload", "run-upload", "dataset-upload"),
    *("run-model", "asked-run", "report-prepared", "judge-try"),
    *("api-queue", "api-next", "api-skip", "api-release", "api-decisions", "api-audit"),
    *("api-proposals", "api-settle", "api-job", "api-cancel", "api-retry", "api-report"),
    *("api-runs", "api-datasets", "api-matchups", "api-model-runs", "api-assignments"),
)
FOR_GUESTS = frozenset(
    """
    account review review-bring-back review-decide review-history review-leave review-load
    review-propose review-reopen review-result review-skip review-undo review-unskip
    """.split()
)
_NAMED_ROW = re.compile(r"([a-z-]+)s/<int:pk>")


def spans_datasets(route: ResolverMatch) -> bool:
    return str(route.url_name).startswith(ACROSS_DATASETS)


def dataset_named(route: ResolverMatch, query: Mapping[str, Any]) -> int | None:
    """By the path, as in runs/3/, or else by ?run= or ?dataset=."""
    if found := _NAMED_ROW.search(route.route):
        return _dataset_of(found[1].replace("-", ""), route.kwargs["pk"])
    kind = next((name for name in ("run", "dataset") if query.get(name)), None)
    return _dataset_of(kind, query[kind]) if kind and spans_datasets(route) else None


def _dataset_of(kind: str, pk: Any) -> int | None:
    model = scoped_models().get(kind)
    if model is None or not re.fullmatch(r"[0-9]{1,18}", str(pk)):
        return None
    found = model._base_manager.filter(pk=pk).values_list(path_to_dataset(model), flat=True)
    return next(iter(found), None)
