"""An answer as matching reads it, beside its question."""

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ..lazy import lazy
from ..text import Text
from .gluing import JOINERS, unglued
from .languages import is_english, is_inflected
from .rewriting import rewritten
from .spelling import same_word
from .terms import is_capitalised, terms, unaccented

_ALIKE = 0.7
_SAFE_JOINERS = ("", "the", "is", "was", "are", "of", "by", "and", "from", "which", "who")


class Answer:
    def __init__(self, answer: Text, question: Text) -> None:
        repaired, self.glued = unglued(answer)
        self.text = rewritten(repaired)
        self.terms = read = terms(self.text)
        self.question = rewritten(question)
        self.asked = asked = terms(self.question).present
        # The places of the content words that the question does not hold.
        self.own_words = [at for at in read.content if read.keys[at] not in asked]
        self.accepted: frozenset[str] = frozenset()  # the keys of all references
        self._places: dict[str, list[int]] = {}
        self._nearest: dict[str, tuple[float, str]] = {}

    def places(self, key: str) -> list[int]:
        if key not in self._places:
            keys = self.terms.keys if key in self.terms.present else []
            self._places[key] = [at for at, each in enumerate(keys) if each == key]
        return self._places[key]

    @lazy
    def squashed(self) -> str:
        return unaccented("".join(self.text.tokens))

    @lazy
    def initials(self) -> str:
        """A letter for each content word with a capital, a space for the rest and at both ends."""
        text = self.text
        found = (
            text.tokens[at][0] if is_capitalised(text, at) else " " for at in self.terms.content
        )
        return f" {''.join(found)} "

    def nearest(self, word: str) -> tuple[float, str]:
        """How alike the closest word is, 1 for another spelling of it, and that word's key."""
        if word not in self._nearest:
            self._nearest[word] = self._find(word)
        return self._nearest[word]

    @lazy
    def _spellings(self) -> tuple[dict[str, str], list[str]]:
        words = dict(zip(self.text.tokens, self.terms.keys, strict=True))
        if not self.text.padded.isascii():
            for word in [word for word in words if word.isalpha() and not word.isascii()]:
                words[unaccented(word)] = words[word]
                # Some published references lost their accented letters altogether.
                words.setdefault(word.encode("ascii", "ignore").decode(), words[word])
        return words, [word for word in words if word.isalpha()]

    def _find(self, word: str) -> tuple[float, str]:
        keys, vocabulary = self._spellings
        if word in keys:
            return 1.0, keys[word]
        if other := self._with_more(word, vocabulary):
            return 1.0, keys[other]
        if len(word) < 4:
            return 0.0, ""
        found = process.extractOne(
            word, vocabulary, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE
        )
        if found is None:
            return 0.0, ""
        return 1.0 if same_word(word, found[0]) else found[1], keys[found[0]]

    def _with_more(self, word: str, vocabulary: list[str]) -> str | None:
        """The word with a particle or, in a language that has them, a case ending."""
        if word in self.squashed:
            for other in vocabulary:
                if word in other and self._holds(other, word):
                    return other
        if is_english(self.question):
            return None
        return next((other for other in vocabulary if is_inflected(word, other)), None)

    def _holds(self, token: str, word: str) -> bool:
        """Whether a token is the word and a particle, as in Korean or where a space was lost."""
        before, _, after = token.partition(word)
        if "가" <= word[0] <= "힣":
            return not before
        if self.glued:
            return before in ("", *JOINERS) and after in ("", *JOINERS) and before != "in"
        return len(word) > 4 and before in _SAFE_JOINERS and after in _SAFE_JOINERS
