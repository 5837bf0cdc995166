"""xlsx. What is too long for a cell, or for a sheet, goes on in the next."""

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from capbench_site.core.errors import UserError

from ..reading.formats.workbooks import FIRST_SHEET
from .values import Row, cell_json, survey

SHEET_ROWS = 1_048_575  # below the header
SHEET_COLUMNS = 16_384
CELL_UNITS = 32_767  # Excel counts UTF-16 units, of which an emoji takes two
_PIECE = 16_000
_EXACT_INTEGERS = 10**15
_CREATED = datetime(2000, 1, 1)  # the clock would make each copy differ
_UNWRITABLE = re.compile(r"_(?=x[0-9A-Fa-f]{4})|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_NARROWEST, _WIDEST = 10, 60
_LONGEST_WRAPPED = 600


class _Columns:
    """How wide each column is, and how many cells its longest text needs."""

    def __init__(self) -> None:
        self.lengths: dict[str, int] = {}
        self.cells: dict[str, int] = {}

    def look(self, row: Row) -> None:
        for name, value in row.items():
            if isinstance(value, list | dict):
                row[name] = value = cell_json(value)
            if isinstance(value, str):
                if len(value) > self.lengths.get(name, 0):
                    self.lengths[name] = len(value)
                if len(value) > _PIECE:
                    self.cells[name] = max(self.cells.get(name, 1), len(_pieces(value)))


def write_workbook(
    file: BinaryIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str] | None
) -> None:
    seen = _Columns()
    spool, names = survey(rows, columns, seen.look)
    header: list[str] = []
    starts = {}
    for name in names:
        starts[name] = len(header)
        header += [name, *(f"{name} (continued {n})" for n in range(1, seen.cells.get(name, 1)))]
    if len(header) > SHEET_COLUMNS:
        raise UserError(f"A sheet holds {SHEET_COLUMNS:,} columns. Export JSON Lines or Parquet.")
    widths = [min(_WIDEST, max(_NARROWEST, len(n), seen.lengths.get(n, 0)) + 2) for n in header]

    with tempfile.TemporaryDirectory(prefix="capbench-") as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        outlet = _Outlet(file)
        book = xlsxwriter.Workbook(outlet, options)
        book.set_properties({"created": _CREATED})
        sheets = _Sheets(book, header, widths)
        for row in spool:
            sheets.write(row, starts)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            outlet.abandoned = True


class _Outlet:
    """XlsxWriter abandons its archive on a full disk, which then fails again as it is collected.

    That would print a traceback, so from then on the archive's writes go nowhere.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.abandoned = False

    def __getattr__(self, name: str) -> Any:
        if self.abandoned:
            return lambda *arguments: 2**31  # as a position, past whatever the archive has seen
        return getattr(self._file, name)


class _Sheet(Worksheet):
    @staticmethod
    def _escape_control_characters(text: Any) -> str:
        """In one pass. XlsxWriter's two passes garble look-alikes that overlap: `_x0041_x0042_`."""
        return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(text))


class _Sheets:
    def __init__(self, book: Any, header: list[str], widths: list[int]) -> None:
        self._book, self._header, self._widths = book, header, widths
        # As text, so that Excel leaves a retyped 007 or 1/2 alone.
        self._text = book.add_format({"num_format": "@", "valign": "top"})
        self._lines = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        self._general = book.add_format({"valign": "top"})
        self._bold = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        self._start(FIRST_SHEET)

    def write(self, row: Row, starts: dict[str, int]) -> None:
        if self._row == SHEET_ROWS:
            self._start(f"{FIRST_SHEET} (continued {len(self._book.worksheets())})")
        self._row += 1
        for name, value in row.items():
            if value is not None and value != "":
                self._write_cell(starts[name], value)

    def _start(self, name: str) -> None:
        self._sheet, self._row = self._book.add_worksheet(name, _Sheet), 0
        self._sheet.freeze_panes(1, 0)
        for column, (title, width) in enumerate(zip(self._header, self._widths, strict=True)):
            self._sheet.set_column(column, column, width, self._text)
            self._sheet.write_string(0, column, title, self._bold)

    def _write_cell(self, column: int, value: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value, self._general)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS):
            self._sheet.write_number(self._row, column, value, self._general)
        else:
            for place, piece in enumerate(_pieces(str(value)), column):
                # Unwrapped, Excel runs lines together. Wrapped, a long text would fill the screen.
                wraps = "\n" in piece and len(piece) < _LONGEST_WRAPPED
                self._sheet.write_string(
                    self._row, place, piece, self._lines if wraps else self._text
                )


def _pieces(text: str) -> list[str]:
    if len(text) <= _PIECE or len(text.encode("utf-16-le")) <= 2 * CELL_UNITS:
        return [text]
    return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
