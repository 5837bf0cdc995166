"""gzip, and the kinds of zip: a workbook, an Inspect log, or one data file."""

import gzip
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from .. import limits
from ..faults import BadFile, BadRow, listed, quoted
from ..rows import ReadOptions
from ..tables import Records, Table
from .json_rows import parse_record
from .scratch import copy_to_scratch
from .workbooks import load_workbook

_ZSTANDARD = 93
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_INSPECT_HEADERS = ("header.json", "_journal/start.json")  # a log in progress has only the second
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, struct.error, ValueError)


def open_archive(
    table: Table, path: Path, options: ReadOptions, scratch: ExitStack, *, packed: bool
) -> Path | None:
    """Load the table from the archive, or return the one file in it."""
    size = path.stat().st_size
    with _explained():
        file = scratch.enter_context(path.open("rb"))
        if file.peek(2)[:2] == b"\x1f\x8b":
            contents: Any = gzip.GzipFile(fileobj=file)
        else:
            archive = zipfile.ZipFile(file)
            limits.check_unpacked(sum(member.file_size for member in archive.infolist()), size)
            names = set(archive.namelist())
            if names & _WORKBOOK_PARTS:
                load_workbook(table, path, options, scratch)
                return None
            if header := next((name for name in _INSPECT_HEADERS if name in names), None):
                _load_inspect(table, archive, header)
                return None
            member = _only_file(archive)
            table.notes.add(f"Read {quoted(member.filename)} from the archive")
            contents = _open_member(archive, member)
        if packed:
            raise BadFile("this is an archive inside an archive. Unpack it first.")
        # Against the part read so far, so that a large bomb is refused as soon as a small one.
        return copy_to_scratch(contents, scratch, lambda n: limits.check_unpacked(n, file.tell()))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError) as error:
        raise BadFile(f"the archive or workbook is damaged or cut short ({error}).") from None


def _only_file(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/")
        and not any(p.startswith((".", "__MACOSX")) for p in PurePosixPath(member.filename).parts)
    ]
    if len(files) != 1:
        held = listed([member.filename for member in files], 5) or "nothing"
        raise BadFile(f"this zip archive holds {held}. Unpack it, and bring the data files.")
    return files[0]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.flag_bits & 1:
        raise BadFile("the archive needs a password. Unpack it first.")
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(member)
    if member.compress_type != _ZSTANDARD:  # Python unpacks the others with no bound on memory
        raise BadFile("the archive is packed by an unusual method. Unpack it first.")
    import pyarrow  # Inspect packs with Zstandard, which zipfile lacks before Python 3.14

    assert archive.fp is not None
    archive.fp.seek(member.header_offset + 26)
    name_length, extra_length = struct.unpack("<HH", archive.fp.read(4))
    archive.fp.seek(name_length + extra_length, io.SEEK_CUR)
    packed = archive.fp.read(min(member.compress_size, limits.MAX_ROW_CHARS))
    return pyarrow.CompressedInputStream(pyarrow.BufferReader(packed), "zstd")


def _read_member(archive: zipfile.ZipFile, name: str) -> dict[str, Any] | BadRow:
    member = archive.getinfo(name)
    if member.file_size > limits.MAX_ROW_CHARS:
        return BadRow(limits.ROW_TOO_LONG)
    with _explained(), _open_member(archive, member) as contents:
        return parse_record(contents.read(member.file_size).decode("utf-8", "replace"))


def _load_inspect(table: Table, archive: zipfile.ZipFile, header: str) -> None:
    around = _read_member(archive, header)
    if isinstance(around, BadRow):
        raise BadFile(f"the log's header cannot be read: {around}")
    names = {n for n in archive.namelist() if n.startswith("samples/") and n.endswith(".json")}
    ordered = sorted(names, key=_sample_order)

    def records() -> Records:
        return ((row, _read_member(archive, name)) for row, name in enumerate(ordered, 1))

    table.format, table.around, table.records = "Inspect log", around, records


def _sample_order(name: str) -> tuple[str, str]:
    """Samples are stored as they finish. Inspect's own JSON has them by epoch, then id."""
    sample, _, epoch = name.removeprefix("samples/").removesuffix(".json").rpartition("_epoch_")
    return epoch.zfill(20), sample.zfill(20) if sample.isdigit() else sample
