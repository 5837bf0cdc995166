"""The words that set some questions apart from the rest. No Django."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # two signs in a row count as a word
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]{{2,40}})")
# Other languages' small words are kept out by being in so many questions.
_SMALL = frozenset(
    """
    about after all also am an and any are as at be been before being between both but by called can
    could did do does don for following from get had has have he her here him his how if in into is
    it its just many may me more most much my name need no not of on one only or other our out over
    please she should so some still such tell than that the their them then there these they this
    those to true up us want was we were what when where which while who whom whose why will with
    would you your
    """.split()
)
LONGEST = 1000  # characters read of a question
MOST_TERMS = 3


def terms_of(question: str) -> set[str]:
    """Its telling words, and each two that stand side by side."""
    found = _WORD.findall(question[:LONGEST].casefold())
    words = [word if word not in _SMALL else "" for _, word in found]
    pairs = (f"{one} {other}" for one, other in pairwise(words) if one and other)
    return {*words, *pairs, *(signs for signs, _ in found)} - {""}


class Namer:
    def __init__(self, every: Sequence[set[str]]) -> None:
        self._total = len(every)
        self._frequency = Counter(term for terms in every for term in terms)

    def commonest(self, most: int) -> list[str]:
        """Single words that two questions or more have."""
        words = (term for term, count in self._frequency.most_common() if count > 1)
        return [word for word in words if " " not in word][:most]

    def rarity(self, term: str) -> float:
        return log((1 + self._total) / self._frequency[term])

    def name(self, group: Iterable[set[str]]) -> str:
        """Terms that many of the group have and few others, each adding a word."""
        counts = Counter(term for terms in group for term in terms)

        def weight(term: str) -> float:
            return counts[term] * self.rarity(term) * (1.5 if " " in term else 1)

        shared = sorted(
            (term for term in counts if counts[term] > 1), key=lambda t: (-weight(t), t)
        )
        chosen: list[str] = []
        for term in shared:
            if len(chosen) == MOST_TERMS or weight(term) < weight(shared[0]) / 3:
                break
            if _stems(term).isdisjoint(_stems(" ".join(chosen))):
                chosen.append(term)
        return ", ".join(chosen)


def _stems(words: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in words.split()}
