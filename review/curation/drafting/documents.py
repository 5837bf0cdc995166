"""Reading a text, Markdown or PDF document, in parts that a model can take one at a time."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from capbench_site.core.errors import UserError
from capbench_site.core.text import storable
from datasets.reading.faults import BadFile, Unsettled
from datasets.reading.formats.encodings import open_text
from datasets.reading.notes import Notes

LARGEST_FILE = 50 * 2**20
LONGEST_TEXT = 5_000_000
MOST_PAGES = 2000
PART = 3000  # characters: about 500 words

_WORD_PROCESSORS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rt")
_FRONT_MATTER = re.compile(r"\A---\n.{0,5000}?\n---\n", re.S)
_COMMENT_OR_IMAGE = re.compile(r"<!--[^<]{0,5000}?-->|!\[[^\[\]\n]{0,300}\]\([^()\n]*\)")
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\([^()\n]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*|`)(?=\S)([^*`\n]{1,300}?)(?<=\S)\1(?![\w*])")
_LIGATURES = {n: unicodedata.normalize("NFKC", chr(n)) for n in range(0xFB00, 0xFB07)}
_BREAKS = (r"\n(?=#{1,6} )", r"\n\s*\n", r"[.!?]\s|[。！？]", r"\s")


@dataclass(frozen=True)
class Part:
    document: str
    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.document}, {self.place}"


def parts_of(path: Path, name: str) -> list[Part]:
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"{name} is larger than {LARGEST_FILE >> 20} MB. Split it.")
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024)[: 1024 if name.lower().endswith(".pdf") else 8]
    if is_pdf:
        pages = enumerate(_pdf_pages(path, name), 1)
        parts = [Part(name, f"page {n}", text) for n, page in pages for text in _split(page)]
    else:
        whole = plain_text(path, name)
        _check_length(len(whole), name)
        whole = _without_markup(whole) if name.lower().endswith((".md", ".markdown")) else whole
        parts = [Part(name, f"part {n}", text) for n, text in enumerate(_split(whole), 1)]
    if not parts:
        hint = " If it is a scan, run text recognition on it first." if is_pdf else ""
        raise UserError(f"{name} holds no text.{hint}")
    return parts


def instructions_in(path: Path) -> str:
    if path.stat().st_size > 1_000_000:
        raise UserError(f"{path.name} is too long to be instructions for a model.")
    return plain_text(path, path.name)


def plain_text(path: Path, name: str) -> str:
    refusal = UserError(f"{name} cannot be read. Bring a PDF, or text or Markdown saved as UTF-8.")
    with path.open("rb") as start:
        if start.read(4) in _WORD_PROCESSORS:
            raise refusal
    try:
        with open_text(path, None, Notes()).open(newline=None) as file:
            return storable(file.read())
    except (BadFile, Unsettled):
        raise refusal from None


def _pdf_pages(path: Path, name: str) -> list[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it reports each fault that it mends
    pages, length = [], 0
    try:
        reader = PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            raise UserError(f"{name} needs a password. Save a copy without one.")
        if len(reader.pages) > MOST_PAGES:
            raise UserError(f"{name} has more than {MOST_PAGES:,} pages. Split it.")
        for page in reader.pages:
            pages.append(storable(page.extract_text()).translate(_LIGATURES))
            _check_length(length := length + len(pages[-1]), name)
    except UserError:
        raise
    except Exception as error:  # a damaged PDF can raise nearly anything
        raise UserError(f"{name} cannot be read as a PDF ({str(error)[:200]}).") from error
    return pages


def _check_length(length: int, name: str) -> None:
    if length > LONGEST_TEXT:
        raise UserError(f"{name} holds more than {LONGEST_TEXT:,} characters. Split it.")


def _without_markup(text: str) -> str:
    """Models quote a passage as it reads, and not as it is marked up."""
    text = _COMMENT_OR_IMAGE.sub("", _FRONT_MATTER.sub("", text))
    return _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text))


def _split(text: str) -> Iterator[str]:
    """At a heading if one is near, else at a paragraph, a sentence or a space."""
    at = 0
    while at < len(text):
        end = at + PART
        if end < len(text):
            for pattern in _BREAKS:
                if found := list(re.compile(pattern).finditer(text, at + PART // 2, end)):
                    end = found[-1].end()
                    break
        if any(character.isalnum() for character in text[at:end]):
            yield text[at:end].strip()
        at = end
