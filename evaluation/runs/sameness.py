"""Two answers are the same if only spacing, or the capital that starts a sentence, differs."""

import hashlib
import re
from collections.abc import Sequence

from datasets.tasks.state import plain_spacing

# Any other word of two letters may be a symbol, whose capital counts: Mg is not mg.
SHORT_WORDS = frozenset(
    "a am an as at be by do go he i if in is it me my no of oh on or so to up we".split()
)
_FIRST_WORD = re.compile(r"(?:^|(?<=[.!?] ))([^\W\d_]+)(?!\w)")


def answer_key(response: str | None, *, has_choices: bool = False) -> str:
    if response is None:
        return ""
    text = plain_spacing(response)
    if has_choices and len(text.rstrip(".)")) == 1:
        text = text.lower()
    else:
        text = _FIRST_WORD.sub(_without_capital, text)
    return _hashed(text)


def passages_key(passages: Sequence[str]) -> str:
    """Equal for the same passages in the same order, since answers cite them by number."""
    return _hashed("\n".join(map(plain_spacing, passages))) if passages else ""


def _hashed(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _without_capital(found: re.Match[str]) -> str:
    word = found[1]
    alone = len(word) == 1 and not found.string.startswith(" ", found.end())
    is_word = len(word) > 2 or (word.lower() in SHORT_WORDS and not alone)
    return word.lower() if is_word and word[1:] == word[1:].lower() else word
