"""Respells an object for `json`: models write spare commas, other quotes, bare keys, comments.

A JSON-repairing library will not do: it supplies a missing ending, hides a repeated key, and can
take a ruling that the reason quotes for the real one. Each would invent a ruling.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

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

    def __init__(self, pairs: Sequence[tuple[str, Any]] = ()) -> None:
        self.clashes = {name for name, value in pairs if self.setdefault(name, value) != value}


def object_at(text: str, at: int) -> tuple[Fields, int]:
    """The object that opens there, and where it ends. `Broken` says how far it got."""
    tokens, depth, at = ["{"], 1, at + 1
    while 0 < depth <= _DEEPEST:
        token, at = _token(text, _GAP.match(text, at).end(), tokens[-1][-1])  # type: ignore[union-attr]
        if token in ("}", "]") and tokens[-1] == ",":
            tokens.pop()
        tokens.append(token)
        depth += (token in ("{", "[")) - (token in ("}", "]"))
    try:
        return json.loads("".join(tokens), object_pairs_hook=Fields), at
    except ValueError:
        raise Broken(at) from None


def _token(text: str, at: int, last: str) -> tuple[str, int]:
    """As strict JSON spells it, and where it ends."""
    first, is_value_due = text[at : at + 1], last in "[,:"
    if last in "{," and (key := _KEY.match(text, at)):
        return json.dumps("_".join(key[key.lastindex or 0].lower().split())) + ":", key.end()
    if first in ("}", "]", ",") or (is_value_due and first in ("{", "[")):
        return first, at + 1
    if is_value_due and first in _STRING_ENDS:
        return _string(text, at)
    if not (is_value_due and (bare := _BARE.match(text, at))):
        raise Broken(at)
    value = float(bare[0]) if _NUMBER.fullmatch(bare[0]) else _WORDS.get(bare[0].lower(), bare[0])
    return json.dumps(value), bare.end()


def _string(text: str, at: int) -> tuple[str, int]:
    for found in _STRING_ENDS[text[at]].finditer(text, at + 1):
        if found[1]:
            return json.dumps(_unescaped(text[at + 1 : found.start()])), found.end()
    raise Broken(len(text))


def _unescaped(raw: str) -> str:
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPED.get(m[2], m[2]), raw)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
