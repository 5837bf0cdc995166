"""A file's text, read within the limits."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from .. import limits
from ..faults import BadFile, BadRow, Unsettled, quoted
from ..notes import Notes
from ..rows import Question

# What spreadsheets save. Among all that chardet knows, a few accents fit too many.
_LIKELY = """utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256
    cp874 mac-roman cp932 euc-jp gb18030 big5 cp949""".split()
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAMPLE_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class TextFile:
    path: Path
    encoding: str

    def open(self, newline: str | None = "") -> TextIO:
        return self.path.open(encoding=self.encoding, errors="surrogateescape", newline=newline)

    def start(self, length: int) -> str:
        with self.open() as file:
            return file.read(length)

    def lines(self) -> Iterator[str]:
        blank = 0
        with self.open() as file:
            while line := file.readline(limits.MAX_ROW_CHARS + 1):
                if len(line) > limits.MAX_ROW_CHARS:
                    raise BadFile(limits.ROW_TOO_LONG)
                blank = blank + 1 if line.isspace() else 0
                if blank > limits.MAX_BLANK_LINES:
                    raise BadFile(f"it has over {limits.MAX_BLANK_LINES:,} blank lines in a row.")
                yield line

    def stray_byte(self, text: str) -> BadRow | None:
        if text.isascii() or not (stray := _STRAY_BYTE.search(text)):
            return None
        return BadRow(
            f"the byte 0x{ord(stray[0]) - 0xDC00:02X} is not {self.encoding.upper()}. "
            "Retype the character, or name another encoding with --encoding."
        )


def open_text(path: Path, given: str | None, notes: Notes) -> TextFile:
    text = TextFile(path, _encoding(path, given, notes))
    try:
        start = text.start(4096).rstrip("\0")
    except (LookupError, ValueError):
        advice = "Save it as UTF-8, or name its encoding, as in --encoding cp1252."
        doubt = f"the file cannot be read in an encoding called {quoted(text.encoding)}"
        raise Unsettled(Question(f"{doubt}. {advice}")) from None
    if len(_CONTROL.findall(start)) > max(16, len(start) // 20):
        raise BadFile("this is not text. Bring CSV, TSV, JSON, JSON Lines, xlsx or Parquet.")
    return text


def _encoding(path: Path, given: str | None, notes: Notes) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if given and not start.startswith(_WIDE_MARKS):
        return given
    wide = start.startswith(_WIDE_MARKS) or 8 * start.count(0) > len(start)
    sample = start if wide else _beyond_ascii(path)
    as_utf8 = sample.decode("utf-8", "replace")
    if not wide and 2 * as_utf8.count("\ufffd") <= sum(not c.isascii() for c in as_utf8):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=_LIKELY)["encoding"] or "utf-8"
    if not wide:
        word = next(word for word in sample.split() if not word.isascii())
        notes.add(
            f"The file is not UTF-8. It was read as {found}, which gives "
            f"{quoted(word.decode(found, 'replace'), 30)}; if that is wrong, name the encoding "
            "with --encoding"
        )
    return found


def _beyond_ascii(path: Path) -> bytes:
    """The cells that tell encodings apart: among English ones, `Łódź` would pass for Western."""
    found = bytearray()
    with path.open("rb") as file:
        while len(found) < _SAMPLE_BYTES and (line := file.readline(limits.MB)):
            if not line.isascii():
                cells = re.split(rb'[,;\t\r\n"]', line)
                found += b" ".join(cell for cell in cells if not cell.isascii()) + b" "
    return bytes(found)
