"""Pairs the words of one reference with those of the answer."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ..text import Text, once_per_text, text_of
from .rewriting import JOINERS, rewritten, unglued
from .spelling import same_given_name, same_word
from .terms import is_capitalised, terms, unaccented

_ASIDE = re.compile(r"(?<=[^\W\d]{2}) \([^()]{2,40}\)")
_EITHER = re.compile(r"(?<=[^\W\d]{3}),? or (?=[^\W\d]{3})", re.I)
_SHORT = 12  # tokens; a longer reference is read whole, and matched without fuzziness
_MENTIONS = 20
_ALIKE = 0.7
_SAFE_JOINERS = ("", "the", "is", "was", "are", "of", "by", "and", "from", "which", "who")


class Answer:
    """An answer as matching reads it, beside its question."""

    def __init__(self, answer: Text, question: Text) -> None:
        self.text, self.glued = unglued(answer)
        self.terms = terms(self.text)
        self.question = rewritten(question)
        self.asked = terms(self.question).present
        self.accepted: frozenset[str] = frozenset()  # the keys of all references
        self._nearest: dict[str, tuple[float, str]] = {}

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, key in enumerate(self.terms.keys):
            places.setdefault(key, []).append(at)
        return places

    @cached_property
    def novel(self) -> list[int]:
        """The places of the content words that the question does not hold."""
        return [at for at in self.terms.content if self.terms.keys[at] not in self.asked]

    @cached_property
    def spellings(self) -> dict[str, str]:
        pairs = zip(self.text.tokens, self.terms.keys, strict=True)
        words = {token: key for token, key in pairs if token.isalpha()}
        for word in [word for word in words if not word.isascii()]:
            words[unaccented(word)] = words[word]
            # Some published references lost their accented letters altogether.
            words.setdefault(word.encode("ascii", "ignore").decode(), words[word])
        return words

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(self.spellings)

    @cached_property
    def squashed(self) -> str:
        return unaccented(self.text.padded.replace(" ", ""))

    def nearest(self, word: str) -> tuple[float, str]:
        """How alike the closest word is, 1 for another spelling of it, and that word's key."""
        if word in self.spellings:
            return 1.0, self.spellings[word]
        if word not in self._nearest:
            self._nearest[word] = self._find(word)
        return self._nearest[word]

    def _holds(self, token: str, word: str) -> bool:
        """Whether a token is the word and a particle, as in Korean or where a space was lost."""
        before, _, after = token.partition(word)
        if "가" <= word[0] <= "힣":
            return not before
        if self.glued:
            return before in ("", *JOINERS) and after in ("", *JOINERS) and before != "in"
        return len(word) > 4 and before in _SAFE_JOINERS and after in _SAFE_JOINERS

    def _find(self, word: str) -> tuple[float, str]:
        if word in self.squashed:
            for other, key in self.spellings.items():
                if word in other and self._holds(other, word):
                    return 1.0, key
        found = process.extractOne(
            word, self.vocabulary, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE
        )
        if found is None or len(word) < 4:
            return 0.0, ""
        return 1.0 if same_word(word, found[0]) else found[1], self.spellings[found[0]]


