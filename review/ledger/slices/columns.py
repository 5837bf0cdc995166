"""The columns of a run: its tasks' fields and metadata, with each result's own over them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from random import Random
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from datasets.tasks.models import Revision
from evaluation.runs.models import Result
from evaluation.scores.models import Scoring
from review.ledger.slices.binning import Cell, cell_of, is_unique

FIELDS = ("category", "subcategory", "capability")
MOST_OFFERED = 50
_LOOKED_AT = 1000
_INTERNAL = ("scoring_profile", "source_cache_path", "open_task")


def rows_of(results: QuerySet[Result], version: int) -> Iterator[dict[str, Any]]:
    """One for each result, in their order. Give it a page of results at a time."""
    as_text = (Cast(name, TextField()) for name in ("task__metadata", "metadata"))
    rows = list(results.values_list("task_id", *as_text, *(f"task__{name}" for name in FIELDS)))
    revisions = Revision.objects.filter(task__in=results.values("task"), since__lte=version)
    revised = dict(revisions.order_by("since").values_list("task_id", "fields"))
    for task, of_task, own, *fields in rows:
        now = revised.get(task, {})
        row = (now["metadata"] if "metadata" in now else orjson.loads(of_task)) | orjson.loads(own)
        named = ((name, now.get(name, text)) for name, text in zip(FIELDS, fields, strict=True))
        yield row | {name: text for name, text in named if text}


def cell_in(row: Mapping[str, Any], name: str) -> Cell:
    """A dot reaches into an object. `source` is the name that pages give `source_dataset`."""
    value = row.get(name, row.get("source_dataset") if name == "source" else None)
    head, dot, rest = name.partition(".")
    if value is None and dot and isinstance(row.get(head), dict):
        return cell_in(row[head], rest)
    return cell_of(value)


def offered_columns(scoring: Scoring) -> list[str]:
    """Those that part the results into a few groups, going by a sample of them."""
    return list(_offered(scoring.pk, scoring.created_at))


@lru_cache(maxsize=64)
def _offered(scoring_pk: int, created_at: datetime) -> tuple[str, ...]:
    scoring = Scoring.objects.select_related("run", "version").get(pk=scoring_pk)
    size = scoring.run.result_count or 0
    # At random, since files often cycle through a column's values.
    places = Random(0).sample(range(size), min(size, _LOOKED_AT))
    results = Result.objects.filter(run=scoring.run_id, position__in=places)
    columns: dict[str, list[Cell]] = defaultdict(list)
    for row in rows_of(results, scoring.version.number):
        for name, cell in _cells(row):
            columns[name].append(cell)
    found = (name for name, cells in columns.items() if _parts(name, cells, len(places)))
    return tuple(sorted(found, key=lambda name: (name not in FIELDS, name))[:MOST_OFFERED])


def _cells(row: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, Cell]]:
    for name, value in row.items():
        if isinstance(value, dict) and not within:
            yield from _cells(value, f"{name}.")
        elif (cell := cell_of(value)) is not None:
            yield f"{within}{name}", cell


def _parts(name: str, cells: Sequence[Cell], results: int) -> bool:
    several = len(set(cells)) + (len(cells) < results) > 1
    return several and len(name) <= 200 and name not in _INTERNAL and not is_unique(name, cells)
