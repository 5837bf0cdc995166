"""Splitting text the same way for the index and for a query, on either database."""

import re
import unicodedata

LONGEST_WORD = 40
MOST_WORDS = 10_000  # of one row; PostgreSQL's index has a limit

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Without case or accents."""
    bare = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return bare.casefold()


def words_of(text: str) -> list[str]:
    """Distinct folded words. In a script with no spaces, each sign is one."""
    found = (_ASCII_WORD if text.isascii() else _WORD).findall(folded(text))
    return list(dict.fromkeys([word[:LONGEST_WORD] for word in found]))[:MOST_WORDS]
