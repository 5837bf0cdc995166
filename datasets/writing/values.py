"""Rows in JSON's types alone, so that every format spells a value the same way."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import orjson

from capbench_site.core.text import whole

from ..reading.spools import Spool

Row = dict[str, Any]

_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY


def to_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, _convert, _OPTIONS)
    except orjson.JSONEncodeError:
        return json.dumps(_mended(value), ensure_ascii=False, separators=(",", ":")).encode()


def cell_json(value: Any) -> str:
    """A list has spaces after its commas, since people read and edit such cells."""
    if type(value) is list:
        return f"[{b', '.join(map(to_json, value)).decode()}]" if value else "[]"
    return to_json(value).decode()


def chosen(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str] | None
) -> Iterable[Mapping[str, Any]]:
    return rows if columns is None else ({name: row.get(name) for name in columns} for row in rows)


def survey(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str] | None,
    look: Callable[[Row], None],
) -> tuple[Spool, list[str]]:
    """See every row before writing any: the last may bring a column, or a column's first value."""
    spool, names = Spool(), dict.fromkeys(_mended(list(columns or ())))
    for given in chosen(rows, columns):
        try:
            row = orjson.loads(orjson.dumps(given, _convert, _OPTIONS))
        except orjson.JSONEncodeError:
            row = _mended(given)
        if not names.keys() >= row.keys():
            names.update(dict.fromkeys(row))
        look(row)
        spool.append(row)
    return spool, list(names)


def _convert(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, tuple):
        return list(value)
    return float(value) if isinstance(value, float | Decimal) else str(value)


def _mended(value: Any) -> Any:
    """The slow way, for what orjson refuses: lone surrogates, and integers past 64 bits."""
    if isinstance(value, str):
        return whole(value)
    if isinstance(value, Mapping):
        return {_mended(str(key)): _mended(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mended(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return orjson.loads(orjson.dumps(value, _convert, _OPTIONS))
