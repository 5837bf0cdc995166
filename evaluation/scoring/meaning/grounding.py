"""Groundedness: how much of an answer its passages support, sentence by sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ..entailment import Pair, Reading
from ..lazy import lazy
from ..matching.terms import is_capitalised, terms
from ..text import Text
from ..types import Grounded
from .claims import Check, claim_in
from .sentences import Sentence, Sentences, share

SUPPORTED, UNSUPPORTED, CONTRADICTED, NO_CLAIM = (
    "supported",
    "unsupported",
    "contradicted",
    "no_claim",
)
_MOST_READ = 12  # sentences of one answer; words decide on the rest
_MOST_LISTED = 300  # the list is stored with the score
_HOPELESS = 0.2  # with less of its words in the passages, a sentence is not worth reading
_CLAIMS_NOTHING = 0.5  # the groundedness of an answer that is neither supported nor unsupported
_KEPT = 5000  # characters: passages up to this long are remembered, since they recur


class Support(NamedTuple):
    state: str
    degree: float  # from 0 to 1


@dataclass(frozen=True)
class _Claim:
    check: Check
    passage: int
    words: float  # the share of its words that the passages have
    pairs: float  # and of its pairs of words
    invents: bool  # a denial, or a number or a name that is in no passage and no earlier turn

    def support(self, reading: Reading | None) -> Support:
        """Its wording counts too: the closer it keeps to the passages, the more people trust it."""
        if self.check.is_copy:
            return Support(SUPPORTED, 1.0)
        if self.check.is_contradicted(reading):
            return Support(CONTRADICTED, 0.0)
        if self._is_supported(reading):
            return Support(SUPPORTED, 0.6 + 0.4 * self.pairs)
        return Support(UNSUPPORTED, (0.4 if self.invents else 0.7) * self.pairs)

    def _is_supported(self, reading: Reading | None) -> bool:
        # The model sees a few sentences of one passage, so words may find what it cannot.
        by_words = self.words == 1 or 0.4 * self.words + self.pairs >= (0.65 if reading else 0.5)
        if reading is None:
            return by_words and not self.invents
        if self.invents:
            return reading.entails >= 0.9
        return reading.entails >= 0.5 or (by_words and reading.contradicts < 0.5)


class Grounding:
    """`pairs` is what a model would be asked, and `result` does without its readings too."""

    def __init__(self, answer: Sentences, contexts: Sequence[str], conversation: str) -> None:
        self._answer, self._conversation = answer, conversation
        self._passages = [
            _passage(text) if len(text) < _KEPT else Sentences(text) for text in contexts
        ]
        self._words = set().union(*(passage.words for passage in self._passages))
        self._pairs = set().union(*(passage.pairs for passage in self._passages))
        self._claims = {each: self._claim(each) for each in dict.fromkeys(answer.all)}

    @lazy
    def pairs(self) -> list[Pair]:
        doubted = [
            claim
            for claim in self._claims.values()
            if claim and claim.check.held >= _HOPELESS and not claim.check.is_copy
        ]
        doubted.sort(key=lambda claim: not (claim.check.clash or claim.invents))
        return [claim.check.pair for claim in doubted[:_MOST_READ]]

    def result(self, readings: Mapping[Pair, Reading], offset: int) -> Grounded:
        """`offset` is where the answer starts in the response."""
        claims = {sentence: claim for sentence, claim in self._claims.items() if claim}
        found = {
            sentence: claim.support(readings.get(claim.check.pair))
            for sentence, claim in claims.items()
        }
        sizes = {sentence: len(claim.check.claim.words) for sentence, claim in claims.items()}
        supported = sum(sizes[sentence] * found[sentence].degree for sentence in found)
        contradicted, unsupported = (
            [sentence.plain for sentence in found if found[sentence].state == state]
            for state in (CONTRADICTED, UNSUPPORTED)
        )
        whole = supported / sum(sizes.values()) if found else _CLAIMS_NOTHING
        return Grounded(whole, len(found), self._listed(found, offset), contradicted, unsupported)

    def _listed(self, found: Mapping[Sentence, Support], offset: int) -> list[dict[str, Any]]:
        sentences = zip(self._answer.spans[:_MOST_LISTED], self._answer.all, strict=False)
        return [
            {"start": start + offset, "end": end + offset, **self._entry(each, found.get(each))}
            for (start, end), each in sentences
        ]

    def _entry(self, sentence: Sentence, support: Support | None) -> dict[str, Any]:
        claim, state = self._claims[sentence], support.state if support else NO_CLAIM
        if not claim or state == UNSUPPORTED or not claim.check.places:
            return {"state": state, "passage": None, "passage_start": None, "passage_end": None}
        start, end = claim.check.source.spans[claim.check.places[0]]
        return {
            "state": state,
            "passage": claim.passage,
            "passage_start": start,
            "passage_end": end,
        }

    def _claim(self, sentence: Sentence) -> _Claim | None:
        if (claim := claim_in(sentence)) is None:
            return None
        passages = self._passages
        likely = sorted(
            range(len(passages)), key=lambda at: -share(claim.words, passages[at].words)
        )
        checks = {at: Check.of(claim, passages[at]) for at in likely[:3]}
        best = max(checks, key=lambda at: _closeness(checks[at]))
        new = _particulars(claim) - self._words
        return _Claim(
            checks[best],
            best,
            share(claim.words, self._words),
            share(claim.pairs, self._pairs),
            bool(new and new - self._given) or checks[best].adds_denial,
        )

    @lazy
    def _given(self) -> frozenset[str]:
        return terms(Text(self._conversation)).present


def _closeness(check: Check) -> float:
    if not check.places:
        return 0.0
    return (
        check.held
        + share(check.claim.pairs, check.source.all[check.places[0]].pairs)
        + check.is_copy
    )


def _particulars(claim: Sentence) -> frozenset[str]:
    """Its numbers and names. A label before a colon has capitals, and names nothing."""
    text, keys = claim.text, claim.terms.keys
    label = text.clean.find(": ", 0, 50) + 2
    names = (
        keys[at]
        for at in claim.terms.content
        if at and text.starts[at] > label and is_capitalised(text, at)
    )
    return claim.numbers.union(names) & claim.words


_passage = lru_cache(maxsize=256)(Sentences)
