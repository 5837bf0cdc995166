"""Write rows to a file or to an HTTP response."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from capbench_site.errors import UserError

CONTENT_TYPES = {
    "jsonl": "application/x-ndjson",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


def write_rows(
    path: str | Path, rows: Iterable[Mapping[str, Any]], *, columns: Sequence[str] | None = None
) -> int:
    held = list(rows)
    Path(path).write_bytes(b"".join(stream_rows(held, Path(path).suffix[1:], columns=columns)))
    return len(held)


def stream_rows(
    rows: Iterable[Mapping[str, Any]], format: str, *, columns: Sequence[str] | None = None
) -> Iterator[bytes]:
    if format == "jsonl":
        return (json.dumps(row, default=str).encode() + b"\n" for row in rows)
    held = list(rows)
    if format == "json":
        return iter([json.dumps(held, default=str).encode()])
    if format != "csv":
        raise UserError(f"Cannot write {format!r} files.")
    names = columns or list(dict.fromkeys(c for row in held for c in row))
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(names)
    for row in held:
        cells = (row.get(c) for c in names)
        writer.writerow(json.dumps(v) if isinstance(v, list | tuple | dict) else v for v in cells)
    return iter([out.getvalue().encode("utf-8-sig")])
