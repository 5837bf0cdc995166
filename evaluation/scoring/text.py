"""Normalising that keeps meaning: -5 is not 5, C++ is not C, and "The The" does not vanish."""

import string
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from .cleaning import clean
from .tokens import ARTICLES, tokenise

_SHORT = 200  # characters; references and questions repeat from run to run
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
T = TypeVar("T")


class Text:
    """A text and its normalised tokens. `starts` and `ends` place each token in `clean`."""

    __slots__ = ("clean", "derived", "ends", "padded", "raw", "starts", "tokens")

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.clean = clean(raw)
        self.tokens, self.starts, self.ends = tokenise(self.clean)
        self.padded = f" {' '.join(self.tokens)} "  # to search on word boundaries
        self.derived: dict[Any, Any] = {}  # what metrics work out once for each text

    @property
    def normal(self) -> str:
        return self.padded[1:-1]

    def written(self, first: int, last: int) -> str:
        """Tokens `first` to `last`, as the author wrote them."""
        return self.clean[self.starts[first] : self.ends[last]]

    def before(self, index: int) -> str:
        """What stands between a token and the one before it: spaces, punctuation, articles."""
        start = self.ends[index - 1] if index else 0
        end = self.starts[index] if index < len(self.starts) else len(self.clean)
        return self.clean[start:end]


def normalise(text: str) -> str:
    """Unicode forms unified, case folded, punctuation and articles dropped, numbers by value."""
    return text_of(text).normal


def quasi(text: str) -> str:
    """FMEval's normalising: lower case, with ASCII punctuation deleted and articles dropped."""
    words = text.lower().translate(_NO_PUNCTUATION).split()
    return " ".join(word for word in words if word not in ARTICLES)


def once_per_text(derive: Callable[[Text], T]) -> Callable[[Text], T]:
    def remembered(text: Text) -> T:
        found = text.derived.get(derive)
        if found is None:
            found = text.derived[derive] = derive(text)
        return found

    return remembered


def text_of(raw: str) -> Text:
    return _remembered(raw) if len(raw) <= _SHORT else Text(raw)


@lru_cache(maxsize=20_000)
def _remembered(raw: str) -> Text:
    return Text(raw)
