"""A plain yes or no."""

from ..text import Text
from .lexicon import NO, YES, words

_GOES_ON = words("it they he she because since as that there this i you we")


def polarity(text: Text, at: int = 0) -> bool | None:
    """For a text that opens with one, or has one at this token."""
    tokens = text.tokens[at : at + 3]
    # Where each character is a token, the word is the longest run of them that is known.
    for size in range(len(tokens), 0, -1):
        word = "".join(tokens[:size])
        if (word in YES or word in NO) and (size == 1 or not word.isascii()):
            gap = text.before(at + size)
            ends = at + size == len(text.tokens)
            alone = ends or gap.strip(" ") or text.tokens[at + size] in _GOES_ON
            return word in YES if alone and gap[:1] not in ("?", "-", "/") else None
    return None
