"""A row's options, wherever it has them, and what its key could mean among them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from string import ascii_uppercase as LETTERS
from typing import Any

from .cells import Cells
from .faults import BadRow
from .keys import Meanings, meanings_of
from .notes import Notes
from .options import Options, numbered_options_in, options_in, read_options, without_letters
from .references import AND

_SEVERAL = re.compile(rf"[A-Z](?:(?:{AND}|,? and |\s?[,;&+]\s?| )?[A-Z]){{1,25}}")


class Choices:
    def __init__(
        self, cells: Cells, columns: list[str], first_cells: Iterable[Any], *, export: bool
    ) -> None:
        # A key may name the column that holds its option: `option2`.
        self._columns = tuple(columns) if len(columns) > 1 and not columns[0].isdigit() else ()
        self._cells = cells
        self._export = export
        # In one row alone, `A. Smith` and `B. Jones` may be the options' own text.
        self._lettered = not export and _all_lettered(first_cells)

    def read(self, value: Any, question: str, key: str) -> tuple[Options, Meanings | None]:
        options, labels = ((), ()) if value is None else read_options(value, self._cells)
        if not options:
            has_none = self._export and value in ([], (), "[]")
            return ((), None) if has_none or not key else self._in_question(question, key)
        if not key:
            return self._without_letters(options), None
        labels = labels or self._columns
        if labels and key.strip() in labels[: len(options)]:
            key = LETTERS[labels.index(key.strip())]
        options = self._without_letters(options)
        return options, meanings_of(key, options)

    def _without_letters(self, options: Options) -> Options:
        if self._lettered and (texts := without_letters(options)):
            self._cells.notes.add("Options begin with their own letters, which were taken off")
            return texts
        return options

    def _in_question(self, question: str, key: str) -> tuple[Options, Meanings | None]:
        """Lettered lines may be a passage's own list, so the key has to point at them."""
        options = options_in(question)
        if not options:
            options = numbered_options_in(question)
            if key not in tuple("123456789"[: len(options)]):
                return (), None
            key = LETTERS[int(key) - 1]
        letter, text, number, count = meanings = meanings_of(key, options)
        is_last = question.rstrip().removesuffix("Answer:").rstrip().endswith(options[-1])
        is_near = key in tuple(LETTERS[: count + 2]) or (number is not None and number <= count)
        if letter is None and text is None and not (count > 2 and is_last and is_near):
            return (), None
        self._cells.note("Options were found in the question, which keeps them")
        return options, meanings


def several_keys(key: str, meanings: Meanings, cells: Cells) -> str:
    """`B, C` as `B<AND>C`: options that an answer must all choose. Empty for any other key."""
    if meanings[:3] != (None, None, None) or not _SEVERAL.fullmatch(key.strip()):
        return ""
    letters = re.findall("[A-Z]", key.replace(AND, " "))
    if letters != sorted(set(letters)) and key.strip().isalpha():  # a word, such as `CAB`
        return ""
    if max(letters) not in LETTERS[: meanings[3]]:
        return ""
    if AND not in key:
        cells.note("A key of several letters was read as options that an answer must all choose")
    return AND.join(sorted(set(letters)))


def _all_lettered(values: Iterable[Any]) -> bool:
    found = False
    for value in values:
        with suppress(BadRow):
            if options := read_options(value, Cells(Notes()))[0]:
                if not without_letters(options):
                    return False
                found = True
    return found
