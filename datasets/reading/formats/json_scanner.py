"""Walk a JSON document of any size, holding one row of it at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from .. import limits
from ..cells import DECODER
from ..faults import BadFile

_CHUNK = 256 * 1024
_SPACE = re.compile(r"[\s\ufeff]*+")
_REMARKS = ("//", "```", "#")
_LONGEST_TOKEN = 16  # an error nearer than this to the buffer's end may be the buffer's fault


class Scanner:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._lines_gone = 0

    def peek(self) -> str:
        """The next character that is neither space nor a comment; nothing at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if len(self._text) - self._at < _LONGEST_TOKEN and self._read_more():
                continue
            if not self._text.startswith(_REMARKS, self._at):
                return self._text[self._at : self._at + 1]
            while (end := self._text.find("\n", self._at)) < 0 and self._read_more():
                pass
            self._at = len(self._text) if end < 0 else end

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_end = len(self._text) - error.pos < _LONGEST_TOKEN
                if (at_end or error.msg.startswith("Unterminated")) and self._read_more():
                    continue
                raise self._invalid(error.msg.removesuffix(" at"), error.pos) from None
            except ValueError:
                raise self._invalid("a number is too long", self._at) from None
            if len(self._text) - end >= _LONGEST_TOKEN or not isinstance(value, int | float):
                self._at = end
                return value
            if not self._read_more():
                self._at = end
                return value

    def items(self) -> Iterator[None]:
        """Stops before each item of a list, for the caller to read it."""
        return self._between("[", "]")

    def members(self) -> Iterator[str]:
        """Stops before each value of an object, for the caller to read it."""
        for _ in self._between("{", "}"):
            if self.peek() != '"':
                raise self._invalid("expecting a name in double quotes", self._at)
            key = self.value()
            self._expect(":")
            yield key

    def skip_comma(self) -> None:
        if self.peek() == ",":
            self._at += 1

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            cause = f"expecting {character!r}" if self.peek() else "the file is cut short"
            raise self._invalid(cause, self._at)
        self._at += 1

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > limits.MAX_ROW_CHARS:
            raise BadFile(limits.ROW_TOO_LONG)
        more = self._file.read(min(max(_CHUNK, 3 * held), limits.MAX_ROW_CHARS + 1 - held))
        if more:
            self._lines_gone += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _invalid(self, cause: str, position: int) -> BadFile:
        line = self._lines_gone + self._text.count("\n", 0, position) + 1
        return BadFile(f"it is not valid JSON at line {line}: {cause[0].lower()}{cause[1:]}.")
