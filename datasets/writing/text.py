"""JSON, JSON Lines, CSV and TSV."""

import codecs
import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from capbench_site.core.text import whole

from ..reading.guards import guard
from ..reading.spools import Spool
from .values import cell_json, chosen, to_json

_CHUNK_BYTES = 64 * 1024
# Valid inside a JSON string, but many programs split lines at them.
_LINE_BREAKS = [(c.encode(), b"\\u%04x" % ord(c)) for c in "\x85\u2028\u2029"]


def text_chunks(
    rows: Iterable[Mapping[str, Any]], format: str, columns: Sequence[str] | None
) -> Iterator[bytes]:
    if format in ("csv", "tsv"):
        return _delimited(rows, "," if format == "csv" else "\t", columns)
    lines = map(to_json, chosen(rows, columns))
    return _gathered(_as_list(lines) if format == "json" else (line + b"\n" for line in lines))


def _as_list(lines: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, line in enumerate(lines):
        yield (b",\n" if number else b"\n") + line
    yield b"\n]\n"


def _gathered(pieces: Iterable[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        if not piece.isascii():
            for character, escape in _LINE_BREAKS:
                piece = piece.replace(character, escape)
        chunk += piece
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _delimited(
    rows: Iterable[Mapping[str, Any]], separator: str, columns: Sequence[str] | None
) -> Iterator[bytes]:
    lines: Iterable[list[Any]]
    if columns is None:
        lines, columns = _surveyed(rows)
    else:
        lines = (_cells(row, columns) for row in rows)
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    yield codecs.BOM_UTF8  # without it Excel reads accents in the system's old code page
    if columns:
        writer.writerow(guard(str(name)) for name in columns)
    for cells in lines:
        writer.writerow(cells + [None] * (len(columns) - len(cells)))
        if buffer.tell() >= _CHUNK_BYTES:
            yield _emptied(buffer)
    yield _emptied(buffer)


def _surveyed(rows: Iterable[Mapping[str, Any]]) -> tuple[Spool, list[str]]:
    """The last row may bring a column."""
    spool, names = Spool(), dict[str, None]()
    for row in rows:
        if not names.keys() >= row.keys():
            names.update(dict.fromkeys(row))
        spool.append(_cells(row, names))
    return spool, list(names)


def _cells(row: Mapping[str, Any], columns: Iterable[str]) -> list[Any]:
    return [cell if cell is None else _cell(cell) for cell in map(row.get, columns)]


def _cell(value: Any) -> Any:
    kind = type(value)
    if kind is str:
        value = value.replace("\0", "")  # many CSV readers stop at a NUL
        return value if value[:1].isalnum() else guard(value)
    if kind is list or kind is dict:
        return cell_json(value)
    if kind is bool:
        return "true" if value else "false"
    if kind is int or value is None or (kind is float and math.isfinite(value)):
        return value
    return _cell(json.loads(to_json(value)))


def _emptied(buffer: io.StringIO) -> bytes:
    text = buffer.getvalue()
    buffer.seek(0)
    buffer.truncate()
    return whole(text).encode()
