"""Find a text file's encoding, and read its lines within the limits."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from .. import limits
from ..faults import BadFile, BadRow, Unsettled, quoted
from ..notes import Notes
from ..rows import Question

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LATIN = ("cp1252", "mac_roman", "cp1250", "cp850")  # the likeliest first
_OTHERS = ["cp1251", "cp932", "gb18030", "cp949", "big5", "euc_jp", "koi8_r", "cp866"]
_OTHERS += ["cp1253", "cp1255", "cp1256", "cp874"]
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAMPLE_BYTES = 64 * 1024
_FINE_IN_A_WORD = "’‘“”„«»–—…\u00a0\u00ad´·°®™"


@dataclass(frozen=True, slots=True)
class TextFile:
    path: Path
    encoding: str
    damaged: bool = False  # UTF-8, but for stray bytes

    def open(self, newline: str | None = "") -> TextIO:
        errors = "surrogateescape" if self.damaged else "strict"
        return self.path.open(encoding=self.encoding, errors=errors, newline=newline)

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


def stray_bytes(text: str) -> BadRow | None:
    if not (stray := _STRAY_BYTE.search(text)):
        return None
    return BadRow(
        f"the byte 0x{ord(stray[0]) - 0xDC00:02X} is not UTF-8, though the rest of the file is. "
        "Retype the character, or name another encoding with --encoding."
    )


def open_text(path: Path, given: str | None, notes: Notes) -> TextFile:
    with path.open("rb") as file:
        start = file.read(4096)
    marked = next((name for mark, name in _MARKS if start.startswith(mark)), None)
    encoding = marked or given or _wide_encoding(start) or "utf-8"
    if _decodes(path, encoding):
        text = TextFile(path, encoding)
    elif (given and not marked) or not encoding.startswith("utf-8"):
        raise _ask(f"the file is not valid {encoding}")
    else:
        text = _not_utf8(path, encoding, notes)
    sample = text.start(4096).rstrip("\0")
    if len(_CONTROL.findall(sample)) > max(16, len(sample) // 20):
        raise BadFile("this is not text. Bring CSV, TSV, JSON, JSON Lines, xlsx or Parquet.")
    return text


def _ask(doubt: str) -> Unsettled:
    advice = "Save it as UTF-8, or name its encoding, as in --encoding cp1252."
    return Unsettled(Question("encoding", f"{doubt}. {advice}"))


def _wide_encoding(start: bytes) -> str | None:
    """UTF-16 with no mark: every other byte of its ASCII is zero."""
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decodes(path: Path, encoding: str) -> bool:
    try:
        with path.open(encoding=encoding, newline="") as file:
            while file.read(limits.MB):
                pass
    except UnicodeError:
        return False
    except (LookupError, ValueError):
        raise _ask(f"there is no encoding called {quoted(encoding)}") from None
    return True


def _not_utf8(path: Path, encoding: str, notes: Notes) -> TextFile:
    sample = _beyond_ascii(path)
    as_utf8 = sample.decode("utf-8", "surrogateescape")
    stray = len(_STRAY_BYTE.findall(as_utf8))
    whole = sum(character > "\x7f" for character in as_utf8) - stray
    # Other encodings spell UTF-8 only by chance, and never a whole line of it among Latin text.
    clean_lines = sum(not _STRAY_BYTE.search(line) for line in as_utf8.split("\n"))
    if encoding == "utf-8-sig" or whole > stray or 4 * clean_lines > as_utf8.count("\n") + 1:
        return TextFile(path, encoding, damaged=True)
    found = _guess(sample)
    if not found or not _decodes(path, found):
        raise _ask("the file is not UTF-8, and its encoding cannot be told")
    example = next((w for w in sample.decode(found, "replace").split() if not w.isascii()), "")
    notes.add(
        f"The file is not UTF-8. It was read as {found}, which gives {quoted(example, 30)}; "
        "if that is wrong, name the encoding with --encoding"
    )
    return TextFile(path, found)


def _beyond_ascii(path: Path) -> bytes:
    """The cells that tell encodings apart, from anywhere in the file."""
    found, size = [], 0
    with path.open("rb") as file:
        while size < _SAMPLE_BYTES and (line := file.readline(limits.MB)):
            if not line.isascii():
                cells = [cell for cell in re.split(rb'[,;\t\r\n"]', line) if not cell.isascii()]
                found += cells
                size += sum(map(len, cells))
    return b"\n".join(found)


def _guess(sample: bytes) -> str | None:
    """Statistics need more than the few accents of a Latin file, so spelling decides those."""
    oddities = {}
    for encoding in _LATIN:
        try:
            oddities[encoding] = _oddity(sample.decode(encoding))
        except UnicodeDecodeError:
            continue
    best = min(oddities, key=oddities.__getitem__)
    if oddities[best] <= sum(byte > 0x7F for byte in sample) / 8:
        return best
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=_OTHERS).best()
    return match.encoding if match else None


def _oddity(text: str) -> int:
    """How many characters stand where no Latin spelling would put them."""
    text, count = f"  {text} ", 0
    for found in re.finditer(r"[^\x00-\x7f]", text):
        earlier, before, character, after = list(text[found.start() - 2 : found.end() + 1])
        in_word = before.isalpha() and after.isalpha()
        if character in "’\u00a0":
            count += character == "’" and after.isalpha() and not before.isalpha()
        elif not (earlier.isascii() or before.isascii()) or unicodedata.category(character) == "Cc":
            count += 1
        elif character.isalpha():
            count += (character.isupper() and before.islower()) or character in "ƒˆﬁﬂ"
        elif character in _FINE_IN_A_WORD:
            count += in_word and character not in "–—…\u00ad´·"
        else:
            count += in_word or (after.islower() and character not in "¿¡") or not before.isascii()
    return count
