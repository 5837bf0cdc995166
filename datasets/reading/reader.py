"""Read a file, or records from the API, into checked rows."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .examination import Examination
from .formats import load_file
from .formats.json_rows import numbered
from .readings import Reading
from .rows import DEFAULT_OPTIONS, DecisionRow, InputError, InputRow, Problem, Purpose, ReadOptions
from .tables import Table


def read_rows(
    path: str | Path,
    *,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str | None = None,
) -> Reading[InputRow]:
    """Check the whole file, and raise InputError with every bad row.

    `name` is the user's name for the file, where `path` is a copy.
    """
    return _accept(examine_file(path, purpose, options, name))


def read_decisions(
    path: str | Path, *, options: ReadOptions = DEFAULT_OPTIONS, name: str | None = None
) -> Reading[DecisionRow]:
    return _accept(examine_file(path, Purpose.DECISIONS, options, name))


def rows_from_records(
    records: Sequence[Mapping[str, Any]],
    *,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str = "request",
) -> Reading[InputRow]:
    def load(table: Table) -> None:
        table.format = "JSON"
        table.digest = hashlib.sha256(json.dumps(records, default=str).encode()).hexdigest()
        table.records = lambda: numbered(records)

    examination = Examination(Table(name), Purpose(purpose), options)
    examination.run(load)
    return _accept(examination)


def examine_file(
    path: str | Path,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str | None = None,
) -> Examination:
    """For a preview. Raises InputError only for a file that no option can mend."""
    examination = Examination(Table(name or Path(path).name), Purpose(purpose), options)
    with ExitStack() as scratch:
        examination.run(lambda table: load_file(table, Path(path), options, scratch))
    return examination


def _accept(found: Examination) -> Reading[Any]:
    table, rows = found.table, found.rows
    asked = [Problem(table.name, None, question.text) for question in found.questions]
    if (
        asked
        or rows is None
        or not rows.spool
        or (found.problems and not found.options.skip_bad_rows)
    ):
        raise InputError([*asked, *found.problems])
    return Reading(
        rows=rows.__iter__,
        count=len(rows.spool),
        name=table.name,
        format=table.format,
        digest=table.digest,
        columns=tuple(map(found.printable, table.columns)),
        mapping=found.plan.mapping,
        runs=found.runs,
        skipped=tuple(found.problems),
        notes=found.notes,
        groups=found.groups,
        scope=table.scope,
    )
