"""A JSON document of any size. A small one is held whole, and a large one is streamed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TextIO

from .. import limits
from ..cells import DECODER, dig, items, parse_number
from ..faults import BadFile
from .encodings import TextFile

HELD_WHOLE_BYTES = 8 * limits.MB

# Comments, code fences and commas with nothing after them, outside strings.
_BY_HAND = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|```|#)[^\n]*+|,(?=\s*+[\]}])|\ufeff', re.S)
_BETWEEN = re.compile(r"[\s,]*+")
_NOT_A_NUMBER = re.compile(r'(?<=[^\\]":) ?(?:NaN|-?Infinity)(?=\s*[,}])')  # Python writes these
_KEYS_OUTLINED = 200


class SmallDocument:
    def __init__(self, text: TextFile) -> None:
        with text.open(None) as file:
            content = file.read()
        if fault := text.stray_byte(content):
            raise BadFile(str(fault))
        try:
            self._values = _decoded(content)
        except BadFile:
            self._values = _decoded(_BY_HAND.sub(r"\1", content))
        alone = len(self._values) == 1 and isinstance(self._values[0], dict)
        self.outline = self._values[0] if alone else {}

    def values(self, path: tuple[str, ...] = ()) -> Iterator[Any]:
        """The list at this path. With none: the items of lists, and objects that follow on."""
        for value in [items(dig(self.outline, *path))] if path else self._values:
            yield from value if isinstance(value, list) else [value]


class LargeDocument:
    def __init__(self, text: TextFile) -> None:
        self._text = text
        self._is_list = text.start(4096).lstrip().startswith("[")
        self.outline = {} if self._is_list else self._outline()

    def values(self, path: tuple[str, ...] = ()) -> Iterator[Any]:
        import ijson

        prefix = ".".join([*path, "item"]) if path or self._is_list else ""
        with self._feed() as feed:
            for value in ijson.items(feed, prefix, multiple_values=True):
                feed.unspent = 0
                yield _with_floats(value)

    def _outline(self) -> Any:
        """The document with each of its lists cut to the first item."""
        import ijson

        builder, ended, keys = ijson.ObjectBuilder(), set(), 0
        with self._feed() as feed:
            for prefix, event, value in ijson.parse(feed, multiple_values=True):
                if "" in ended:
                    return {}  # objects that follow one another
                keys += not prefix and event == "map_key"
                before, within, rest = prefix.partition(".item")
                if keys > _KEYS_OUTLINED or (within and before in ended):
                    feed.unspent = 0
                else:
                    builder.event(event, value)
                if not rest and (within or not prefix) and not event.startswith(("start", "map")):
                    ended.add(before)
        return _with_floats(builder.value)

    @contextmanager
    def _feed(self) -> Iterator["_Feed"]:
        import ijson

        try:
            with self._text.open() as file:
                yield _Feed(self._text, file)
        except (ijson.JSONError, UnicodeDecodeError, ArithmeticError) as error:
            raise BadFile(f"it is not valid JSON: {' '.join(str(error).split())[:200]}") from None


class _Feed:
    """Hands the parser UTF-8, and stops it at a row that would fill the memory."""

    def __init__(self, text: TextFile, file: TextIO) -> None:
        self._text, self._file = text, file
        self.unspent = 0

    def read(self, size: int) -> bytes:
        chunk = self._file.read(size) + self._file.readline(size)
        self.unspent += len(chunk)
        if self.unspent > limits.MAX_ROW_CHARS:
            raise BadFile(limits.ROW_TOO_LONG)
        if fault := self._text.stray_byte(chunk):
            raise BadFile(str(fault))
        return _NOT_A_NUMBER.sub("null", chunk).encode()


def _decoded(content: str) -> list[Any]:
    values, at = [], 0
    try:
        while (at := _BETWEEN.match(content, at).end()) < len(content):  # type: ignore[union-attr]
            value, at = DECODER.raw_decode(content, at)
            values.append(value)
    except json.JSONDecodeError as error:
        cut_short = not content[error.pos :].strip()
        cause = "the file is cut short" if cut_short else error.msg.removesuffix(" at").lower()
        raise BadFile(f"it is not valid JSON at line {error.lineno}: {cause}.") from None
    except ValueError:
        raise BadFile("it holds a number that is too long.") from None
    return values


def _with_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_floats(item) for item in value]
    return parse_number(str(value)) if isinstance(value, Decimal) else value
