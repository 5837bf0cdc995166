"""Reading and writing many rows, quickly and without keeping reviewers waiting."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice
from math import ceil
from typing import Any, TypeVar

import orjson
from django.apps import apps
from django.db import connection, models
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.db.models.sql import Query

from capbench_site.core.turns import has_company
from capbench_site.core.turns import short_write as short_write

BATCH = 2000
IN_COMPANY = 8  # times as many writes
FEW_ROWS = 100
MOST_VALUES = 999  # in one statement, for an SQLite before 3.32
# orjson is quicker, but would round an integer past 64 bits, which other columns may hold.
_NO_LARGE_INTEGERS = ("metrics", "flags", "references", "contexts")

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def pages_of(rows: "models.QuerySet[M]", order: str = "pk", size: int = BATCH) -> Iterator[list[M]]:
    """All rows, by a unique column, with no cursor left open between batches."""
    batch = list(rows.order_by(order)[:size])
    while batch:
        last = getattr(batch[-1], order)
        yield batch
        if len(batch) < size:
            return
        batch = list(rows.filter(**{f"{order}__gt": last}).order_by(order)[:size])


def among(pks: Iterable[int]) -> RawSQL:
    """For `pk__in=`. Django would prepare each key by itself, which takes longer than the query."""
    return RawSQL(",".join(map(str, map(int, pks))) or "NULL", ())


def plain_values(rows: "models.QuerySet[Any]", *paths: str) -> list[tuple[Any, ...]]:
    """As `values_list`, but each column of JSON is decoded in one call."""
    chosen, decoders = _columns(rows.model._meta.label, paths)
    return _decoded(rows.values_list(*chosen), decoders)


def values_in_order(
    rows: "models.QuerySet[Any]", order: str, *paths: str, size: int = BATCH
) -> Iterator[list[tuple[Any, ...]]]:
    """As `pages_of`, without the cost of models. Each row's first value is that of `order`."""
    chosen, decoders = _columns(rows.model._meta.label, (order, *paths))
    rest = values = rows.order_by(order).values_list(*chosen)
    while batch := _decoded(rest[:size], decoders):
        yield batch
        if len(batch) < size:
            return
        rest = values.filter(**{f"{order}__gt": batch[-1][0]})


@cache
def _columns(model: str, paths: tuple[str, ...]) -> tuple[list[Any], list[Any]]:
    """What to select for each path, and what decodes it."""
    chosen: list[Any] = list(paths)
    decoders: list[Any] = [None] * len(paths)
    for at, path in enumerate(paths):
        field = Query(apps.get_model(model)).resolve_ref(path).output_field
        if isinstance(field, models.JSONField):
            chosen[at] = Cast(path, models.TextField())
            decoders[at] = orjson.loads if field.name in _NO_LARGE_INTEGERS else json.loads
    return chosen, decoders


def _decoded(rows: Iterable[tuple[Any, ...]], decoders: list[Any]) -> list[tuple[Any, ...]]:
    stored = zip(decoders, zip(*rows, strict=True), strict=False)
    columns = (decode(f"[{','.join(each)}]") if decode else each for decode, each in stored)
    return list(zip(*columns, strict=True))


def write_batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    """For one `short_write` each. They are small while someone may be waiting for the lock."""
    iterator = iter(items)
    while batch := list(islice(iterator, ceil(size / IN_COMPANY) if has_company() else size)):
        yield batch


def delete_in_batches(rows: "models.QuerySet[Any]") -> None:
    while keys := list(rows.values_list("pk", flat=True)[:BATCH]):
        with short_write():
            rows.model._base_manager.filter(pk__in=keys).delete()


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    replace_on: Sequence[str] = (),
    alike: Collection[str] = (),
    json_as_text: bool = False,
) -> None:
    """Insert plain values, several times as fast as `bulk_create`. Defaults are not applied.

    `alike`: columns that replacing would not change. Their indexes are then left alone.
    """
    target, ending, json_columns = _statement(
        model, tuple(columns), tuple(replace_on), frozenset(alike)
    )
    values = _encoded(list(rows), () if json_as_text else json_columns)
    one_row = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        if len(values) == 1:  # on PostgreSQL, the other ways take several round trips
            cursor.execute(f"INSERT INTO {target} VALUES {one_row}{ending}", values[0])
            return
        if connection.vendor == "postgresql" and not replace_on:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
            return
        # SQLite's full-text index writes itself out after each statement, so each takes many rows.
        together = connection.vendor == "sqlite" and len(values) > FEW_ROWS
        most = MOST_VALUES // len(columns) if together else 1
        for size, lots in groupby(batches(values, most), len):
            places = ", ".join([one_row] * size)
            flat = [list(chain.from_iterable(some)) for some in lots]
            cursor.executemany(f"INSERT INTO {target} VALUES {places}{ending}", flat)


@cache
def _statement(
    model: type[models.Model],
    columns: tuple[str, ...],
    replace_on: tuple[str, ...],
    alike: frozenset[str],
) -> tuple[str, str, list[int]]:
    """What stands before and after the values, and which of them are JSON."""
    fields: list[Any] = [model._meta.get_field(column) for column in columns]
    quote = connection.ops.quote_name
    names = [quote(field.column) for field in fields]
    keys = [names[columns.index(column)] for column in replace_on]
    kept = {names[columns.index(column)] for column in alike}.union(keys)
    sets = ", ".join(f"{name} = excluded.{name}" for name in names if name not in kept)
    return (
        f"{quote(model._meta.db_table)} ({', '.join(names)})",
        f" ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {sets}" if keys else "",
        [at for at, field in enumerate(fields) if isinstance(field, models.JSONField)],
    )


def _encoded(rows: list[Sequence[Any]], json_columns: Sequence[int]) -> Sequence[Sequence[Any]]:
    if not json_columns:
        return rows
    encoded = [list(row) for row in rows]
    for row in encoded:
        for column in json_columns:
            row[column] = _to_json(row[column])
    return encoded


def _to_json(value: Any) -> str:
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # a whole number past 64 bits, or a key that is no text
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
