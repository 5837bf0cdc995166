"""Read a file, or records from the API, into checked rows."""

import csv
import hashlib
import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .fields import fields_for
from .readings import Reading
from .rows import DEFAULT_OPTIONS, DecisionRow, InputError, InputRow, Problem, Purpose, ReadOptions


def read_rows(
    path: str | Path,
    *,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str | None = None,
) -> Reading[InputRow]:
    name = name or Path(path).name
    return _check(*_load(Path(path), name), purpose, options, name)


def read_decisions(
    path: str | Path, *, options: ReadOptions = DEFAULT_OPTIONS, name: str | None = None
) -> Reading[DecisionRow]:
    name = name or Path(path).name
    return _check(*_load(Path(path), name), Purpose.DECISIONS, options, name)


def rows_from_records(
    records: Sequence[Mapping[str, Any]],
    *,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str = "request",
) -> Reading[InputRow]:
    digest = hashlib.sha256(json.dumps(records).encode()).hexdigest()
    return _check(list(enumerate(records, 1)), digest, purpose, options, name)


def decisions_from_records(
    records: Sequence[Mapping[str, Any]],
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str = "request",
) -> Reading[DecisionRow]:
    digest = hashlib.sha256(json.dumps(records).encode()).hexdigest()
    return _check(list(enumerate(records, 1)), digest, Purpose.DECISIONS, options, name)


def _load(path: Path, name: str) -> tuple[list[Any], str]:
    try:
        data = path.read_bytes()
        text = data.decode("utf-8-sig")
        records: list[Any]
        if text.lstrip().startswith("{"):
            records = [(n, json.loads(x)) for n, x in enumerate(text.split("\n"), 1) if x.strip()]
        else:
            records = list(enumerate(csv.DictReader(io.StringIO(text, newline="")), 2))
    except (OSError, ValueError, csv.Error) as error:
        raise InputError([Problem(name, None, str(error))]) from None
    return records, hashlib.sha256(data).hexdigest()


def _check(
    records: list[Any], digest: str, purpose: Purpose, options: ReadOptions, name: str
) -> Reading[Any]:
    columns = tuple(dict.fromkeys(c for _, record in records for c in record))
    found = {f.name: c for f in fields_for(purpose) for c in f.column_names[::-1] if c in columns}
    mapping = {**found, **options.mapping}
    rows: list[Any] = []
    problems = []
    seen: Counter[str] = Counter()
    for number, record in records:
        cells = {field: record.get(column) for field, column in mapping.items()}
        extra = {c: v for c, v in record.items() if c not in mapping.values()}
        try:
            if purpose is Purpose.DECISIONS:
                rows.append(_decision(number, cells))
            else:
                rows.append(_row(number, cells, extra, purpose, seen))
        except ValueError as error:
            problems.append(Problem(name, number, str(error)))
    if problems and not options.skip_bad_rows:
        raise InputError(problems)
    return Reading(rows, name, digest, columns, mapping, skipped=tuple(problems))


def _decision(number: int, cells: dict[str, Any]) -> DecisionRow:
    decision = str(cells.get("decision")).lower().replace(" ", "_")
    if decision not in ("correct", "incorrect", "bad_task", "unsure"):
        raise ValueError(f"{decision!r} is not a decision.")
    return DecisionRow(
        number,
        str(cells.get("task_id")),
        decision,
        cells.get("note") or "",
        bool(cells.get("critical")),
    )


def _list(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and value:
        return tuple(json.loads(value) if value.startswith('["') else value.split("<OR>"))
    return tuple(value or ())


def _row(
    number: int, cells: dict[str, Any], extra: dict[str, Any], purpose: Purpose, seen: Counter[str]
) -> InputRow:
    question, choices = cells.get("input_text") or "", _list(cells.get("choices"))
    expected = _list(cells.get("expected_output"))
    references = _list(cells.get("references")) or expected
    if purpose is not Purpose.RESPONSES and not (question and references):
        raise ValueError("the question or the reference is empty.")
    if purpose is not Purpose.TASKS and "response" not in cells:
        raise ValueError("there is no response.")
    given = str(cells.get("task_id") or "")
    task_id = given or hashlib.sha256(json.dumps([question, choices]).encode()).hexdigest()[:12]
    seen[task_id] += 1
    if seen[task_id] > 1:
        if given:
            raise ValueError(f"the id {given!r} is repeated.")
        task_id += f"-{seen[task_id]}"
    texts: dict[str, Any] = {
        f: cells.get(f) or "" for f in ("facts", "context", "category", "subcategory", "capability")
    }
    failed = purpose is not Purpose.TASKS and cells["response"] is None
    return InputRow(
        number,
        task_id,
        bool(given),
        question,
        (expected or references or ("",))[0],
        references,
        _list(cells.get("incorrect_references")),
        choices,
        **texts,
        metadata=cells.get("metadata") or {},
        extra=extra,
        response=cells.get("response"),
        status="failed" if failed else "ok",
    )
