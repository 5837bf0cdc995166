"""Which free-text answers say the same, however much else they say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.scoring.cleaning import without_reasoning
from evaluation.scoring.matching.terms import is_capitalised, is_number, terms
from evaluation.scoring.text import Text, text_of

_READ = 400  # characters; an answer commits itself early
_TERSE = 4  # telling words, up to which all of them are the claim
_SHARED = 2 / 3
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}[.!?])\s+(?=[A-Z])|\n")
_CITATION = re.compile(r"\[\^?\d+\^?\]")
_FILLER = terms(Text("answer correct final according search results based called known")).present


@dataclass(frozen=True)
class Claim:
    gist: frozenset[str]  # the names and numbers that it adds to the question, else the words
    words: frozenset[str]
    numbers: frozenset[str]

    def is_held_by(self, other: "Claim") -> bool:
        if not self.gist or not (self.numbers <= other.words or not other.numbers):
            return False
        return len(self.gist & other.words) >= _SHARED * len(self.gist)


def claim_of(response: str, question: str) -> Claim:
    known = terms(text_of(question)).present | _FILLER
    opening = _CITATION.sub("", without_reasoning(response).strip()[:_READ])
    for sentence in _SENTENCE_END.split(opening):
        text = Text(sentence)
        keys = terms(text).keys
        added = [at for at in terms(text).content if keys[at] not in known]
        if not added:
            continue
        words = frozenset(keys[at] for at in added)
        numbers = frozenset(filter(is_number, words))
        names = frozenset(keys[at] for at in added if is_capitalised(text, at))
        gist = words if len(words) <= _TERSE else (names | numbers) or words
        return Claim(gist, words, numbers)
    whole = frozenset([Text(opening).normal])  # "yes", or one of the question's own words
    return Claim(whole, whole, frozenset())


def same_claims(responses: Sequence[str], question: str) -> list[list[int]]:
    """The answers' places, in groups. The first of each group is its tersest, which all hold."""
    claims = {text: claim_of(text, question) for text in set(responses)}
    order = sorted(
        range(len(responses)),
        key=lambda at: (len(claims[responses[at]].gist), len(responses[at]), responses[at]),
    )
    groups: list[list[int]] = []
    for at in order:
        claim = claims[responses[at]]
        home = next((g for g in groups if claims[responses[g[0]]].is_held_by(claim)), None)
        if home is None:
            groups.append([at])
        else:
            home.append(at)
    return groups
