"""A text as sentences that know their place, and the few that bear most on another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from ..cleaning import clean
from ..lazy import lazy
from ..matching.lexicon import NEGATIONS, words
from ..matching.terms import terms
from ..text import Text

Span = tuple[int, int]
_LINE = re.compile(r"^ {0,8}```[^`\n]*\n[^`]*(?:``?[^`]+)*+```|\S.*", re.M)
_MARKER = re.compile(r"(?:[-*+•>]|#{1,6}|\d{1,2}[.)])[ \t]+")
_END = re.compile(r"""([.!?]["'”’)\]*_]{0,4}(?: ?\[\^?\d{1,2}\^?\]){0,5})[ \t]+|([。！？])\s*""")
_LAST_WORD = re.compile(r"[\w.]*$")
_SHORTENED = words("mr mrs ms dr prof st mt jr sr vs inc co corp ltd approx fig est gen rev")
_MARKUP = re.compile(r"\*+|`+|__|(?<=\])\(\S{1,300}\)|[\[\]|]|-{3,}")
_DENIALS = NEGATIONS | {"without"}
_LONGEST = 500  # characters; a text with no full stops is cut at spaces
_COMMON = 40  # sentences: a word that stands in more does not help to find one


class Sentence:
    def __init__(self, raw: str) -> None:
        self.plain = " ".join(_MARKUP.sub("", clean(raw).replace("|", " ")).split())
        self.text = Text(self.plain)
        self.terms = read = terms(self.text)
        tokens = self.text.tokens
        self.words = frozenset(read.keys[at] for at in read.content if tokens[at] not in _DENIALS)
        self.length = max(self.plain.count(" ") + 1, len(tokens) // 2)

    @lazy
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.terms.keys))

    @lazy
    def numbers(self) -> frozenset[str]:
        return frozenset(self.terms.keys[at] for at in self.terms.numbers)

    @lazy
    def denied(self) -> frozenset[str]:
        """The first telling word after each negation."""
        tokens, keys = self.text.tokens, self.terms.keys
        places = (at for at, token in enumerate(tokens) if token in _DENIALS)
        after = (keys[at + 1 : at + 5] for at in places if tokens[at - 1 : at] != ["or"])
        firsts = (next((key for key in run if key in self.words), "") for run in after)
        return frozenset(firsts) - {"", "onli"}  # "not only" and "whether or not" deny nothing


class Sentences:
    """Each distinct sentence is read once, so a text that repeats itself costs little."""

    def __init__(self, text: str) -> None:
        self.spans = list(spans_of(text))
        raws = [text[start:end] for start, end in self.spans]
        read = {raw: Sentence(raw) for raw in dict.fromkeys(raws)}
        self.all = [read[raw] for raw in raws]
        self._first = {each: at for at, each in reversed(list(enumerate(self.all)))}
        self._places: dict[str, list[int]] = {}
        for sentence in read.values():
            for word in sentence.words:
                self._places.setdefault(word, []).append(self._first[sentence])

    @property
    def words(self) -> Set[str]:
        return self._places.keys()

    @lazy
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset().union(*(sentence.pairs for sentence in self._first))

    def nearest(self, wanted: frozenset[str], *, most: int, length: int) -> list[int]:
        """Places of sentences that between them hold the most of these words, the best first."""
        chosen: list[int] = []
        while len(chosen) < most:
            held = Counter(at for word in wanted for at in self._places.get(word, ())[:_COMMON])
            fitting = [at for at in held if not chosen or self.all[at].length <= length]
            if not fitting:
                break
            best = min(fitting, key=lambda at: (-held[at], at))
            chosen.append(best)
            wanted, length = wanted - self.all[best].words, length - self.all[best].length
        return chosen

    def joined(self, places: Iterable[int]) -> str:
        return " ".join(ended(self.all[at].plain) for at in sorted(set(places)))

    def words_at(self, places: Iterable[int]) -> frozenset[str]:
        return frozenset().union(*(self.all[at].words for at in places))


def ended(text: str, mark: str = ".") -> str:
    return text if text.rstrip("\"')").endswith((*".!?:;。！？",)) else text + mark


def share(wanted: Set[object], held: Set[object]) -> float:
    return sum(each in held for each in wanted) / len(wanted) if wanted else 0.0


def spans_of(text: str) -> Iterator[Span]:
    """A block of code is one sentence. A list's markers belong to none."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        if "\n" in line[0]:
            yield start, end
            continue
        if marker := _MARKER.match(text, start, end):
            start = marker.end()
        for stop in _END.finditer(text, start, end):
            if _ends_here(text, start, stop):
                yield from _pieces(text, start, stop.end(stop.lastindex or 0))
                start = stop.end()
        yield from _pieces(text, start, end)


def _ends_here(text: str, start: int, stop: re.Match[str]) -> bool:
    if not stop[0].startswith("."):
        return True
    found = _LAST_WORD.search(text[max(start, stop.start() - 12) : stop.start()])
    word, following = found[0] if found else "", text[stop.end() : stop.end() + 1]
    if word.lower() in _SHORTENED or (word.lower() == "no" and following.isdigit()):
        return False
    return not (word[-1:].isalpha() and word[-2:-1] in ("", "."))  # an initial, or "e.g."


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > _LONGEST:
        gap = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
        cut = gap if gap > 0 else start + _LONGEST
        yield start, cut
        start = cut + (gap > 0)
    if piece := text[start:end].rstrip():
        yield start, start + len(piece)
