"""Splitting text the same way for the index and for a query, on either database."""

import re
import unicodedata

LONGEST_WORD = 40
MOST_WORDS = 10_000  # of one row; PostgreSQL's index has a limit

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_TO_SPACES = {code: " " for code in range(128) if not chr(code).isalnum()}
_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Without case or accents."""
    bare = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return bare.casefold()


def words_of(text: str) -> list[str]:
    """Distinct folded words. In a script with no spaces, each sign is one."""
    bare = folded(text)
    found = bare.translate(_TO_SPACES).split() if bare.isascii() else _WORD.findall(bare)
    if max(map(len, found), default=0) > LONGEST_WORD:
        found = [word[:LONGEST_WORD] for word in found]
    return list(dict.fromkeys(found))[:MOST_WORDS]
