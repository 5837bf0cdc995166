"""Parquet, a batch at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from .. import limits
from ..faults import BadFile
from ..tables import Records, Table

# Marks a column of JSON text, which is how values of no fixed shape are kept whole.
JSON_MARK = {b"encoding": b"json"}

_BATCH_ROWS = 64
_USUAL_PACKING = 50
_ALWAYS_DECODED_BYTES = 128 * limits.MB


def load_parquet(table: Table, path: Path) -> None:
    size = path.stat().st_size
    with _opened(path) as file:
        about = file.metadata
        if about.num_rows > limits.MAX_ROWS:
            raise BadFile(f"it has more rows than the limit of {limits.MAX_ROWS:,}.")
        unpacked = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        limits.check_unpacked(unpacked, size)
        fields = [f for f in file.schema_arrow if not f.name.startswith("__index_level_")]
        names = [field.name for field in fields]
    limits.check_columns(len(names))
    if len(set(names)) < len(names):
        raise BadFile("two of its columns have the same name.")

    def records() -> Records:
        row = decoded = 0
        # A dictionary can repeat one huge text in every row, which the stated sizes do not show.
        batch_rows = 1 if unpacked > max(limits.MB, _USUAL_PACKING * size) else _BATCH_ROWS
        with _opened(path) as file:
            for batch in file.iter_batches(batch_rows, use_threads=False):
                decoded += batch.nbytes
                if decoded > _ALWAYS_DECODED_BYTES:
                    limits.check_unpacked(decoded, size)
                columns = [_values(batch.column(field.name), field) for field in fields]
                for cells in zip(*columns, strict=True):
                    row += 1
                    yield row, dict(zip(names, cells, strict=True))

    table.format, table.columns, table.records = "Parquet", list(names), records


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=limits.MB, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise BadFile(f"the Parquet file is damaged or cut short ({cause!r}).") from None


def _values(column: Any, field: Any) -> list[Any]:
    values = column.to_pylist()
    if field.metadata == JSON_MARK:
        return [json.loads(value) if isinstance(value, str) else value for value in values]
    if pyarrow.types.is_map(field.type):
        return [pairs and {str(key): value for key, value in pairs} for pairs in values]
    if pyarrow.types.is_float32(field.type):  # 0.1, not 0.10000000149
        return [value and float(f"{value:.7g}") for value in values]
    return values
