"""Write rows to a file or an HTTP response, in flat memory. The same rows give the same bytes."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from capbench_site.core.errors import UserError

from .text import text_chunks

__all__ = ["CONTENT_TYPES", "format_of", "stream_rows", "whole_file", "write_rows"]

CONTENT_TYPES = {
    "jsonl": "application/x-ndjson",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}

Rows = Iterable[Mapping[str, Any]]

_BINARY = ("xlsx", "parquet")
_CHUNK_BYTES = 256 * 1024


def format_of(path: str | Path) -> str:
    """The format that a file's name asks for. Call it early to refuse before long work."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in CONTENT_TYPES:
        endings = ", ".join(f".{known}" for known in CONTENT_TYPES)
        raise UserError(f"Cannot tell what to write to {path}. End its name with one of {endings}.")
    return format


def write_rows(path: str | Path, rows: Rows, *, columns: Sequence[str] | None = None) -> int:
    """Write the whole file or leave it as it was, and return the number of rows.

    Without `columns`, a table has every key of every row.
    """
    path, format, count = Path(path), format_of(path), 0

    def counted() -> Iterator[Mapping[str, Any]]:
        nonlocal count
        for count, row in enumerate(rows, 1):  # noqa: B007
            yield row

    with whole_file(path) as file:
        _write(file, counted(), format, columns)
    return count


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is written."""
    if not path.name:
        raise UserError(f"Cannot write {path}: it is a folder.")
    partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror or error
        raise UserError(f"Cannot write {path}: {cause}. Nothing was written.") from None


def stream_rows(
    rows: Rows, format: str, *, columns: Sequence[str] | None = None
) -> Iterator[bytes]:
    """The bytes that `write_rows` would write. An unknown format is refused at once."""
    format = format.lower().removeprefix(".")
    if format not in CONTENT_TYPES:
        raise UserError(f"There is no format {format!r}. Choose from {', '.join(CONTENT_TYPES)}.")
    if format in _BINARY:
        return _through_a_file(rows, format, columns)
    return text_chunks(rows, format, columns)


def _through_a_file(rows: Rows, format: str, columns: Sequence[str] | None) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        _write(file, rows, format, columns)
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


def _write(file: BinaryIO, rows: Rows, format: str, columns: Sequence[str] | None) -> None:
    if format == "xlsx":
        from .workbooks import write_workbook

        write_workbook(file, rows, columns)
    elif format == "parquet":
        from .parquet import write_parquet

        write_parquet(file, rows, columns)
    else:
        file.writelines(text_chunks(rows, format, columns))
