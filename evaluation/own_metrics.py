"""A user's Python functions as metrics. No Django here: `score` takes them too.

Only a command names one. It runs once, as the file is read, and its value is kept as a column.
"""

import runpy
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from capbench_site.core.errors import UserError
from datasets.reading import InputRow
from evaluation.scoring.metrics.given import as_number

Functions = Mapping[str, Callable[[dict[str, Any]], Any]]
_NOT_GIVEN = ("row", "id_given", "extra", "status")


def add_function_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--metric-function",
        action="append",
        metavar="FILE.py:NAME",
        help="your function from a row to a number, which becomes the metric NAME; or MODULE:NAME",
    )


def functions_of(options: Mapping[str, Any]) -> Functions:
    named = options.get("metric_function") or ()
    functions = {each.rpartition(":")[2]: _load(each) for each in named}
    if len(functions) < len(named):
        raise UserError("Two metric functions have one name. Rename one of them.")
    return functions


def with_values(row: InputRow, functions: Functions) -> InputRow:
    """A failed call has no answer to measure."""
    if not functions or row.response is None or row.status != "ok":
        return row
    if taken := sorted(functions.keys() & {*row.extra, *row.metadata}):
        raise UserError(f"Row {row.row} has a column {taken[0]} already. Rename the function.")
    given = {name: value for name, value in asdict(row).items() if name not in _NOT_GIVEN}
    given = {**row.extra, **given, "metadata": {**row.extra, **row.metadata}}
    values = {name: _value(name, function, given, row.row) for name, function in functions.items()}
    return replace(row, extra={**row.extra, **values})


def _value(name: str, function: Callable[..., Any], row: dict[str, Any], number: int) -> Any:
    try:
        value = function(dict(row))
    except Exception as error:  # the user's own code
        raise UserError(
            f"{name} failed on row {number}: {type(error).__name__}: {error}"
        ) from error
    if as_number(value) is None and not (value is None or isinstance(value, float)):
        raise UserError(
            f"{name} gave {value!r:.60} for row {number}. It must give a number or None."
        )
    return as_number(value)


def _load(named: str) -> Callable[..., Any]:
    place, _, name = named.rpartition(":")
    if not place or not name.isidentifier():
        raise UserError(f"Name the function as FILE.py:NAME or MODULE:NAME, not as {named!r}.")
    sys.path.append(str(Path.cwd()))
    try:
        if place.endswith(".py"):
            path = Path(place).expanduser()
            sys.path.append(str(path.resolve().parent))
            function = runpy.run_path(str(path)).get(name)
        else:
            function = getattr(resolve_name(place), name, None)
    except Exception as error:  # the user's own code
        raise UserError(f"{place} could not be loaded: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise UserError(f"{place} has no function {name}.")
    return function
