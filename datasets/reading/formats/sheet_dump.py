"""A program of its own: write each sheet of a workbook out as rows of text.

Arguments: the workbook, a folder to write to, and the most memory to use, in bytes.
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

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Place = tuple[int, int]  # row and column, from 0

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CHANGES_MEANING = re.compile(r"0(\.0+)?%|00+")  # 50% is not 0.5, and 007 is not 7
_PLACE = re.compile(r"([A-Z]+)(\d+)")


def main(workbook: str, folder: str, memory: str) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has the cap
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with Path(workbook).open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets: list[tuple[str, bool, bool]] = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = SheetText(book.get_sheet_by_name(about.name), _formats(workbook, about.name))
            _write(sheet.rows(), Path(folder, str(len(sheets))))
            sheets.append((about.name, about.visible == SheetVisibleEnum.Visible, sheet.has_dates))
    Path(folder, "sheets").write_bytes(marshal.dumps(sheets))


class SheetText:
    def __init__(self, sheet: Any, formats: dict[Place, str]) -> None:
        self.sheet, self.formats = sheet, formats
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
        if isinstance(value, int | float):
            return _number(value, self.formats.get(place, ""))
        if isinstance(value, date):
            self.has_dates = True
            if isinstance(value, datetime) and value.time() == time():
                value = value.date()
        return str(value)


def _number(value: float, format: str) -> str:
    number = Decimal(f"{value:.15g}")  # all the digits that a spreadsheet shows
    if format.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if float(value).is_integer() and abs(value) < 2**53:
        return str(int(value)).zfill(len(format))
    return f"{number:f}" if 1e-10 < abs(value) < 1e21 else f"{value:.15g}"


def _write(rows: Iterator[tuple[int, list[str]]], path: Path) -> None:
    with path.open("wb") as file:
        while batch := list(islice(rows, 100)):
            data = marshal.dumps(batch)
            file.write(len(data).to_bytes(8) + data)


def _formats(workbook: str, sheet: str) -> dict[Place, str]:
    """The number formats that change what a cell says. The parser does not pass them on."""
    found = {}
    with contextlib.suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(workbook) as archive:
        styles = _telling_styles(ElementTree.fromstring(archive.read("xl/styles.xml")))
        if not styles:
            return {}
        for _, element in ElementTree.iterparse(archive.open(_part_of(archive, sheet))):
            if element.get("s") in styles and (place := _PLACE.fullmatch(element.get("r", ""))):
                column = 0
                for letter in place[1]:
                    column = column * 26 + ord(letter) - ord("A") + 1
                found[int(place[2]) - 1, column - 1] = styles[element.attrib["s"]]
            element.clear()
    return found


def _telling_styles(styles: ElementTree.Element) -> dict[str, str]:
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    codes = (
        (_BUILT_IN_FORMATS | own).get(style.get("numFmtId", ""), "")
        for style in styles.iterfind("{*}cellXfs/*")
    )
    return {str(n): code for n, code in enumerate(codes) if _CHANGES_MEANING.fullmatch(code)}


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
