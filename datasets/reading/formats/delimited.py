"""CSV and its relatives: the separator and the quoting are whichever make the best table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .. import limits
from ..faults import BadFile, BadRow
from ..guards import unguard, unguard_unless_quoted
from ..rows import ReadOptions
from ..tables import Table
from .encodings import TextFile
from .grids import GridRows, Top, is_headerless, known_names, load_grid, top_of

Dialect = dict[str, Any]

_SEPARATORS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with vertical bars"}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^\|?(?: ?:?-{3,}:? ?\|)+(?: ?:?-{3,}:?)?\s*$", re.MULTILINE)
_SAMPLE_CHARS = 256 * 1024


def load_delimited(table: Table, text: TextFile, options: ReadOptions) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FIELD_CHARS))
    sample, lines = text.start(_SAMPLE_CHARS), text.lines
    if _is_one_column_of_lines(sample, options):
        table.notes.add("Each row was one quoted cell that holds a whole row, and was split")
        sample = "".join(_unquoted(io.StringIO(sample, newline="")))
        lines = lambda: _unquoted(text.lines())  # noqa: E731
    dialect = _dialect(sample, options)
    markdown = dialect["delimiter"] == "|" and _MARKDOWN_RULE.search(sample)
    header = _likely_header(_top(sample, dialect), options)
    if len(header) > 1 and all(cell[:1] == " " for cell in header[1:] if cell):
        dialect["skipinitialspace"] = True
    if "quoting" in dialect:
        table.notes.add("Quotation marks do not pair up around cells, so they were read as text")
    restore = _restorer(header, text)

    def rows() -> GridRows:
        for row, cells in _rows(lines(), dialect):
            if isinstance(cells, list):
                joined = "".join(cells)
                if fault := text.stray_byte(joined):
                    cells = fault
                elif markdown:
                    cells = (
                        [] if _MARKDOWN_RULE.match("|".join(cells)) else [c.strip() for c in cells]
                    )
                elif restore and "'" in joined:
                    cells = [restore(cell) if cell[:1] == "'" else cell for cell in cells]
            yield row, cells

    table.format = _SEPARATORS.get(dialect["delimiter"], "CSV")
    load_grid(table, rows, options)


def _is_one_column_of_lines(sample: str, options: ReadOptions) -> bool:
    """What Excel saves after opening a file whose separator is not the one it expects."""
    top = _top(sample, {}) if sample.startswith('"') else []
    if not top or any(len(cells) > 1 for _, cells in top):
        return False
    return known_names(re.split(r"[,;\t]", top[0][1][0]), options) > 1 and not _faults(sample, {})


def _unquoted(lines: Iterable[str]) -> Iterator[str]:
    for _, cells in _rows(lines, {}):
        if isinstance(cells, BadRow):
            yield '"broken"quotes\n'  # so that the row is reported in its place
        else:
            yield ",".join(cells) + "\n"


def _restorer(header: list[str], text: TextFile) -> Callable[[str], str] | None:
    """CapBench's own files guard against formulas. Others' apostrophes are their text."""
    if "input_text" in header:
        return unguard if text.encoding == "utf-8-sig" else unguard_unless_quoted
    return unguard_unless_quoted if text.encoding == "utf-8-sig" else None


def _rows(lines: Iterable[str], dialect: Dialect) -> GridRows:
    # Strict, or one stray quotation mark swallows the rows after it without a word.
    reader = csv.reader(lines, strict=True, **dialect)
    row = 0
    while True:
        row, first_line = row + 1, reader.line_num + 1
        try:
            yield row, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                cause = f"{limits.FIELD_TOO_LONG} A quotation mark may be left open."
                raise BadFile(cause, row) from None
            yield row, _broken_quotes(first_line, reader.line_num)


def _broken_quotes(first_line: int, last_line: int) -> BadRow:
    lines = f"line {first_line}"
    if last_line > first_line:
        lines = f"lines {first_line} to {last_line}"
    return BadRow(
        f"a quotation mark is left open, or closes in mid-cell ({lines}). "
        'Inside a quoted cell, write " twice.'
    )


def _top(sample: str, dialect: Dialect) -> Top:
    return top_of(_rows(io.StringIO(sample, newline=""), dialect))


def _likely_header(top: Top, options: ReadOptions) -> list[str]:
    return max((cells for _, cells in top), key=lambda c: known_names(c, options), default=[])


def _dialect(sample: str, options: ReadOptions) -> Dialect:
    declared = _SEPARATOR_LINE.match(sample)
    if declared and declared[1] not in '"\r\0':
        separator = declared[1]
    else:
        present = [s for s in _SEPARATORS if s in sample] or [","]
        separator = max(present, key=lambda s: _fitness(_top(sample, {"delimiter": s}), options))
    usual: Dialect = {"delimiter": separator}
    others: list[Dialect] = []
    if '\\"' in sample:
        others.append(usual | {"escapechar": "\\"})
    if separator == "\t":  # most programs write TSV with no quoting at all
        others.append(usual | {"quoting": csv.QUOTE_NONE})
    if others and _faults(sample, usual):
        return next((other for other in others if not _faults(sample, other)), usual)
    return usual


def _fitness(top: Top, options: ReadOptions) -> tuple[int, float, int]:
    if not top:
        return 0, 0, 0
    header = _likely_header(top, options)
    names = 2 if is_headerless(top) else known_names(header, options) if len(header) > 1 else 0
    width, count = Counter(len(cells) for _, cells in top).most_common(1)[0]
    return names if names > 1 else 0, count / len(top) if width > 1 else 0, width


def _faults(sample: str, dialect: Dialect) -> bool:
    rows = [cells for _, cells in _rows(io.StringIO(sample, newline=""), dialect)]
    if len(sample) == _SAMPLE_CHARS:
        rows.pop()  # it is cut short
    widths = {len(cells) for cells in rows if isinstance(cells, list) and cells}
    ragged = len(widths) > 1 and len(dialect) > 1
    return ragged or any(isinstance(cells, BadRow) for cells in rows)
