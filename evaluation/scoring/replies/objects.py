"""Reads one object as models write it: spare commas, either quote mark, bare keys, comments.

A JSON-repairing library will not do: it supplies a missing ending, hides a repeated key, and can
take a ruling that the reason quotes for the real one. Each would invent a ruling.
"""

import re
from typing import Any

from ..cleaning import encodable

_DEEPEST = 16
_GAP = re.compile(r"(?:\s+|//[^\n]*|/\*[^*]{0,300}\*/)*+")
_KEY = re.compile(r"""(?:"([^"\n]{0,80})"|'([^'\n]{0,80})'|“([^”\n]{0,80})”|(\w{1,80}))\s*+:""")
_BARE = re.compile(r"[\w.+%/|-]{1,60}")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.A)
_WORDS = {"true": True, "false": False, "null": None, "none": None}
# A quote mark ends a string only where the object can go on, so an unescaped one may stay.
_GOES_ON = r"""\s*+(?:[}\]]|/[/*]|,\s*+(?:["'“{\[}\]\d]|/[/*]|\w{1,80}+\s*+:|null|true|false))"""
_STRING_ENDS = {
    opens: re.compile(rf"\\.|({closes})(?={_GOES_ON})", re.S)
    for opens, closes in ('""', "''", "“”")
}
_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|(["'\\/nrt]))""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


class Unreadable(Exception):
    """The reply holds no single, finished answer. The message says why."""


class Broken(Exception):
    def __init__(self, at: int) -> None:
        self.at = at


class Fields(dict[str, Any]):
    """Keys are in lower case. `clashes` names those that came twice with different values."""

    def __init__(self) -> None:
        self.clashes: set[str] = set()


def object_at(text: str, start: int) -> tuple[Fields, int]:
    """The object that opens at `start`, and where it ends. `Broken` says how far it got."""
    return _object(text, start, 0)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _object(text: str, at: int, depth: int) -> tuple[Fields, int]:
    fields, at = Fields(), _skip(text, at + 1)
    while not text.startswith("}", at):
        if not (key := _KEY.match(text, at)):
            raise Broken(at)
        name = "_".join(key[key.lastindex or 0].lower().split())
        value, at = _value(text, _skip(text, key.end()), depth)
        if fields.setdefault(name, value) != value:
            fields.clashes.add(name)
        at = _next(text, at, "}")
    return fields, at + 1


def _list(text: str, at: int, depth: int) -> tuple[list[Any], int]:
    items, at = [], _skip(text, at + 1)
    while not text.startswith("]", at):
        item, at = _value(text, at, depth)
        items.append(item)
        at = _next(text, at, "]")
    return items, at + 1


def _next(text: str, at: int, closer: str) -> int:
    at = _skip(text, at)
    if text.startswith(",", at):
        return _skip(text, at + 1)
    if not text.startswith(closer, at):
        raise Broken(at)
    return at


def _value(text: str, at: int, depth: int) -> tuple[Any, int]:
    first = text[at : at + 1]
    if first in _STRING_ENDS:
        return _string(text, at)
    if first in ("{", "[") and depth < _DEEPEST:
        return (_object if first == "{" else _list)(text, at, depth + 1)
    if not (bare := _BARE.match(text, at)):
        raise Broken(at)
    word = bare[0]
    return float(word) if _NUMBER.fullmatch(word) else _WORDS.get(word.lower(), word), bare.end()


def _string(text: str, at: int) -> tuple[str, int]:
    for found in _STRING_ENDS[text[at]].finditer(text, at + 1):
        if found[1]:
            return _unescaped(text[at + 1 : found.start()]), found.end()
    raise Broken(len(text))


def _unescaped(raw: str) -> str:
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPED.get(m[2], m[2]), raw)
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return encodable(paired).replace("\x00", "")