class Match:
    """`wanted` are the places of the reference's telling words; `credit` says how well each is met."""

    def __init__(self, source: Text, reference: Text, answer: Answer) -> None:
        self.source, self.reference, self.answer = source, reference, answer
        self.terms = read = terms(reference)
        self.content = read.content or list(range(len(read.keys)))
        novel = [at for at in self.content if read.keys[at] not in answer.asked]
        self.echo = not novel  # the question itself holds the reference
        self.wanted = novel or self.content
        self.contained = read.padded in answer.terms.padded
        present = answer.terms.present
        self.met = {at: read.keys[at] for at in self.wanted if read.keys[at] in present}
        self.recall = self.credit = len(self.met) / len(self.wanted)
        self.alike: dict[int, tuple[float, str]] = {}
        self.joined: tuple[int, int] | None = None

    def loosen(self) -> None:
        """Looks for the missing words under other spellings, and with other spacing."""
        if self.recall == 1 or len(self.terms.keys) > _SHORT:
            return
        self.joined = self._respaced() or self._abbreviated()
        if self.joined:
            self.credit, self.contained = 1.0, True
            return
        for at in self.wanted:
            token = self.reference.tokens[at]
            if at not in self.met and token.isalpha():
                likeness, key = self.answer.nearest(unaccented(token))
                if likeness == 1:
                    self.met[at] = key
                elif likeness:
                    self.alike[at] = likeness, key
        self._given_name()
        partly = sum(likeness - 0.2 for likeness, _ in self.alike.values())
        self.credit = (len(self.met) + partly) / len(self.wanted)

    @property
    def rank(self) -> tuple[float, bool, bool, int]:
        return self.credit - 0.3 * self.echo, self.contained, self.recall == 1, len(self.met)

    @cached_property
    def missing(self) -> list[int]:
        return [] if self.joined else [at for at in self.wanted if at not in self.met]

    @cached_property
    def mentions(self) -> list[tuple[int, int]]:
        """The first and last token of each place where the answer names the reference."""
        if self.joined:
            return [self.joined]
        places, keys, wanted = self.answer.places, self.answer.terms.keys, self.terms.keys
        if self.contained:
            starts = (at for at in places[wanted[0]] if keys[at : at + len(wanted)] == wanted)
            runs = [(at, at + len(wanted) - 1) for at in starts]
        else:
            runs = self._runs(sorted({at for key in set(self.met.values()) for at in places[key]}))
        return runs if len(runs) <= _MENTIONS else runs[: _MENTIONS - 1] + runs[-1:]

    def _runs(self, places: list[int]) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        keys = self.answer.terms.keys
        for at in places:
            if runs and at - runs[-1][1] <= 2 and keys[at] not in keys[runs[-1][0] : at]:
                runs[-1] = runs[-1][0], at
            else:
                runs.append((at, at))
        return runs

    def _respaced(self) -> tuple[int, int] | None:
        """ "back-flow" for "backflow", "E.L. James" for "E. L. James"."""
        squashed = _squashed(self.reference)
        if len(squashed) < 3 or self.terms.numbers or squashed not in self.answer.squashed:
            return None
        tokens = self.answer.text.tokens
        for first, token in enumerate(tokens):
            joined, last = unaccented(token), first
            while squashed.startswith(joined) and joined != squashed and last + 1 < len(tokens):
                last += 1
                joined += unaccented(tokens[last])
            if joined == squashed:
                return first, last
        return None

    def _abbreviated(self) -> tuple[int, int] | None:
        """ "UK" for "United Kingdom", or the other way."""
        reference, text = self.reference, self.answer.text
        if len(self.content) > 1:
            short = "".join(reference.tokens[at][0] for at in self.content)
            if short.isalpha() and f" {short} " in text.padded and short not in self.answer.asked:
                at = text.tokens.index(short)
                return (at, at) if text.written(at, at).isupper() else None
        elif reference.clean.isupper() and 2 <= len(short := reference.tokens[0]) <= 5:
            content = self.answer.terms.content
            initials = "".join(
                text.tokens[at][0] if is_capitalised(text, at) else " " for at in content
            )
            if (at := f" {initials} ".find(f" {short} ")) >= 0:
                return content[at], content[at + len(short) - 1]
        return None

    def _given_name(self) -> None:
        """ "Jim" or "J." before the surname of a James."""
        first, last = self.content[0], self.content[-1]
        if first in self.met or last not in self.met or first not in self.wanted:
            return
        if not is_capitalised(self.reference, first):
            return
        text = self.answer.text
        for surname in self.answer.places[self.met[last]][:_MENTIONS]:
            for at in range(max(0, surname - 2), surname):
                given, ours = text.tokens[at], self.reference.tokens[first]
                if given.isalpha() and is_capitalised(text, at) and same_given_name(given, ours):
                    self.met[first] = self.answer.terms.keys[at]
                    self.alike.pop(first, None)
                    return


@once_per_text
def _squashed(text: Text) -> str:
    return unaccented("".join(text.tokens))


def _variants(reference: Text) -> Iterator[Text]:
    """ "Today (newspaper)" accepts "Today", and "Myanmar or Burma" either name."""
    whole = rewritten(reference)
    yield whole
    if len(whole.tokens) > _SHORT:
        return
    bare = _ASIDE.sub("", whole.clean) if "(" in whole.clean else whole.clean
    parts = _EITHER.split(bare) if " or " in whole.padded else [bare]
    for part in parts if len(parts) <= 2 else [bare]:
        if part != whole.clean and (variant := text_of(part)).tokens:
            yield variant


def matches(references: Sequence[Text], answer: Answer) -> list[Match]:
    """One for each distinct form of each reference, the fullest first."""
    found: dict[str, Match] = {}
    for source in references:
        for variant in _variants(source):
            if variant.tokens and variant.padded not in found:
                found[variant.padded] = Match(source, variant, answer)
    answer.accepted = frozenset().union(*(match.terms.present for match in found.values()))
    if not any(match.recall == 1 and not match.echo for match in found.values()):
        for match in found.values():
            match.loosen()
    return sorted(found.values(), key=lambda match: match.rank, reverse=True)
