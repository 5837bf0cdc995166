"""A program of its own: write each sheet of a workbook out as rows of text.

Arguments: the workbook, a folder to write to, the most memory to use, and the most text to give.
"""

import contextlib
import marshal
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import xlfmt
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Place = tuple[int, int]  # row and column, from 0

_TOO_MUCH_TEXT = "too much text"
_ISO_DATE = "yyyy-mm-dd"
# A workbook names these by number alone. Dates that follow the reader's country are read as ISO's.
_BUILT_IN_FORMATS = {
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"},
    **{5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)"},
    **{8: "$#,##0.00;($#,##0.00)", 12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm"},
    **{17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss"},
    **{37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)"},
    **{40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0"},
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), _ISO_DATE),
}
# 01/02/2024 is another day in each country, so such a cell is read by its value.
_SAYS_NOTHING = re.compile(
    r"|general|@|(\[.*\])?([dmy]{1,2}(yy)?\\?[-/.]){2}[dmy]{1,2}(yy)?\b.*", re.I
)
_SHARED = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_PLACE = re.compile(r"([A-Z]+)(\d+)")


def main(workbook: str, folder: str, memory: str, most_text: str) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has the cap
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    room = int(most_text)
    if _shared_text(workbook) > room:
        sys.exit(_TOO_MUCH_TEXT)
    with Path(workbook).open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets: list[tuple[str, bool, bool]] = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = SheetText(book.get_sheet_by_name(about.name), _as_shown(workbook, about.name))
            room = _write(sheet.rows(), Path(folder, str(len(sheets))), room)
            sheets.append((about.name, about.visible == SheetVisibleEnum.Visible, sheet.has_dates))
    Path(folder, "sheets").write_bytes(marshal.dumps(sheets))


class SheetText:
    def __init__(self, sheet: Any, shown: dict[Place, str]) -> None:
        self.sheet, self.shown = sheet, shown
        self.has_dates = False

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        if self.sheet.start is None:
            return
        left = self.sheet.start[1]
        merged_down = {
            top: bottom
            for top, (bottom, _) in self.sheet.merged_cell_ranges or ()
            if bottom > top[0]
        }
        spans: dict[int, tuple[int, str]] = {}  # a cell merged downwards speaks for each row
        for row, values in enumerate(self.sheet.iter_rows()):
            cells = [
                value if type(value) is str else self._text(value, (row, column))
                for column, value in enumerate(values, left)
            ]
            if not any(cells):
                continue
            for position, cell in enumerate(cells) if merged_down else ():
                if bottom := merged_down.get((row, left + position)):
                    spans[position] = (bottom, cell)
                elif not cell and row <= spans.get(position, (-1, ""))[0]:
                    cells[position] = spans[position][1]
            yield row + 1, cells

    def _text(self, value: Any, place: Place) -> str:
        if isinstance(value, bool):
            return "TRUE" if value else "FALSE"
        if shown := self.shown.get(place):
            return shown
        if isinstance(value, int | float):
            return _number(value)
        if isinstance(value, date):
            self.has_dates = True
            if isinstance(value, datetime) and value.time() == time():
                value = value.date()
        return str(value)


def _number(value: float) -> str:
    if float(value).is_integer() and abs(value) < 2**53:
        return str(int(value))
    digits = f"{value:.15g}"  # all that a spreadsheet shows
    return f"{Decimal(digits):f}" if 1e-10 < abs(value) < 1e21 else digits


def _write(rows: Iterator[tuple[int, list[str]]], path: Path, room: int) -> int:
    """Returns how many characters may still follow."""
    with path.open("wb") as file:
        while batch := list(islice(rows, 100)):
            room -= sum(len(cell) for _, cells in batch for cell in cells)
            if room < 0:
                sys.exit(_TOO_MUCH_TEXT)
            data = marshal.dumps(batch)
            file.write(len(data).to_bytes(8) + data)
    return room


def _shared_text(workbook: str) -> int:
    """The size of the shared texts once each cell has its copy, before the parser makes those."""
    size = 0
    with contextlib.suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(workbook) as archive:
        lengths = [len(text) for text in archive.read("xl/sharedStrings.xml").split(b"si>")[1::2]]
        for name in archive.namelist():
            with archive.open(name) as part:
                while name.startswith("xl/worksheets/") and (chunk := part.read(1 << 20)):
                    size += sum(sum(lengths[n : n + 1]) for n in map(int, _SHARED.findall(chunk)))
    return size


def _as_shown(workbook: str, sheet: str) -> dict[Place, str]:
    """Numbers and dates as their formats show them. The parser does not pass the formats on."""
    found = {}
    with contextlib.suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(workbook) as archive:
        styles = _telling_styles(ElementTree.fromstring(archive.read("xl/styles.xml")))
        if not styles:
            return {}
        from_1904 = bool(re.search(rb'date1904="(1|true)"', archive.read("xl/workbook.xml")))
        for _, element in ElementTree.iterparse(archive.open(_part_of(archive, sheet))):
            code, place = styles.get(element.get("s", "")), _PLACE.fullmatch(element.get("r", ""))
            if code and place and element.get("t", "n") == "n":
                column = 0
                for letter in place[1]:
                    column = column * 26 + ord(letter) - ord("A") + 1
                with contextlib.suppress(ValueError, ArithmeticError):
                    value = float(element.findtext("{*}v") or "")
                    shown = xlfmt.format_value(value, code, date1904=from_1904)
                    found[int(place[2]) - 1, column - 1] = " ".join(shown.strip("#").split())
            if not element.tag.endswith("}v"):
                element.clear()
    return found


def _telling_styles(styles: ElementTree.Element) -> dict[str, str]:
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    own = {number: "" if _SAYS_NOTHING.fullmatch(code) else code for number, code in own.items()}
    known = {str(number): code for number, code in _BUILT_IN_FORMATS.items()} | own
    codes = (known.get(style.get("numFmtId")) for style in styles.iterfind("{*}cellXfs/*"))
    return {str(n): code for n, code in enumerate(codes) if code}


def _part_of(archive: zipfile.ZipFile, name: str) -> str:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        for attribute, link in sheet.attrib.items():
            if sheet.get("name") == name and attribute.endswith("}id"):
                return posixpath.join("xl", targets[link]).lstrip("/")
    raise KeyError(name)


if __name__ == "__main__":
    main(*sys.argv[1:])
