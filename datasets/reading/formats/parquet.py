"""Parquet, a batch at a time."""

import json
import os
import re
import subprocess
import sys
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
_BATCH_BYTES = 32 * limits.MB
_TRIAL_MEMORY = 512 * limits.MB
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
        is_safe = _worst_batch(file) <= _BATCH_BYTES
    if len(set(names)) < len(names):
        raise BadFile("two of its columns have the same name.")
    batch_rows = _BATCH_ROWS if is_safe else _rows_that_fit(path, size)

    def records() -> Records:
        row = decoded = 0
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


def _worst_batch(file: Any) -> int:
    """A dictionary can repeat one huge text for every value, which the stated sizes do not show."""
    about, worst = file.metadata, 0
    for column in range(about.num_columns):
        chunks = [about.row_group(n).column(column) for n in range(about.num_row_groups)]
        values = sum(chunk.num_values for chunk in chunks)
        in_lists = file.schema.column(column).max_repetition_level > 0
        longest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
        worst += longest * (values if in_lists else min(values, _BATCH_ROWS))
    return worst


def _rows_that_fit(path: Path, size: int) -> int:
    """Found by a trial in a process of its own, so that the server's memory is not at stake."""
    enough = max(_ALWAYS_DECODED_BYTES, min(limits.MAX_FILE_BYTES, size * limits.MAX_PACKING_RATIO))
    script = Path(__file__).with_name("parquet_trial.py")
    # Thread pools and Arrow's own allocator reserve memory that would count against the cap.
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    for rows, most in ((_BATCH_ROWS, _BATCH_BYTES), (1, 4 * limits.MAX_ROW_CHARS)):
        command = [sys.executable, "-P", script, path.absolute(), _TRIAL_MEMORY, rows, enough]
        done = subprocess.run(
            list(map(str, command)), env=env, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode == 0:
            largest, decoded = map(int, done.stdout.split())
            if decoded > enough:
                limits.check_unpacked(decoded, size)
            if largest <= most:
                return rows
        elif done.returncode > 0 and not re.search(rb"(?i)memory|alloc|capacity", done.stderr):
            return 1  # it is damaged, and reading it will say how
    raise BadFile(f"a row needs more memory than the limit of {_TRIAL_MEMORY // limits.MB} MB.")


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
