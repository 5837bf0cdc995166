"""What a sentence claims, and how far words alone can tell whether others bear it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..entailment import Pair, Reading
from ..lazy import lazy
from ..matching.refusals import declines
from .sentences import Sentence, Sentences, ended, share

_COURTESY = re.compile(
    r" (?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: \w+){0,2} $"
    r"|(?:yes|no|ok|okay|sure|certainly|absolutely|of course|no problem|sorry|goodbye|regards) $"
    r"|(?:many )?thanks?(?: you)?(?: for | so | very | again | $)"
    r"|(?:youre|you are)(?: very)? welcome |(?:thats |that is |what )?(?:good|great) question "
    r"|(?:i )?hope (?:this|that|it) |have (?:great|good|nice|wonderful) |good luck "
    r"|(?:im |i am |id be |i would be )?(?:happy|glad|here) to |i apologi[sz]e for "
    r"|(?:im|i am)(?: so| very| really)? sorry (?:to hear|for|about) "
    r"|(?:please )?(?:let me know|feel free|dont hesitate|do not hesitate) "
    r"|if (?:you|theres|there is) (?:\w+ ){1,12}(?:let me know|feel free|just ask|happy to) )"
)
_SOURCE = re.compile(
    r"(?:according to|based on|as (?:stated|mentioned) in|from) the (?:\w+ ){0,2}"
    r"(?:documents?|passages?|context|text|sources?|information)(?: \w+){0,2}, "
    r"|the (?:\w+ )?(?:documents?|passages?|context|text) (?:say|state|mention|note)s? that ",
    re.I,
)
_YET = re.compile(r"[,;] (?:but|however,?|although|though) ")


def claim_in(sentence: Sentence) -> Sentence | None:
    """Without "According to the passage". None for a courtesy, a question or a refusal."""
    plain = sentence.plain
    if declines(sentence.text):
        rests = [plain[found.end() :] for found in _YET.finditer(plain)]
        return claim_in(Sentence(rests[-1])) if rests else None
    if _is_talk(sentence):
        return None
    if source := _SOURCE.match(plain):
        sentence = Sentence(plain[source.end() :])
    return sentence if any(word[0].isalnum() for word in sentence.words) else None


def _is_talk(sentence: Sentence) -> bool:
    plain = sentence.plain
    introduces = plain.endswith(":") and not any(map(str.isdigit, plain))
    return introduces or plain.endswith(("?", "？")) or bool(_COURTESY.match(sentence.text.padded))


@dataclass(frozen=True)
class Check:
    """A claim beside the sentences of another text that bear most on it."""

    claim: Sentence
    source: Sentences
    places: Sequence[int]  # the nearest first

    @classmethod
    def of(cls, claim: Sentence, source: Sentences) -> "Check":
        return cls(claim, source, source.nearest(claim.words, most=3, length=70))

    @lazy
    def held(self) -> float:
        """The share of the claim's words that those sentences have."""
        return share(self.claim.words, self.source.words_at(self.places))

    @lazy
    def alike(self) -> float:
        """The share of its words, figures aside, that the nearest sentence has."""
        words = {word for word in self.claim.words - self.claim.numbers if word.isalnum()}
        return share(words, self.source.words_at(self.places[:1]))

    @lazy
    def clash(self) -> bool:
        """Whether the nearest sentence says much the same, but for a number or a negation."""
        if self.alike < 0.6:
            return False
        claim, nearest = self.claim, self.source.all[self.places[0]]
        one_denies = bool(claim.denied) != bool(nearest.denied)
        if one_denies and (claim.denied | nearest.denied) & claim.words & nearest.words:
            return True
        others = self.source.words_at(self.places[1:]) if self.alike < 1 else frozenset()
        ours = _beside_numbers(claim, nearest.numbers | others)
        return bool(ours & _beside_numbers(nearest, claim.numbers))

    @property
    def adds_denial(self) -> bool:
        return bool(self.claim.denied) and not any(self.source.all[at].denied for at in self.places)

    def is_contradicted(self, reading: Reading | None) -> bool:
        if reading is None:
            return self.clash
        if self.clash:
            return reading.contradicts > reading.entails
        # The model also calls two statements about different things a contradiction.
        return reading.contradicts >= 0.9 and self.alike >= 0.5

    @lazy
    def is_copy(self) -> bool:
        """Whether one sentence has all of the claim's words, most of them in the same order."""
        if self.held < 1 or self.clash:
            return False
        nearest = self.source.all[self.places[0]]
        return self.claim.words <= nearest.words and share(self.claim.pairs, nearest.pairs) >= 0.85

    @property
    def pair(self) -> Pair:
        return self.source.joined(self.places), ended(self.claim.plain)


def _beside_numbers(sentence: Sentence, known: frozenset[str]) -> set[tuple[int, str]]:
    """The words on each side of its numbers, but for the known ones."""
    keys = ["", *sentence.terms.keys, ""]
    places = [at + 1 for at in sentence.terms.numbers if keys[at + 1] not in known]
    return {(side, keys[at + side]) for at in places for side in (-1, 1)}
