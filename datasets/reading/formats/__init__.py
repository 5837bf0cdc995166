"""Open a file by what is in it. Its name is only a hint."""

import hashlib
from contextlib import ExitStack
from pathlib import Path

from .. import limits
from ..faults import BadFile
from ..rows import ReadOptions
from ..tables import Table
from .archives import open_archive
from .delimited import load_delimited
from .encodings import open_text
from .json_rows import is_json, load_json
from .scratch import copy_to_scratch
from .workbooks import load_workbook

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"SQLite format 3": "an SQLite database",
    b"ARROW1": "an Arrow file",
    b"\x80\x04\x95": "a Python pickle",
    b"\x80\x05\x95": "a Python pickle",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"version https://git-lfs": "a Git LFS pointer, not the data that it points to",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
}


def load_file(table: Table, path: Path, options: ReadOptions, scratch: ExitStack) -> None:
    if path.is_dir():
        raise BadFile("this is a folder. Name the files in it.")
    if not path.exists():
        raise BadFile("there is no such file.")
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe:
            path = copy_to_scratch(pipe, scratch, limits.check_size)
    limits.check_size(path.stat().st_size)
    with path.open("rb") as file:
        table.digest = hashlib.file_digest(file, "sha256").hexdigest()
    _load(table, path, options, scratch, packed=False)


def _load(table: Table, path: Path, options: ReadOptions, scratch: ExitStack, packed: bool) -> None:
    with path.open("rb") as file:
        start = file.read(512)
    _refuse_other_kinds(start)
    if start.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
        if inner := open_archive(table, path, options, scratch, packed=packed):
            _load(table, inner, options, scratch, packed=True)
    elif start.startswith(_OLD_EXCEL):
        load_workbook(table, path, options, scratch)
    elif start.startswith(b"PAR1"):
        from .parquet import load_parquet

        load_parquet(table, path)
    else:
        text = open_text(path, options.encoding, table.notes)
        if is_json(text, table.name):
            load_json(table, text)
        else:
            load_delimited(table, text, options)
    if options.sheet and not table.sheets:
        table.notes.add("Only a workbook has sheets, so the choice of sheet was not used")


def _refuse_other_kinds(start: bytes) -> None:
    if not start:
        raise BadFile("the file is empty.")
    kind = next((kind for magic, kind in _NOT_READ.items() if start.startswith(magic)), None)
    if start[257:263] in (b"ustar\0", b"ustar "):
        kind = "a tar archive"
    if kind:
        raise BadFile(f"this is {kind}. Bring CSV, TSV, JSON, JSON Lines, xlsx or Parquet.")
