"""Writing many rows without keeping reviewers waiting."""

import json
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import orjson
from django.db import connection, models, transaction

BATCH = 2000
PAUSE = 0.05

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)

_thread = threading.local()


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


@contextmanager
def short_write() -> Iterator[None]:
    """One transaction of many. SQLite has one writer, so others get a turn in between."""
    if connection.vendor == "sqlite":
        time.sleep(max(0.0, getattr(_thread, "resume", 0.0) - time.monotonic()))
    began = time.monotonic()
    with transaction.atomic():
        yield
    ended = time.monotonic()
    _thread.resume = ended + min(2 * PAUSE, ended - began)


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
    json_as_text: bool = False,
) -> None:
    """Insert plain values, several times as fast as `bulk_create`. Defaults are not applied."""
    fields: list[Any] = [model._meta.get_field(column) for column in columns]
    quote = connection.ops.quote_name
    names = [quote(field.column) for field in fields]
    target = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    json_columns = [i for i, field in enumerate(fields) if isinstance(field, models.JSONField)]
    values = _encoded(rows, [] if json_as_text else json_columns)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and not replace_on:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
            return
        sql = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})"
        if replace_on:
            keys = [names[columns.index(column)] for column in replace_on]
            sets = ", ".join(f"{name} = excluded.{name}" for name in names if name not in keys)
            sql += f" ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {sets}"
        if values:
            cursor.executemany(sql, values)


def _encoded(rows: Iterable[Sequence[Any]], json_columns: list[int]) -> list[list[Any]]:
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
