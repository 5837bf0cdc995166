"""Parquet, with each column's type taken from all of its values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from ..reading.formats.parquet import JSON_MARK
from ..reading.spools import Spool
from .values import Row, survey, to_json

# A shape is None (nothing seen yet), a type, [the items' shape], {key: shape}, or MIXED.
Shape = Any
MIXED = "mixed"

_FREE_FORM = ("metadata", "extra")  # there an absent key and a null differ, so no struct will do
_MOST_KEYS = 100
_GROUP_ROWS = 10_000
_GROUP_BYTES = 16 * 1024 * 1024
# Where a result row's field is null throughout, so that the files of two runs can be read as one.
_USUAL: dict[str, Shape] = {
    **dict.fromkeys(("score", "p_correct", "confidence"), float),
    **dict.fromkeys(("prompt_tokens", "completion_tokens", "latency_ms"), int),
    "passed": bool,
}
_TYPES = {bool: pyarrow.bool_(), int: pyarrow.int64(), float: pyarrow.float64()}


def write_parquet(
    file: BinaryIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str] | None
) -> None:
    shapes: dict[str, Shape] = {}

    def look(row: Row) -> None:
        for name, value in row.items():
            if type(value) is not shapes.get(name) or type(value) is int:
                free = name in _FREE_FORM and isinstance(value, dict)
                shapes[name] = MIXED if free else _widened(shapes.get(name), value)

    spool, names = survey(rows, columns, look)
    schema = pyarrow.schema([_field(name, _or_usual(name, shapes.get(name))) for name in names])
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for group in _groups(spool):
            writer.write_table(pyarrow.table([_array(group, f) for f in schema], schema=schema))


def _widened(shape: Shape, value: Any) -> Shape:
    kind = type(value)
    if value is None or shape is MIXED:
        return shape
    if kind is list and (shape is None or type(shape) is list):
        inner = shape[0] if shape else None
        for item in value:
            inner = _widened(inner, item)
        return [inner]
    if kind is dict and (shape is None or type(shape) is dict):
        shape = shape or {}
        for key, item in value.items():
            shape[key] = _widened(shape.get(key), item)
        return shape if len(shape) <= _MOST_KEYS else MIXED
    if kind in (list, dict) or (kind is int and abs(value) > 2**53):
        return MIXED
    if shape is None or shape is kind:
        return kind
    return float if shape in (int, float) and kind in (int, float) else MIXED


def _or_usual(name: str, shape: Shape) -> Shape:
    if isinstance(shape, list):
        return [_or_usual("", shape[0])]
    if isinstance(shape, dict):
        return {k: _or_usual("score" if name == "metrics" else k, s) for k, s in shape.items()}
    return _USUAL.get(name) if shape is None else shape


def _type(shape: Shape) -> Any:
    """None where Parquet has no type that holds every value."""
    if isinstance(shape, list):
        inner = _type(shape[0])
        return None if inner is None else pyarrow.list_(inner)
    if isinstance(shape, dict):
        parts = {key: _type(inner) for key, inner in shape.items()}
        whole = parts and all(part is not None for part in parts.values())
        return pyarrow.struct(parts) if whole else None
    return None if shape is MIXED else _TYPES.get(shape, pyarrow.string())


def _field(name: str, shape: Shape) -> Any:
    kind = _type(shape)
    if kind is None:
        return pyarrow.field(name, pyarrow.string(), metadata=JSON_MARK)
    return pyarrow.field(name, kind)


def _groups(spool: Spool) -> Iterator[list[Row]]:
    size = max(1, min(_GROUP_ROWS, _GROUP_BYTES * len(spool) // max(1, spool.size)))
    rows = iter(spool)
    return iter(lambda: list(islice(rows, size)), [])


def _array(group: list[Row], field: Any) -> Any:
    name = field.name
    values = [row.get(name) for row in group]
    if field.metadata:
        values = [None if value is None else to_json(value).decode() for value in values]
    return pyarrow.array(values, field.type)
