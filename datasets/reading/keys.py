"""Which option a key means. One row can be ambiguous, so the whole file decides."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS

from .faults import BadFile, Unsettled, quoted
from .notes import Notes
from .options import Options
from .rows import Question, ReadOptions

# What a key could mean: the option with that letter, the option with that text, the key as a
# whole number; and how many options there are.
Meanings = tuple[int | None, int | None, int | None, int]

_LETTER = re.compile(
    r"(?:(?:option|choice|answer)[ _:]+)?[(\[]?([a-z])(?:[.):\]]+\s*(.*)|\s+[-–]\s+(.*))?",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_NUMBER = re.compile(r"(\d{1,2})(?:[.,]0+)?(?:e\+?0+)?")
_POSITION = {letter: position for position, letter in enumerate(LETTERS)}
_STRAY_SHARE = 0.1  # this few keys against the rest are faulty keys, not another way to count
_FEW_ROWS = 5


def meanings_of(key: str, options: Options) -> Meanings:
    count = len(options)
    text = options.index(key) if key in options else None
    if (letter := _POSITION.get(key, count)) < count:
        return letter, text, None, count
    loose = _loose(key)
    number = _NUMBER.fullmatch(loose)
    if text is None:
        wanted = (loose, number[1]) if number else (loose,)
        text = next((n for n, option in enumerate(options) if _loose(option) in wanted), None)
    return _letter_of(loose, options), text, int(number[1]) if number else None, count


def _loose(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _letter_of(key: str, options: Options) -> int | None:
    match = _LETTER.fullmatch(key)
    if not match or (position := _POSITION[match[1].upper()]) >= len(options):
        return None
    rest = match[2] or match[3]  # "B. Paris" is B, but "C. S. Lewis" is not C
    return position if not rest or rest == _loose(options[position]) else None


@dataclass(frozen=True, slots=True)
class KeyStyle:
    text_first: bool = False
    base: int | None = None

    def position(self, meanings: Meanings) -> int | None:
        letter, text, number, count = meanings
        if number is not None and self.base is not None and 0 <= number - self.base < count:
            return number - self.base
        return text if letter is None or (self.text_first and text is not None) else letter


class KeyEvidence:
    def __init__(self) -> None:
        self._counts: Counter[Meanings] = Counter()
        self._examples: dict[Meanings, tuple[int, str]] = {}

    def add(self, meanings: Meanings, row: int, key: str) -> None:
        self._counts[meanings] += 1
        if meanings not in self._examples:
            self._examples[meanings] = (row, key)

    def settle(
        self, options: ReadOptions, notes: Notes, *, usual_base: int | None, export: bool
    ) -> KeyStyle:
        letters = self._rows(lambda m: m[0] is not None)
        text_first = self._rows(lambda m: m[1] is not None and m[2] is None) > letters
        if self._rows(lambda m: None not in m[:2] and m[0] != m[1]):
            notes.add(
                "Keys that are both a letter and an option's text were read as "
                + ("text" if text_first else "letters")
            )
        if options.keys_as_text or options.key_base is not None:
            return KeyStyle(text_first, options.key_base)
        if (export and letters) or self._numbers_are_text(usual_base, notes):
            return KeyStyle(text_first)
        return KeyStyle(text_first, self._base(usual_base, notes))

    def check(self, style: KeyStyle, notes: Notes) -> None:
        """A few keys that are no option are for lint to find. Mostly such keys is a misreading."""
        lost = [m for m in self._counts if style.position(m) is None]
        if not lost:
            return
        count, total = sum(self._counts[m] for m in lost), self._counts.total()
        row, key = min(self._examples[m] for m in lost)
        if total >= _FEW_ROWS and count > total / 2:
            raise BadFile(
                f"the key {quoted(key)} is none of the options, and so are {count:,} of "
                f"{total:,} keys. Name the right column with --map expected_output=COLUMN.",
                row,
            )
        notes.add(
            f"Keys that are none of their options stay as written: {count:,} of {total:,}, "
            f"the first {quoted(key)} in row {row}"
        )

    def _rows(self, test: Callable[[Meanings], bool]) -> int:
        return sum(count for meanings, count in self._counts.items() if test(meanings))

    def _numbers_are_text(self, usual_base: int | None, notes: Notes) -> bool:
        as_text = self._rows(lambda m: m[2] is not None and m[1] is not None)
        as_position = max(
            self._rows(lambda m: m[2] is not None and m[2] < m[3]),
            self._rows(lambda m: m[2] is not None and 0 < m[2] <= m[3]),
        )
        if not as_position:
            return True
        other_keys = self._rows(lambda m: m[2] is None and m[:2] != (None, None))
        if as_text < as_position:
            # Where most keys are plainly text, a number that matches no option is a faulty key.
            plainly_text = self._rows(lambda m: m[1] is not None and m[2] is None)
            if plainly_text <= as_position:
                return False
        elif as_text == as_position and not other_keys:
            if usual_base is not None:
                return False
            raise self._ask(
                "could be an option's text or its position. "
                "Say which with --key-base text, --key-base 0 or --key-base 1"
            )
        notes.add("Numeric keys were read as the options' text, as the file's other keys show")
        return True

    def _base(self, usual_base: int | None, notes: Notes) -> int:
        zeros = self._rows(lambda m: m[2] == 0)
        lasts = self._rows(lambda m: m[2] == m[3])
        if zeros and lasts <= zeros * _STRAY_SHARE:
            base, reason = 0, "some are 0"
        elif lasts and zeros <= lasts * _STRAY_SHARE:
            base, reason = 1, "some equal the number of options"
        elif usual_base is not None and not zeros:
            base, reason = usual_base, "this layout does"
        else:
            why = "both 0 and the number of options occur" if zeros else "no row shows which"
            raise self._ask(
                f"could count the options from 0 or from 1, and {why}. "
                "Say which with --key-base 0 or --key-base 1"
            )
        notes.add(f"Numeric keys count the options from {base}, since {reason}")
        return base

    def _ask(self, doubt: str) -> Unsettled:
        row, key = min(e for m, e in self._examples.items() if m[2] is not None)
        return Unsettled(Question(f"the key {quoted(key)} in row {row} {doubt}."))
