"""Every task of a run has one id: its own, or one made from what it asks."""

import unicodedata
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from .faults import BadRow, quoted
from .spools import Register

Turns = Sequence[Mapping[str, Any]]

_GENERATED = 0  # in place of a row's number


def generated_id(question: str, options: tuple[str, ...], earlier: Turns = ()) -> str:
    """The same however an editor saved the line ends, the accents and the outer spaces."""
    text = "\x1f".join([question.strip(), *map(str.strip, options)])
    for turn in earlier:
        called = [call["function"] for call in turn.get("tool_calls", ())]
        text += f"\x1e{turn['role']}\x1f{(turn['content'] or '').strip()}\x1f{called or ''}"
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n"))
    return sha256(text.encode()).hexdigest()[:16]


class Ids:
    def __init__(self, *, may_repeat: bool) -> None:
        self._may_repeat = may_repeat
        self._rows = Register()
        self._copies = Register()
        self.repeats = 0

    def claim(self, task_id: str, run: str, row: int) -> None:
        key = f"{run}\x1f{task_id}"
        first = self._rows.get(key)
        if first is not None:
            self.repeats += 1
            if self._may_repeat:
                return
            where = f"row {first}" if first != _GENERATED else "an earlier row"
            raise BadRow(f"the id {quoted(task_id)} is already used by {where}.")
        self._rows.set(key, row)

    def make(self, question: str, options: tuple[str, ...], earlier: Turns, run: str) -> str:
        task_id = stem = generated_id(question, options, earlier)
        while self._rows.get(f"{run}\x1f{task_id}") is not None:
            copy = (self._copies.get(f"{run}\x1f{stem}") or 1) + 1
            self._copies.set(f"{run}\x1f{stem}", copy)
            task_id = f"{stem}-{copy}"
        self.repeats += task_id != stem
        self._rows.set(f"{run}\x1f{task_id}", _GENERATED)
        return task_id
