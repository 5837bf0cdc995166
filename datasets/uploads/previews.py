"""A file's preview as plain values, kept so that showing it again reads nothing."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from capbench_site.core.wording import counted
from datasets.reading import InputError, Problem, Purpose, ReadOptions, examine_file, fields_for

ROWS_SHOWN, CHARS_SHOWN = 5, 300
_OPTION = re.compile(r"(?<!\S)--(?:map|key-base|sheet|encoding|dataset|skip-bad-rows|logs)\b")


@dataclass
class FilePreview:
    format: str = ""
    row_count: int = 0
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    raw_rows: list[list[str]] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)  # the header of `rows`
    rows: list[list[str]] = field(default_factory=list)  # the first, as read
    runs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[list[Any]] = field(default_factory=list)  # row, cause
    questions: list[str] = field(default_factory=list)  # nothing is imported while one is open
    notice: str = ""
    changes: dict[str, int] | None = None  # for an edited sheet: tasks, by what happens to them


def preview_file(
    path: Path,
    name: str,
    purpose: Purpose,
    options: ReadOptions,
    notice: Callable[[Sequence[Any]], str] = lambda rows: "",
) -> FilePreview:
    """`notice` sees the first rows, and may have something to say before they are imported."""
    found = examine_file(path, purpose, options, name)
    table = found.table
    rows: list[Any] = list(islice(found.rows or (), ROWS_SHOWN))
    labels = {known.name: known.label for known in fields_for(purpose)}
    if purpose is Purpose.DECISIONS:
        labels["marks"] = "Marks"
    shown = [n for n in labels if n != "metadata" and any(getattr(r, n, "") for r in rows)]
    if "task_id" not in found.plan.mapping and "task_id" in shown:
        shown.remove("task_id")
    if all(
        getattr(row, "references", ()) == (getattr(row, "expected_output", ""),) for row in rows
    ):
        shown = [name for name in shown if name != "references"]
    return FilePreview(
        format=table.format,
        row_count=len(found.rows.spool) if found.rows else 0,
        sheets=list(table.sheets),
        sheet=table.sheet or "",
        columns=list(map(found.printable, table.columns)),
        mapping=found.plan.mapping,
        raw_rows=[
            [found.printable(record.get(c))[:CHARS_SHOWN] for c in table.columns]
            for record in found.head[:ROWS_SHOWN]
        ],
        fields=["Row", *(labels[name] for name in shown)],
        rows=[[str(r.row), *(_cell(n, getattr(r, n)) for n in shown)] for r in rows],
        runs=list(found.runs) if len(found.runs) > 1 else [],
        notes=[for_a_page(note) for note in found.notes],
        problems=problem_rows(found.problems),
        notice=notice(list(islice(found.rows or (), 100))),
        questions=[for_a_page(question.text) for question in found.questions],
    )


def refusal(error: InputError) -> FilePreview:
    first, *rest = error.problems
    place = f"row {first.row}: " if first.row else ""
    return FilePreview(questions=[place + for_a_page(first.cause)], problems=problem_rows(rest))


def problem_rows(problems: Iterable[Problem]) -> list[list[Any]]:
    return [[problem.row, for_a_page(problem.cause)] for problem in problems]


def for_a_page(text: str) -> str:
    """Without the sentence that names a command's option: the page has a control for that."""
    if option := _OPTION.search(text):
        end = max(text.rfind(mark, 0, option.start()) for mark in (". ", "; "))
        return f"{text[:end]}." if end > 0 else text
    return text


def _cell(name: str, value: Any) -> str:
    if name == "choices":
        value = [f"{chr(ord('A') + at)}. {text[:80]}" for at, text in enumerate(value)]
    if name in ("messages", "steps"):
        return counted(len(value), "message") if value else ""
    if name == "marks":
        value = [f"{aspect}: {mark}" for aspect, mark in value.items()]
    if name == "contexts" and value:
        value = [counted(len(value), "passage"), *value]
    if isinstance(value, list | tuple):
        value = " · ".join(value)
    return ("yes" if value is True else value or "")[:CHARS_SHOWN]
