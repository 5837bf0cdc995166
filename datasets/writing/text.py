"""JSON, JSON Lines, CSV and TSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..reading.guards import guard
from .values import Row, cell_json, chosen, plain_rows, survey, to_json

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
    plain: Iterable[Row]
    if columns is None:
        plain, columns = survey(rows, None)
    else:
        plain = plain_rows(rows, columns)
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    yield codecs.BOM_UTF8  # without it Excel reads accents in the system's old code page
    if columns:
        writer.writerow(map(guard, columns))
    for row in plain:
        writer.writerow([_cell(row.get(name)) for name in columns])
        if buffer.tell() >= _CHUNK_BYTES:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard(value.replace("\0", ""))  # many CSV readers stop at a NUL
    if isinstance(value, bool):
        return "true" if value else "false"
    return cell_json(value) if isinstance(value, list | dict) else value
