"""Reading a column once for a scoring, so that no page has to."""

import io
import uuid
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from django.db import IntegrityError

from capbench_site.core.bulk import BATCH, insert_rows, short_write
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.names import unknown
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.text import UNSTORABLE
from evaluation.runs.models import Run
from review.ledger.slices.binning import Cell, is_unique, slices_of
from review.ledger.slices.columns import cell_in, offered_columns, rows_of
from review.ledger.slices.models import SliceColumn, SliceMember
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.moments import one_moment_of
from review.ledger.verdicts.watching import sums_of

# The facets that only a new scoring moves.
SCORED = ("passed", "doubtful", "flags", "profile", "source_dataset", "category", "subcategory")
ROW = np.dtype([("result", "i8"), ("task", "i8"), ("kind", "i8"), ("sums", "i8", 3)])
_PAGE = 10_000


class Arrays(NamedTuple):
    # One for each result, by ascending primary key.
    results: np.ndarray
    tasks: np.ndarray
    codes: np.ndarray
    # One for each pair of a slice and a kind of score that any result has.
    cell_codes: np.ndarray
    cell_kinds: np.ndarray
    cell_sums: np.ndarray


def kind_of(facets: tuple[Any, ...]) -> int:
    return int(digest(facets)[:15], 16)


def unpacked(column: SliceColumn) -> Arrays:
    with np.load(io.BytesIO(column.arrays)) as stored:
        return Arrays(**stored)


def check_name(run: Run, name: str) -> None:
    if len(name) > 200 or UNSTORABLE.search(name):
        raise _unknown(run, name[:50])


def prepare(run: Run, name: str, progress: Progress = SILENT) -> None:
    """It can be done again after a crash, and does nothing where it has been done."""
    check_name(run, name)
    with held(f"slices:{run.pk}:{name}"):
        with one_moment_of([run], progress) as watched:
            if run.slice_columns.filter(name=name, scoring=run.scoring_id).exists():
                return
            rows, cells = _read(run, name, watched)
        if all(cell is None for cell in cells):
            raise _unknown(run, name)
        if is_unique(name, cells):
            raise UserError(f"Nearly each result has its own {name!r}, so it makes no slices.")
        values, codes = slices_of(name, cells)
        try:
            _store(run, name, values, _arrays(rows, codes), progress)
        except IntegrityError:
            raise UserError("That run is no longer there: it has been erased.") from None


def _unknown(run: Run, name: str) -> UserError:
    assert run.scoring
    return unknown("column", name, offered_columns(run.scoring))


def _read(run: Run, name: str, progress: Progress) -> tuple[np.ndarray, list[Cell]]:
    assert run.scoring
    progress.stage(f"Reading the column {name}", run.result_count or 0)
    verdicts = Verdict.objects.filter(run=run).order_by("position")
    scored = verdicts.values_list("position", "pk", "task_id", "score_value", "priority", *SCORED)
    pages, cells, after, kinds = [np.zeros(0, ROW)], [], -1, cache(kind_of)
    while page := list(scored.filter(position__gt=after)[:_PAGE]):
        results = run.results.filter(position__gt=after, position__lte=page[-1][0])
        rows = rows_of(results.order_by("position"), run.scoring.version.number)
        cells += [cell_in(row, name) for row in rows]
        pages.append(np.array([(*r[1:3], kinds(r[5:]), sums_of(*r[3:5])) for r in page], ROW))
        after = page[-1][0]
        progress.advance(len(page))
    return np.concatenate(pages), cells


def _arrays(rows: np.ndarray, codes: np.ndarray) -> Arrays:
    kinds, numbers = np.unique(rows["kind"], return_inverse=True)
    pairs, places = np.unique(codes.astype(np.int64) * len(kinds) + numbers, return_inverse=True)
    sums = np.zeros((len(pairs), 3), np.int64)
    np.add.at(sums, places, rows["sums"])
    order, cells = (
        np.argsort(rows["result"]),
        (pairs // len(kinds), kinds[pairs % len(kinds)], sums),
    )
    return Arrays(rows["result"][order], rows["task"][order], codes[order], *cells)


def _store(run: Run, name: str, values: list[Cell], arrays: Arrays, progress: Progress) -> None:
    """After a new version, only the members that moved are written."""
    with short_write():
        column, _ = SliceColumn.objects.get_or_create(run=run, name=name)
        known = unpacked(column).codes if column.token else None
        SliceColumn.objects.filter(pk=column.pk).update(scoring=None, token=None)
    moved = np.flatnonzero(arrays.codes != (-1 if known is None else known))
    progress.stage(f"Grouping the results by {name}", len(moved))
    for start in range(0, len(moved), BATCH):
        some = moved[start : start + BATCH]
        rows = zip(repeat(column.pk), arrays.results[some].tolist(), arrays.codes[some].tolist())
        with short_write():
            insert_rows(
                SliceMember, ("column", "result", "code"), rows, replace_on=("result", "column")
            )
        progress.advance(len(some))
    np.savez_compressed(file := io.BytesIO(), **arrays._asdict())
    ready = {"scoring": run.scoring_id, "values": values, "token": uuid.uuid4()}
    SliceColumn.objects.filter(pk=column.pk).update(arrays=file.getvalue(), **ready)
