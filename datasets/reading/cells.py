"""A cell as text, and as a value that any database or JSON writer can take."""

import json
import math
from datetime import date, datetime, time
from typing import Any

from capbench_site.core.text import UNSTORABLE, whole

from . import limits
from .faults import BadRow
from .notes import Notes


class Spelled(float):
    """A JSON number that remembers how it was written: `1.50` and `1e5` are answers."""

    spelling: str


def parse_number(spelling: str) -> float:
    number = float(spelling)
    if repr(number) == spelling:
        return number
    spelled = Spelled(number)
    spelled.spelling = spelling
    return spelled


# Python's decoder takes what real files hold: NaN, lone surrogates, tabs inside strings.
DECODER = json.JSONDecoder(parse_float=parse_number, strict=False)


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or value in ([], {}) or value != value


def dig(value: Any, *path: str | int) -> Any:
    """What lies at this path, or None if the value has another shape."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step, value.get(str(step)))
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class Cells:
    """Cleans the cells of one row after another, and notes what it had to change."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.row = 0

    def note(self, note: str) -> None:
        self.notes.add(note, self.row)

    def text(self, value: Any) -> str:
        if type(value) is not str:
            if value is None:
                return ""
            value = self._spell(value)
        if len(value) > limits.MAX_FIELD_CHARS:
            raise BadRow(limits.FIELD_TOO_LONG)
        if "\0" in value:
            self.note("NUL characters, which a database cannot hold, were dropped")
            value = value.replace("\0", "")
        if not value.isascii() and UNSTORABLE.search(value):
            self.note("Halves of characters (lone surrogates) were replaced by �")
            value = whole(value)
        return value

    def are_clean(self, values: Any) -> bool:
        """Whether these are all text that needs no change. One look is quicker than many."""
        try:
            joined = "".join(values)
            joined.isascii() or joined.encode()
        except (TypeError, UnicodeEncodeError):
            return False
        return len(joined) <= limits.MAX_FIELD_CHARS and "\0" not in joined

    def label(self, value: Any, what: str) -> str:
        """An id or a category: spaces around it mean nothing, and neither does pandas' `.0`."""
        if value is None or value == "":
            return ""
        if type(value) is not str:
            if isinstance(value, list | dict) and what == "id":
                raise BadRow("the id is a list or an object, not text or a number.")
            if isinstance(value, list):
                value = ", ".join(map(self.text, value))
            elif isinstance(value, float) and value.is_integer():
                value = int(value)
        label = self.text(value).strip()
        if len(label) > limits.MAX_LABEL_CHARS:
            raise BadRow(
                f"the {what} is longer than the limit of {limits.MAX_LABEL_CHARS} characters."
            )
        return label

    def plain(self, value: Any, depth: int = 0) -> Any:
        """The value in JSON's types alone."""
        if isinstance(value, str):
            return self.text(value)
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else None
        if not isinstance(value, dict | list | tuple):
            return self.text(value)
        if depth > limits.MAX_NESTING:
            raise BadRow(limits.TOO_DEEP)
        if isinstance(value, dict):
            if self.are_clean([*value, *value.values()]):
                return value.copy()
            return {self.text(key): self.plain(item, depth + 1) for key, item in value.items()}
        return [self.plain(item, depth + 1) for item in value]

    def _spell(self, value: Any) -> str:
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, Spelled):
            return value.spelling
        if isinstance(value, float):
            return "" if math.isnan(value) else repr(value)
        if isinstance(value, dict | list | tuple):
            return json.dumps(self.plain(value), ensure_ascii=False)
        if isinstance(value, bytes):
            return value.decode("utf-8", "replace")
        if isinstance(value, datetime | date | time):
            return value.isoformat()
        return str(value)
