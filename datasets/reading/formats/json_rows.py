"""JSON Lines, and the rows inside a JSON document."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from .. import limits
from ..cells import DECODER, dig, members
from ..faults import BadFile, BadRow, quoted
from ..fields import column_for, field_named
from ..literals import parse_nested
from ..messages import is_chat
from ..tables import Record, Records, Table
from . import json_documents
from .encodings import TextFile

_REMARK = r"(?:\s|\ufeff|(?://|```|#)[^\r\n]*+)*+"
_START = re.compile(_REMARK + r"""(?:\{\s*+(?:"[^"]*+"\s*+:|'[^']*+':|\})|\[\s*+(?:[{\[\]]|//))""")
_LOOSE_START = re.compile(_REMARK + r"[{\[]")
_ROWS_UNDER = """samples data Data rows results records items examples test_cases goldens
    questions tasks decisions""".split()
# Where a tool's own document has its rows.
_OF_TOOLS = (
    ("testRunData", "testCases"),
    ("testRunData", "conversationalTestCases"),
    ("testCases",),
    ("conversationalTestCases",),
    ("request_states",),
    ("resourceSpans",),
)
_OF_A_ROW = """custom_id doc_id answerKey testIdx instance model_response origin_prompt traceId
    parent_id""".split()
_LINES_SAMPLED = 20


def is_json(text: TextFile, name: str) -> bool:
    start = text.start(64 * 1024)
    if not re.search(r"\.(json|jsonl|ndjson)(\.gz)?$", name, re.IGNORECASE):
        return bool(_START.match(start))
    return bool(_LOOSE_START.match(start) or re.search(r'[\r\n]\{"', start))


def load_json(table: Table, text: TextFile) -> None:
    if _is_one_row_a_line(text):
        table.format, table.records = "JSON Lines", lambda: _lines(text)
        return
    table.format = "JSON"
    small = text.path.stat().st_size <= json_documents.HELD_WHOLE_BYTES
    document = (json_documents.SmallDocument if small else json_documents.LargeDocument)(text)
    if not (outline := document.outline):
        table.records = lambda: numbered(document.values())
    elif paths := _paths_of_a_tool(outline):
        table.records = lambda: numbered(v for path in paths for v in document.values(path))
    elif path := _path_of_rows(outline):
        table.around = outline
        table.records = lambda: numbered(document.values(path))
        if path[0] not in _ROWS_UNDER:
            table.notes.add(f"The rows were taken from {quoted('.'.join(path))}")
    else:
        rows = _rows_of_object(next(document.values()))
        table.records = lambda: numbered(rows)


def numbered(values: Iterable[Any]) -> Records:
    for row, value in enumerate(values, 1):
        yield row, value if isinstance(value, dict) else _as_record(value)


def parse_record(text: str) -> Record | BadRow:
    try:
        value, end = DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        if isinstance(printed := parse_nested(text), dict) and text.startswith("{'"):
            return printed  # Python's own spelling of an object
        cause = error.msg.removesuffix(" at")
        return BadRow(
            f"it is not valid JSON: {cause[0].lower()}{cause[1:]} at character {error.pos + 1}."
        )
    except ValueError:
        return BadRow("it holds a number that is too long.")
    except RecursionError:
        return BadRow(limits.TOO_DEEP)
    if end < len(text) and text[end:].strip() not in ("", ","):
        return BadRow(f"it is not valid JSON: more follows the object, at character {end + 1}.")
    return value if isinstance(value, dict) else _as_record(value)


def _as_record(value: Any) -> Record | BadRow:
    if isinstance(value, Mapping):
        return dict(value)
    kind = "a list" if isinstance(value, list) else quoted(value)
    return BadRow(f"a row must be an object with named fields, but this is {kind}.")


def _content_lines(text: TextFile) -> Iterator[tuple[int, str]]:
    for row, line in enumerate(text.lines(), 1):
        if line[0] != "{":
            line = line.lstrip("\ufeff \t\r\n\u00a0")
            if not line.strip("\0\x1a") or line.startswith(("//", "```", "#")):
                continue
        yield row, line


def _lines(text: TextFile) -> Records:
    for row, line in _content_lines(text):
        yield row, text.stray_byte(line) or parse_record(line)


def _is_one_row_a_line(text: TextFile) -> bool:
    if re.match(_REMARK + r"\[\s*+[{\]]", text.start(64 * 1024)):
        return False
    try:
        lines = [line for _, line in islice(_content_lines(text), _LINES_SAMPLED)]
    except BadFile:  # a whole document on one line
        return False
    if not lines or lines[0].rstrip().endswith(("{", "[")):
        return False
    if len(lines) == 1:
        record = parse_record(lines[0])
        return isinstance(record, dict) and _is_row(record) and not _path_of_rows(record)
    whole = [isinstance(parse_record(line), dict) for line in lines]
    return whole[0] or (2 * sum(whole) >= len(lines) and not lines[-1].rstrip().endswith("]}"))


def _is_row(record: Record) -> bool:
    texts = {field_named(key) for key, value in record.items() if isinstance(value, str | int)}
    return (
        bool(texts & {"input_text", "expected_output", "response", "decision"})
        or any(key in record for key in _OF_A_ROW)
        or ("annotations" in record and ("document" in record or "data" in record))
        or column_for("input_text", members(record.get("inputs", record.get("input")))) is not None
        or any(is_chat(value) for key, value in record.items() if field_named(key))
    )


def _paths_of_a_tool(outline: Record) -> list[tuple[str, ...]]:
    return [path for path in _OF_TOOLS if isinstance(dig(outline, *path, 0), dict)]


def _path_of_rows(outline: Record) -> tuple[str, ...] | None:
    if "eval" in outline and "version" in outline:  # an Inspect log, perhaps without samples
        return ("samples",)
    paths: list[tuple[str, ...]] = [(key,) for key in outline]
    paths += [(key, inner) for key in _ROWS_UNDER for inner in _ROWS_UNDER if key in outline]
    lists = [path for path in paths if isinstance(dig(outline, *path), list)]
    paths = [path for path in lists if isinstance(dig(outline, *path, 0), dict)]
    if any(field_named(path[0]) == "input_text" and path not in paths for path in lists):
        return None  # one list for each column
    rows = [path for path in paths if _is_row(dig(outline, *path, 0))]
    if _is_row(outline):  # or a document that names its prompt or model beside its rows
        held = (path for path in rows if path[0] in _ROWS_UNDER and path[0] != "decisions")
        return next(held, None)
    if len(rows) > 1:
        names = " and ".join(quoted(".".join(path)) for path in rows[:5])
        raise BadFile(f"it holds several lists of rows: {names}. Save each as a file of its own.")
    return next(iter(rows or [path for path in paths if path[0] in _ROWS_UNDER] or paths), None)


def _rows_of_object(document: Record) -> list[Any]:
    """An object that is one row, a table by columns as pandas saves it, or rows by id."""
    values = list(document.values())
    if _is_row(document) or not values:
        return [document] if values else []
    names, data = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(data, list):
        names = list(map(str, names))
        return [dict(zip(names, r, strict=False)) if isinstance(r, list) else r for r in data]
    by_columns, kinds = any(map(field_named, document)), set(map(type, values))
    if kinds == {list} and by_columns and len(set(map(len, values))) > 1:
        raise BadFile("its lists, one for each column, differ in length.")
    if by_columns and (kinds == {list} or (kinds == {dict} and not _is_row(values[0]))):
        import pandas

        return pandas.DataFrame(document, dtype=object).to_dict("records")
    if kinds == {dict}:
        return [{"id": key} | row for key, row in document.items()]
    if not by_columns and all(value is None or isinstance(value, str) for value in values):
        return [{"task_id": key, "response": value} for key, value in document.items()]
    return [document]
