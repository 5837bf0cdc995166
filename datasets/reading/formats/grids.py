"""Rows of cells, from text or a sheet: find the header, and pass over what is not data."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from .. import limits
from ..faults import BadFile, BadRow, listed, quoted
from ..fields import bare, field_named
from ..rows import DEFAULT_OPTIONS, ReadOptions
from ..tables import Record, Records, Table

GridRows = Iterator[tuple[int, list[str] | BadRow]]
Top = list[tuple[int, list[str]]]

TOP_ROWS = 50
_ALSO_IN_TITLES = {"category", "subcategory", "capability", "note", "metadata"}
CONTINUED = re.compile(r"(.+) \(continued \d+\)", re.DOTALL)


def top_of(rows: GridRows) -> Top:
    filled = ((n, cells) for n, cells in rows if isinstance(cells, list) and "".join(cells).strip())
    return [(row, cells[: limits.MAX_COLUMNS + 1]) for row, cells in islice(filled, TOP_ROWS)]


def known_names(cells: Iterable[str], options: ReadOptions) -> int:
    """How many fields a row would fill as the header."""
    wanted = {
        bare(part) for names in options.mapping.values() for part in (names, *names.split(","))
    }
    short = [cell for cell in cells if len(cell) < 100 and bare(cell)]
    found = {bare(c) if bare(c) in wanted else field_named(c) for c in short} - {None}
    return len(found - _ALSO_IN_TITLES) + bool(found & _ALSO_IN_TITLES)


def is_headerless(top: Top) -> bool:
    """MMLU as first published: a question, its options, and a letter."""
    rows = [_trimmed(cells) for _, cells in top]
    fits = [_ends_in_a_key(cells) for cells in rows]
    if not rows or not fits[0] or 2 * sum(fits) <= len(rows):
        return False
    lettered = [cell.strip() for cell in rows[0][-3:]] in (list("ABC"), list("BCD"), list("CDE"))
    named = {field_named(cell) for cell in rows[0]} - {None}
    if named and lettered:
        return False
    return not field_named(rows[0][0]) and not {"input_text", "expected_output"} <= named


def _ends_in_a_key(cells: list[str]) -> bool:
    options, key = len(cells) - 2, cells[-1].strip()
    is_position = options >= 4 and key in tuple("0123456789"[: options + 1])
    return 2 <= options <= 10 and (key in tuple("ABCDEFGHIJ"[:options]) or is_position)


def _starts_with_a_question(top: Top) -> bool:
    """Whether no row names columns, and the first has a sentence where the others have one."""
    rows = [cells for _, cells in top]
    first = _trimmed(rows[0])
    if len(first) < 2 or any(known_names(cells, DEFAULT_OPTIONS) > 1 for cells in rows):
        return False
    asking = [at for at, cell in enumerate(first) if _is_sentence(cell)]
    return bool(asking) and all(
        2 * sum(any(map(_is_sentence, cells[at : at + 1])) for cells in rows[1:]) >= len(rows) - 1
        for at in asking
        if at == asking[0] or first[at].rstrip().endswith("?")  # as a form's header does
    )


def _is_sentence(cell: str) -> bool:
    return cell.rstrip().endswith(("?", "？")) or (len(cell.split()) > 3 and not field_named(cell))


def _stand_in_header(top: Top, options: ReadOptions) -> list[str]:
    """Two columns are a question and its answer. A mapping may name one by its first cell."""
    first, width = top[0][1], max(len(_trimmed(cells)) for _, cells in top)
    names = [f"column {number}" for number in range(1, width + 1)]
    if width == 2 and not options.mapping and _is_sentence(first[0]):
        return ["question", "answer"]
    wanted = options.mapping.values()
    return [
        c if c.strip() and c.strip() in wanted and not c.isdigit() else n
        for n, c in zip(names, first + names, strict=False)
    ]


def load_grid(table: Table, rows: Callable[[], GridRows], options: ReadOptions) -> None:
    top = top_of(rows())
    if not top:
        faults = ((n, cells) for n, cells in rows() if isinstance(cells, BadRow))
        row, fault = next(faults, (None, "the file is empty."))
        raise BadFile(str(fault), row)
    if is_headerless(top):
        fitting = filter(_ends_in_a_key, (_trimmed(cells) for _, cells in top))
        width = Counter(map(len, fitting)).most_common(1)[0][0]
        header_row, header = 0, ["question", *"ABCDEFGHIJ"[: width - 2], "answer"]
        table.notes.add("There is no header: each row was read as a question, options and a key")
    elif _starts_with_a_question(top):
        header_row, header = 0, _stand_in_header(top, options)
        table.notes.add(f"There is no header, so the columns were named {listed(header)}")
    else:
        header_row, header = _header(top, options)
        if header_row != top[0][0]:
            table.notes.add(f"The header is row {header_row}; what is above it was passed over")
    limits.check_columns(len(_trimmed(header)))
    names = _column_names(header)
    unnamed = [name for name, cell in zip(names, header, strict=True) if not cell.strip()]
    continued = {n: m[1] for n in names if (m := CONTINUED.fullmatch(n)) and m[1] in names}
    table.columns = [name for name in names if name not in unnamed and name not in continued]
    first, width = header[0].strip(), len(names)

    def records() -> Records:
        for row, cells in rows():
            if row <= header_row:
                continue
            if isinstance(cells, BadRow):
                yield row, cells
            elif not cells or not (cells[0].strip() or "".join(cells).strip()):
                continue
            elif (
                cells[0].lstrip("\ufeff").strip() == first
                and cells[1:] == header[1:]
                and header_row
            ):
                table.notes.add("A repeat of the header was passed over", row)
            elif len(cells) == width or (fault := _misfit(cells, row, table, width)) is None:
                record = dict(zip(names, cells, strict=False))
                yield row, _mended(record, unnamed, continued) if unnamed or continued else record
            elif fault:
                yield row, BadRow(fault)

    table.records = records


def _misfit(cells: list[str], row: int, table: Table, width: int) -> str | None:
    """Why a row of another width is bad; None to take it; nothing to pass over it."""
    if len(cells) == 1 and cells[0].strip() in ("```", "\x1a"):
        return ""
    if len(_trimmed(cells)) > width:
        return (
            f"it has {len(_trimmed(cells))} cells, but the header has {width}; the last is "
            f"{quoted(_trimmed(cells)[-1])}. Text that holds the separator needs quotes around it."
        )
    if len(cells) < len(table.columns):
        table.notes.add("Rows have fewer cells than the header; check that none has slipped", row)
    return None


def _header(top: Top, options: ReadOptions) -> tuple[int, list[str]]:
    best = max(top, key=lambda row: known_names(row[1], options))
    if known_names(best[1], options) > 1:
        return best
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    usual = Counter(widths).most_common(1)[0][0]
    return next(row for row, width in zip(top, widths, strict=True) if width >= usual)


def _column_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = stem = cell.replace("\0", "").strip().strip("\ufeff") or f"column {number}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def _mended(record: Record, unnamed: list[str], continued: dict[str, str]) -> Record:
    for name in unnamed:
        if not record.get(name, "").strip():
            record.pop(name, None)
    for name, start in continued.items():  # text too long for one cell of a workbook
        if start in record:
            record[start] += record.pop(name, "")
    return record


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]
