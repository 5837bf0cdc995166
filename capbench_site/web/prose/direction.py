"""Which way a text reads. A browser goes by its first letter, which may begin a Latin name."""

import re

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
SAMPLE = 2000


def direction_of(text: str) -> str:
    if text.isascii():
        return "ltr"
    words = _WORD.findall(text[:SAMPLE])
    share = sum(bool(_RIGHT_TO_LEFT.match(word)) for word in words) / max(len(words), 1)
    return "rtl" if share >= 0.35 else "ltr"
