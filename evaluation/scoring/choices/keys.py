"""The option that a task's key stands for."""

import re
import unicodedata
from collections.abc import Sequence

from .pick import LETTERS

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
_LABEL = re.compile(
    r"(?:(?:option|choice|answer)\s*:?\s+)?[(\[]?([a-z])(?:[)\].:]+|$|(?=\s))"
    r"(?:\s*[-–—]\s)?\s*(.*)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


def key_letter(key: str, choices: Sequence[str]) -> str | None:
    """The letter of a key given as `B`, `(B)`, `B. text` or the option's text, else None.

    `B<AND>C` wants both, and gives "BC".
    A bare capital in range is a label, even where some option's text is that same letter.
    """
    letters = [_one_letter(part.strip(), choices) or "" for part in key.split("<AND>")]
    return "".join(sorted(set(letters))) if all(letters) else None


def option_text(key: str, choices: Sequence[str]) -> str:
    return " and ".join(choices[LETTERS.index(letter)] for letter in key)


def _one_letter(key: str, choices: Sequence[str]) -> str | None:
    letters = LETTERS[: len(choices)]
    if len(key) == 1 and key in letters:
        return key
    if not key:
        return None
    if named := _by_text(key, choices):
        return named[0]
    label = _LABEL.fullmatch(key.translate(_NARROW))
    if label is None or (letter := label[1].upper()) not in letters:
        return None
    return letter if not label[2] or letter in _by_text(label[2], choices) else None


def _by_text(text: str, choices: Sequence[str]) -> list[str]:
    # Case first: the genotypes `Aa` and `AA` are different options.
    for form in (str.strip, _spaced, lambda given: _spaced(given).casefold()):
        wanted = form(text)
        pairs = zip(LETTERS, choices, strict=False)
        if named := [letter for letter, choice in pairs if wanted and form(choice) == wanted]:
            return named
    return []


def _spaced(text: str) -> str:
    # NFKC would turn 2⁵ into 25.
    return " ".join(unicodedata.normalize("NFC", text).translate(_NARROW).split()).rstrip(".")
