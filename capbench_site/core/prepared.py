"""Queries whose SQL is built once. Django takes far longer to build a small one than to run it.

    @prepared
    def _leases(task_pks: list[int], now: datetime, *, by: int) -> QuerySet[Lease]:
        return Lease.objects.filter(task__in=task_pks, until__gt=now, by=by)

A call gives the rows as a list, read anew each time. The function runs once for each value of its
keyword arguments, with stand-ins for the positional ones. Those may be whole numbers, texts, times,
collections of them or None, and it must hand them to the query as they are. It cannot prefetch.
"""

import secrets
import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count
from typing import Any, Generic, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

from capbench_site.core.bulk import among
from capbench_site.core.sight import current_sight

P = ParamSpec("P")
R = TypeVar("R")

MOST_VALUES = 20  # a larger query is built each time, which is then a small part of its cost
_NUMBER = 2_000_000_000 + secrets.randbelow(100_000_000)
_STAND_INS: dict[type, Callable[[int], Any]] = {
    int: lambda n: _NUMBER + n,
    str: lambda n: f"\x01{_NUMBER + n}",
    datetime: lambda n: datetime(2001, 1, 1, tzinfo=UTC) + timedelta(microseconds=_NUMBER + n),
}


class prepared(Generic[P, R]):
    def __init__(self, build: Callable[P, QuerySet[Any, R]]) -> None:
        self.build = build
        self._statement = lru_cache(maxsize=512)(self._compile)

    def __call__(self, *values: P.args, **fixed: P.kwargs) -> list[R]:
        if statement := self._find(values, fixed):
            return statement.rows(_flat(values))
        return list(self._built(values, fixed))

    def count(self, *values: P.args, **fixed: P.kwargs) -> int:
        if statement := self._find(values, fixed):
            return statement.count(_flat(values))
        return self._built(values, fixed).count()

    def _built(self, values: Sequence[Any], fixed: dict[str, Any]) -> QuerySet[Any, R]:
        build: Callable[..., QuerySet[Any, R]] = self.build
        return build(*(among(v) if _is_many_keys(v) else v for v in values), **fixed)

    def _find(self, values: Sequence[Any], fixed: dict[str, Any]) -> "_Statement | None":
        if sum(len(value) for value in values if _is_several(value)) > MOST_VALUES:
            return None
        sight = current_sight()  # managers write it into the SQL
        shape: Any = tuple(tuple(map(type, v)) if _is_several(v) else type(v) for v in values)
        return self._statement(shape, (sight.hidden, sight.only), **fixed)

    def _compile(self, shape: tuple[Any, ...], _sight: Any, **fixed: Any) -> "_Statement | None":
        numbers = count()

        def stand_in(kind: Any) -> Any:
            if isinstance(kind, tuple):
                return [stand_in(one) for one in kind]
            return None if kind is type(None) else _STAND_INS[kind](next(numbers))

        values = stand_in(shape)
        try:
            return _Statement(self.build(*values, **fixed), _flat(values))
        except EmptyResultSet:
            return None


class _Statement:
    def __init__(self, rows: QuerySet[Any, Any], stand_ins: list[Any]) -> None:
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._params = compiler.as_sql()
        self._width = compiler.col_count  # any further columns serve the ordering
        places = {stand_in: place for place, stand_in in enumerate(stand_ins)}
        self._places = [places.get(p) if isinstance(p, Hashable) else None for p in self._params]
        # Django still turns the rows into models or tuples, but is handed them ready fetched.
        self._thread = thread = threading.local()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _: converters
        compiler.execute_sql = lambda *_, **__: [vars(thread).pop("fetched")]
        own: Any = rows.all()
        own.query.get_compiler = lambda *_, **__: compiler
        self._made = own._iterable_class(own)

    def rows(self, values: list[Any]) -> list[Any]:
        if not (fetched := self._fetch(self._sql, values)):
            return []
        self._thread.fetched = [row[: self._width] for row in fetched]
        return list(self._made)

    def count(self, values: list[Any]) -> int:
        return int(self._fetch(f"SELECT COUNT(*) FROM ({self._sql}) counted", values)[0][0])

    def _fetch(self, sql: str, values: list[Any]) -> list[Any]:
        pairs = zip(self._params, self._places, strict=True)
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(sql, [param if at is None else values[at] for param, at in pairs])
            return cursor.fetchall()


def _is_several(value: Any) -> bool:
    return not isinstance(value, int | str) and isinstance(value, Collection)


def _is_many_keys(value: Any) -> bool:
    return _is_several(value) and len(value) > MOST_VALUES and set(map(type, value)) == {int}


def _flat(values: Sequence[Any]) -> list[Any]:
    """As the database takes them."""
    given = (one for value in values for one in (value if _is_several(value) else [value]))
    return [_adapted(one) if isinstance(one, datetime) else one for one in given if one is not None]


def _adapted(moment: datetime) -> Any:
    return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(moment)
