"""Excel and OpenDocument workbooks: choose the sheet, and read it as a grid."""

import marshal
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from .. import limits
from ..faults import BadFile, Unsettled, listed, quoted
from ..rows import Question, ReadOptions
from ..tables import Table
from .grids import GridRows, is_headerless, known_names, load_grid, top_of
from .scratch import scratch_folder

# An export that outgrows one sheet goes on in `rows (continued 1)`, and so on.
FIRST_SHEET = "rows"
_LATER_SHEET = re.compile(rf"{FIRST_SHEET} \(continued \d+\)")

_MEMORY_FLOOR = 512 * limits.MB
_MEMORY_PER_BYTE = 40
_SECONDS_FLOOR = 30
_SECONDS_PER_MB = 10


def load_workbook(table: Table, path: Path, options: ReadOptions, scratch: ExitStack) -> None:
    limits.check_size(path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
    folder = scratch_folder(scratch)
    sheets = _unpack(path, folder)
    files = {name: folder / str(number) for number, (name, _, _) in enumerate(sheets)}
    later = [name for name in files if _LATER_SHEET.fullmatch(name) and FIRST_SHEET in files]
    table.format = "Workbook"
    table.sheets = tuple(name for name in files if name not in later)
    visible = [name for name, shown, _ in sheets if shown and name not in later]
    table.sheet = chosen = _choose(table, visible, files, options)
    if any(has_dates for name, _, has_dates in sheets if name == chosen):
        table.notes.add("Cells that show dates in digits alone were read as year-month-day")

    def rows() -> GridRows:
        last = 0
        for name in [chosen, *later] if chosen == FIRST_SHEET else [chosen]:
            before = last
            for row, cells in _rows(files[name]):
                if name == chosen or row > 1:
                    last = before + row - (name != chosen)
                    yield last, cells

    load_grid(table, rows, options)


def _unpack(path: Path, folder: Path) -> list[tuple[str, bool, bool]]:
    """In a process of its own, under a memory cap.

    The parser holds a sheet as a full rectangle, copies a shared text for each cell that uses it,
    and aborts when memory runs out: a small file could take the server down with it.
    """
    size = path.stat().st_size
    memory = _MEMORY_FLOOR + _MEMORY_PER_BYTE * size
    most_text = limits.most_unpacked(size)
    script = Path(__file__).with_name("sheet_dump.py")
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, path.absolute(), folder, str(memory), str(most_text)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_FLOOR + _SECONDS_PER_MB * size / limits.MB,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise BadFile("the workbook takes too long to open. Save the sheet as CSV.") from None
    if done.returncode == 0:
        return marshal.loads((folder / "sheets").read_bytes())
    said = done.stderr.decode("utf-8", "replace").strip()
    if said == "too much text":
        limits.check_unpacked(most_text + 1, size)
    if re.search("memory|capacity overflow|cell limit", said, re.IGNORECASE):
        raise BadFile(
            f"the workbook needs more memory than the limit of {memory // limits.MB:,} MB. "
            "Delete any stray cells far from the table, or save the sheet as CSV."
        )
    if "password" in said.lower():
        raise BadFile("the workbook needs a password. Save a copy without one.")
    raise BadFile(f"the workbook cannot be opened: {quoted(said.rpartition(chr(10))[2], 120)}.")


def _rows(file: Path) -> GridRows:
    with file.open("rb") as batches:
        while batches.peek(1):
            length = int.from_bytes(batches.read(8))
            yield from marshal.loads(batches.read(length))


def _choose(table: Table, visible: list[str], files: dict[str, Path], options: ReadOptions) -> str:
    if options.sheet:
        return _named(options.sheet, table.sheets)
    tops = {name: top for name in visible if (top := top_of(_rows(files[name])))}
    if not tops:
        raise BadFile("the workbook is empty.")
    # A question, a reference and a response or an id make a table. More columns prove no more.
    fits = {
        name: 2 if is_headerless(top) else min(3, max(known_names(c, options) for _, c in top))
        for name, top in tops.items()
    }
    chosen = max(fits, key=fits.__getitem__)
    rivals = [name for name, fit in fits.items() if fit == fits[chosen] > 1]
    if len(rivals) > 1:
        text = f"the sheets {listed(rivals)} all hold rows. Choose one with --sheet NAME."
        raise Unsettled(Question(text))
    if len(tops) > 1:
        others = listed([name for name in tops if name != chosen])
        table.notes.add(f"Read the sheet {quoted(chosen)}, and not {others}")
    return chosen


def _named(wanted: str, sheets: tuple[str, ...]) -> str:
    by_number = {str(number): name for number, name in enumerate(sheets, 1)}
    names = by_number | {name.strip().casefold(): name for name in sheets}
    if found := names.get(wanted.strip().casefold()):
        return found
    text = f"there is no sheet {quoted(wanted)}. The sheets are {listed(sheets)}."
    raise Unsettled(Question(text))
