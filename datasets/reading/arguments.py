"""The options that every command which reads a file takes."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from capbench_site.core.errors import UserError

from .rows import ReadOptions


def add_read_arguments(parser: ArgumentParser, *, answers: bool = False) -> None:
    group = parser.add_argument_group("reading the file")
    group.add_argument(
        "--map",
        action="append",
        metavar="FIELD=COLUMN",
        help="take a field from this column, as in --map response=reply; may be repeated",
    )
    group.add_argument("--sheet", help="the sheet of a workbook, by name or number")
    group.add_argument(
        "--key-base",
        type=lambda given: int(given) if given in ("0", "1") else given,
        choices=(0, 1, "text"),
        help="whether a numeric key counts the options from 0 or from 1, or is an option's text",
    )
    group.add_argument("--encoding", help="the text encoding, such as cp1252 (default: detected)")
    group.add_argument(
        "--skip-bad-rows", action="store_true", help="leave out bad rows and take the rest"
    )
    if answers:
        group.add_argument(
            "--logs",
            action="store_true",
            help="rows may lack a reference, and new questions join the dataset",
        )


def read_options(parsed: Mapping[str, Any]) -> ReadOptions:
    """Of a command, the API or the upload's page."""
    mapping: dict[str, str] = dict(parsed.get("mapping", {}))
    for pair in parsed.get("map") or ():
        field, equals, column = pair.partition("=")
        field = field.strip()
        if not equals or not field:
            raise UserError(f"--map takes FIELD=COLUMN, as in --map response=reply, not {pair!r}.")
        # A field given twice takes both columns: several options, or a run for each model.
        mapping[field] = f"{mapping[field]},{column}" if field in mapping else column
    base = str(parsed.get("key_base"))
    return ReadOptions(
        mapping=mapping,
        sheet=parsed.get("sheet") or None,
        key_base=int(base) if base in ("0", "1") else None,
        keys_as_text=base == "text",
        encoding=parsed.get("encoding") or None,
        skip_bad_rows=bool(parsed.get("skip_bad_rows")),
        logs=bool(parsed.get("logs")),
    )
