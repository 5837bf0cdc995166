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
    if long.startswith(short) and long[len(short) :] in _ENDINGS:
        return True
    if _UMLAUT.sub("", long) == short:  # Koeln
        return True
    if not short.isascii():  # endings vary, and we have no stemmer for the language
        return len(short) > 4 and long.startswith(short[:-1]) and len(long) - len(short) < 3
    if _LATIN.sub("", one) == _LATIN.sub("", other) and len(short) >= 7:
        return True  # mitochondrion and mitochondria
    if sound(one) == sound(other):
        return True
    # A long word survives one slip inside it, if no letter takes another's place.
    inside = one[:2] == other[:2] and one[-2:] == other[-2:]
    slip = Indel.distance(one, other) == 1 or (
        sorted(one) == sorted(other) and Indel.distance(one, other) == 2
    )
    return len(short) >= 7 and inside and slip


def same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short) or NICKNAMES.get(one, one) == NICKNAMES.get(other, other)
