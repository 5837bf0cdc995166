"""Reading a report's files back, a row at a time. No Django."""

import csv
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import isclose
from pathlib import Path
from typing import Any

import ijson

from capbench_site.core.errors import UserError
from datasets.reading.guards import unguard

Folder = Path | zipfile.Path

MOST_WHOLE = 128 << 20  # of a file that is not read a row at a time
_WORDING = ("sentence", "label", "reliability_reasons")
TOLERANCE = 1e-9
MISSHAPEN = (KeyError, TypeError, ValueError, AttributeError, IndexError, ArithmeticError)


@contextmanager
def _opened(folder: Folder, name: str) -> Iterator[Any]:
    try:
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            yield file
    except (ijson.JSONError, ValueError, csv.Error, RecursionError) as error:
        raise UserError(f"{name} cannot be read: {str(error).rstrip('.')}.") from None


def read_text(folder: Folder, name: str) -> str:
    with _opened(folder, name) as file:
        if len(text := file.read(MOST_WHOLE + 1)) > MOST_WHOLE:
            raise ValueError(f"it is larger than the limit of {MOST_WHOLE >> 20} MB")
        return str(text)


def read_json(folder: Folder, name: str) -> Any:
    try:
        return json.loads(read_text(folder, name))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} cannot be read: {error}.") from None


def read_lines(folder: Folder, name: str) -> Iterator[Any]:
    with _opened(folder, name) as file:
        if name.endswith(".csv"):
            csv.field_size_limit(2**31 - 1)
            yield from csv.DictReader(file)
        elif name.endswith(".jsonl"):
            yield from map(json.loads, file)
        else:
            yield from ijson.items(file.buffer, "item", use_float=True)


def cell_holds(cell: str | None, value: Any) -> bool:
    """Whether a CSV cell says this value."""
    if cell is None:
        return False
    if value is None or isinstance(value, str):
        return cell == value or unguard(cell) == (value or "").replace("\0", "")
    try:
        said = json.loads(cell)
    except ValueError:
        return False
    return bool(said == value) or (isinstance(value, float) and same(said, value))


def same(said: Any, found: Any) -> bool:
    if isinstance(said, int | float) and isinstance(found, int | float):
        return isclose(said, found, rel_tol=0, abs_tol=TOLERANCE)
    return bool(said == found)


def differences(
    said: Any, found: Any, path: str = "", *, older: bool = False
) -> Iterator[tuple[str, Any, Any]]:
    """Where two JSON values differ. `older`: pass over wording, and figures added since."""
    if isinstance(said, Mapping) and isinstance(found, Mapping):
        for name in said if older and not path.endswith("flags") else {**said, **found}:
            if not (older and name in _WORDING):
                one, other = said.get(name), found.get(name)
                yield from differences(one, other, f"{path}.{name}", older=older)
    elif isinstance(said, list) and isinstance(found, list | tuple) and len(said) == len(found):
        for at, (one, other) in enumerate(zip(said, found, strict=True)):
            yield from differences(one, other, f"{path}[{at}]", older=older)
    elif not same(said, found):
        yield path.lstrip("."), said, found
