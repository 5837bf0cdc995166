"""The workbook that experts edit: plain lists, a column for each quality flag, hints on top."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from datasets.sheets.cells import CONFIDENCE
from datasets.sheets.columns import COLUMNS, STAMP, sheet_cells, stamp_of
from datasets.tasks.models import Version
from datasets.tasks.selectors import each_task
from datasets.tasks.state import CONFIDENCES
from datasets.writing import whole_file

MOST_ROWS = 1_048_575
_LINE, _MOST_LINES = 15, 8  # points; lines of one row


def sheet_of(version: Version) -> Iterator[bytes]:
    if version.task_count > MOST_ROWS:
        raise UserError(f"A sheet holds {MOST_ROWS:,} tasks. Export another format.")
    return _bytes_of(version)


def write_sheet(path: Path, version: Version) -> None:
    """Write the whole file, or leave it as it was."""
    if path.suffix.lower() != ".xlsx":
        raise UserError(f"A sheet to edit is an Excel file: end {path.name} with .xlsx.")
    with whole_file(path) as file:
        file.writelines(sheet_of(version))


def _bytes_of(version: Version) -> Iterator[bytes]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as book:
            _fill(book, version)
        file.seek(0)
        while chunk := file.read(1 << 18):
            yield chunk


def _fill(book: Any, version: Version) -> None:
    sheet, stamp = book.add_worksheet("Tasks"), stamp_of(version)
    # As text, so that Excel leaves a typed 007 or 1/2 alone.
    text = {"num_format": "@", "valign": "top", "text_wrap": True}
    plain, shaded = book.add_format(text), book.add_format({**text, "font_color": "#566074"})
    header = book.add_format({"bold": True, "bg_color": "#E9EDFC", "bottom": 1})
    formats = [shaded if column.shaded else plain for column in COLUMNS]
    for at, column in enumerate(COLUMNS):
        sheet.set_column(at, at, column.width, formats[at])
        sheet.write_string(0, at, column.name, header)
        sheet.write_comment(0, at, column.hint, {"x_scale": 1.6})
        if column.name == CONFIDENCE:
            levels = {"validate": "list", "source": list(CONFIDENCES)}
            sheet.data_validation(1, at, MOST_ROWS, at, levels)
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, version.task_count, len(COLUMNS) - 1)
    for row, (_, task) in enumerate(each_task(version.dataset, version.number), 1):
        cells = {**sheet_cells(task), STAMP: stamp}
        texts = [cells.get(column.name, "") for column in COLUMNS]
        if max(map(_lines_needed, texts, (column.width for column in COLUMNS))) > _MOST_LINES:
            sheet.set_row(row, _LINE * _MOST_LINES)
        for at, cell in enumerate(texts):
            if cell:
                # XlsxWriter takes text in <r> tags for its own markup, and would not escape it.
                safe = f"{cell} " if cell.endswith("</r>") else cell
                sheet.write_string(row, at, safe, formats[at])


def _lines_needed(text: str, width: int) -> int:
    return len(text) // width + text.count("\n") + 1
