"""An answer that is one option's text, slightly misspelt or reworded."""

from itertools import dropwhile

from rapidfuzz.distance import Indel

from .pick import LETTERS
from .tokens import Tokens, is_number
from .vocabulary import ANSWER, COPULA, NEGATION

_CUE = ANSWER | COPULA | {"the", "correct", "it"}
_LEAST = 0.9  # "Austria" and "Australia" reach 0.875
_MARGIN = 0.08
_LONGEST = 600  # characters


def nearest_option(tokens: Tokens, choices: tuple[str, ...]) -> str | None:
    if len(tokens.text) > _LONGEST:
        return None
    text, exact = _parts(tokens)
    scores = []
    for letter, choice in zip(LETTERS, choices, strict=False):
        option, needed = _parts(Tokens(choice[:_LONGEST]))
        alike = text and exact == needed and text[0] == option[:1]  # "atypical" is not "typical"
        scores.append((Indel.normalized_similarity(text, option) if alike else 0.0, letter))
    (best, letter), (second, _) = sorted([*scores, (0.0, "")], reverse=True)[:2]
    return letter if best >= _LEAST and best - second >= _MARGIN else None


def _parts(tokens: Tokens) -> tuple[str, list[str]]:
    """The words, and what must not differ at all: numbers, single letters and negations."""
    words = [word for word in tokens.words if word[:1].isalpha() or is_number(word)]
    words = [word for word in dropwhile(_CUE.__contains__, words) if word not in ("the", "an")]
    exact = [word for word in words if is_number(word) or word in NEGATION or len(word) == 1]
    return " ".join(words), exact
