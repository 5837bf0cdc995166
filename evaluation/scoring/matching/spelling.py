"""Whether two words are one word spelt two ways, or two words that look alike."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from .lexicon import NICKNAMES

_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("t?s?ch", "c"),
        ("(?<=.)h(?=.)", ""),
        ("ck|[kq]", "c"),
        ("z", "s"),
        ("w", "v"),
        ("[yj]|ie|ei|ee", "i"),
        ("[ao]e", "e"),
        ("ou", "o"),
        ("ue", "u"),
        ("re$", "er"),
        (r"(.)\1+", r"\1"),
        ("e$", ""),
    )
]
_LATIN = re.compile("(?:a|ae|al|es?|i|is|on|um|us)$")
_UMLAUT = re.compile("(?<=[aou])e(?=.)")
_ENDINGS = frozenset("s es ism ist ists ian ians ic ish ese al ed ing er ers ly".split())


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    for pattern, replacement in _SOUNDS:
        word = pattern.sub(replacement, word)
    return word


def same_word(one: str, other: str) -> bool:
    """Tchaikovsky and Chaikovski, Egypt and Egyptian; not Austria and Australia."""
    short, long = sorted((one, other), key=len)
    if len(short) < 4:
        return False
    if long.removeprefix(short) in _ENDINGS or _UMLAUT.sub("", long) == short:  # Koeln
        return True
    if not short.isascii():  # endings vary, and we have no stemmer for the language
        return len(short) > 4 and long.startswith(short[:-1]) and len(long) - len(short) < 3
    latin = len(short) >= 7 and _LATIN.sub("", one) == _LATIN.sub("", other)  # mitochondria
    return latin or sound(one) == sound(other) or _is_a_slip(short, long)


def _is_a_slip(short: str, long: str) -> bool:
    """A long word survives one slip inside it, if no letter takes another's place."""
    inside = len(short) >= 7 and short[:2] == long[:2] and short[-2:] == long[-2:]
    return inside and Indel.distance(short, long) <= 1 + (sorted(short) == sorted(long))


def same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    shortened = long.startswith(short) and long[-1] not in "#+♭"
    return shortened or NICKNAMES.get(one, one) == NICKNAMES.get(other, other)
