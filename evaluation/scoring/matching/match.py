"""Pairs the words of one reference with those of the answer."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

from ..text import Text, text_of
from .answer import Answer
from .lexicon import FUNCTION_WORDS, NEGATIONS, NO, YES, words
from .rewriting import rewritten
from .spelling import same_given_name
from .terms import Terms, is_capitalised, terms, unaccented

Run = tuple[int, int]  # a first and a last token
SHORT = 12  # tokens; a longer reference is read whole, and matched without fuzziness
_ASIDE = re.compile(r"(?<=[^\W\d]{2}) \([^()]{2,40}\)")
_EITHER = re.compile(r"(?<=[^\W\d]{3}),? or (?=[^\W\d]{3})", re.I)
_MENTIONS = 20
_ALSO_NAMES = YES | NO  # "Yes" is a band
_WORDS_APART = FUNCTION_WORDS | NEGATIONS | words("now here every all")


class Match:
    """`wanted` holds the places of the reference's telling words, and `met` those found.

    `recall` is the share found as they are spelt, and `share_met` counts other spellings too.
    """

    def __init__(self, source: Text, reference: Text, answer: Answer) -> None:
        self.source, self.reference, self.answer = source, reference, answer
        self.terms = read = terms(reference)
        keys, present = read.keys, answer.terms.present
        self.content = self.wanted = _content(read)
        self.in_question = False  # whether the question itself holds the reference
        if not answer.asked.isdisjoint(keys):
            unasked = [at for at in self.content if keys[at] not in answer.asked]
            self.in_question, self.wanted = not unasked, unasked or self.content
        self.alike: dict[int, tuple[float, str]] = {}
        self._mentions: list[Run] | None = None
        self.met = {at: keys[at] for at in self.wanted if keys[at] in present}
        self.recall = self.share_met = len(self.met) / len(self.wanted)
        self.contained = self.recall == 1 and read.padded in answer.terms.padded
        self.missing = self._unmet()
        self.literal = False  # whether it can only be met whole
        self._take_literally()

    def _unmet(self) -> list[int]:
        return [at for at in self.wanted if at not in self.met] if self.met else self.wanted

    def _take_literally(self) -> None:
        """A sign, or a name made of small words, is met only where it is meant as one."""
        reference = self.reference
        if len(reference.tokens) <= 3 and not any(map(str.isalnum, reference.clean)):
            self._settle(self._as_a_sign())
        elif not self.terms.content or reference.normal in _ALSO_NAMES:
            self._settle([run for run in self.mentions if self.contained and self._as_a_name(*run)])

    def loosen(self) -> None:
        """Looks for the missing words under other spellings, and with other spacing."""
        if not self.missing or len(self.terms.keys) > SHORT or self._mentions is not None:
            return
        if run := self._respaced() or self._abbreviated() or self._nought():
            self.share_met, self.contained, self.missing, self._mentions = 1.0, True, [], [run]
        else:
            self._respell()

    def _respell(self) -> None:
        for at in self.missing:
            if (token := self.reference.tokens[at]).isalpha():
                likeness, key = self.answer.nearest(unaccented(token))
                if likeness < 1 and (run := self._spelt_out(at)):
                    likeness, key = 1.0, self.answer.terms.keys[run[1]]
                if likeness == 1:
                    self.met[at] = key
                elif likeness:
                    self.alike[at] = likeness, key
        if self.met or self.alike:
            self._given_name()
            self.missing = self._unmet()
            partly = sum(likeness - 0.2 for likeness, _ in self.alike.values())
            self.share_met = (len(self.met) + partly) / len(self.wanted)

    @property
    def rank(self) -> tuple[float, bool, bool, int]:
        return (
            self.share_met - 0.3 * self.in_question,
            self.contained,
            self.recall == 1,
            len(self.met),
        )

    @property
    def mentions(self) -> list[Run]:
        """Each place where the answer names the reference, or a part of it."""
        if self._mentions is None:
            places, keys, wanted = self.answer.places, self.answer.terms.keys, self.terms.keys
            if self.contained:
                starts = (at for at in places(wanted[0]) if keys[at : at + len(wanted)] == wanted)
                runs = [(at, at + len(wanted) - 1) for at in starts]
            else:
                runs = self._runs(
                    sorted(at for key in set(self.met.values()) for at in places(key))
                )
            self._mentions = runs if len(runs) <= _MENTIONS else runs[: _MENTIONS - 1] + runs[-1:]
        return self._mentions

    def _settle(self, mentions: list[Run]) -> None:
        self.literal = True
        self._mentions, self.contained, self.in_question = mentions, bool(mentions), False
        self.recall = self.share_met = float(self.contained)
        self.met = {at: self.terms.keys[at] for at in self.wanted} if mentions else {}
        self.missing = [] if mentions else self.wanted

    def _as_a_name(self, first: int, last: int) -> bool:
        """For "It" or "The Who": whether the words are meant, and not merely used."""
        text = self.answer.text
        if first and is_capitalised(text, first) and not text.before(first).strip().endswith("."):
            return text.tokens[first] != "i" or last + 1 == len(text.tokens)
        return last + 1 == len(text.tokens) or text.before(last + 1) != " " or last > first

    def _as_a_sign(self) -> list[Run]:
        """For "*" or "++": the tokens nearest to where the sign stands by itself."""
        sign, text = self.reference.clean, self.answer.text
        if not sign.isascii():
            return self.mentions if self.contained else []
        alone = rf"(?<![^\s`\"'(:]){re.escape(sign)}(?=[.,]?(?:$|[\s`\"')]))"
        found = islice(re.finditer(alone, text.clean), _MENTIONS)
        places = (min(bisect_left(text.starts, at.start()), len(text.tokens) - 1) for at in found)
        return [(at, at) for at in places]

    def _runs(self, places: list[int]) -> list[Run]:
        runs: list[Run] = []
        keys = self.answer.terms.keys
        for at in places:
            if runs and at - runs[-1][1] <= 2 and keys[at] not in keys[runs[-1][0] : at][:SHORT]:
                runs[-1] = runs[-1][0], at
            else:
                runs.append((at, at))
        return runs

    def _respaced(self) -> Run | None:
        """Finds "back-flow" for "backflow", and "E.L. James" for "E. L. James"."""
        squashed = unaccented("".join(self.reference.tokens))
        if len(squashed) < 3 or squashed not in self.answer.squashed:
            return None
        tokens = self.answer.text.tokens
        if self.terms.numbers:  # "Apollo11", but a number is never pieced together
            named = squashed[0].isalpha() and len(self.terms.numbers) == 1 and squashed in tokens
            return (tokens.index(squashed),) * 2 if named else None
        run = _pieces_of(squashed, tokens)
        if run is None or _stands_apart(self.reference, 0, len(self.reference.tokens) - 1):
            return None
        return None if _stands_apart(self.answer.text, *run) else run

    def _abbreviated(self) -> Run | None:
        """Finds "UK" for "United Kingdom", or the other way."""
        reference, text = self.reference, self.answer.text
        if len(self.content) > 1:
            short = "".join([reference.tokens[at][0] for at in self.content])
            if f" {short} " in text.padded and short.isalpha() and short not in self.answer.asked:
                at = text.tokens.index(short)
                return (at, at) if text.written(at, at).isupper() else None
            return None
        return self._spelt_out(0) if reference.clean.isupper() else None

    def _nought(self) -> Run | None:
        """Finds "none" or "no moons" for 0."""
        answer, text = self.answer, self.answer.text
        if self.terms.keys != ["0"] or not set(answer.terms.numbers).isdisjoint(answer.own_words):
            return None
        for at in answer.places("none")[:1]:
            if " how many " in answer.question.padded and text.before(at + 1) != " ":
                return at, at
        for at in answer.places("no")[:1]:
            if text.before(at + 1) == " " and answer.terms.keys[at + 1] in answer.asked:
                return at, at
        return None

    def _spelt_out(self, place: int) -> Run | None:
        """The names whose initials are this word of the reference."""
        short, answer = self.reference.tokens[place], self.answer
        if not (2 <= len(short) <= 5 and self.reference.written(place, place).isupper()):
            return None
        if (at := answer.initials.find(f" {short} ")) >= 0:
            return answer.terms.content[at], answer.terms.content[at + len(short) - 1]
        if short in ("us", "usa") and " united states " in answer.text.padded:
            at = answer.text.tokens.index("states")
            if answer.text.tokens[at + 1 : at + 2] != ["of"] or "america" in answer.terms.present:
                return max(0, at - 1), at
        return None

    def _given_name(self) -> None:
        """Finds "Jim" or "J." before the surname of a James."""
        first, last = self.content[0], self.content[-1]
        if first in self.met or last not in self.met or first not in self.wanted:
            return
        text, ours = self.answer.text, self.reference.tokens[first]
        surnames = self.answer.places(self.met[last])[:_MENTIONS]
        for at in (at for surname in surnames for at in range(max(0, surname - 2), surname)):
            named = is_capitalised(self.reference, first) and is_capitalised(text, at)
            if named and same_given_name(text.tokens[at], ours):
                self.met[first] = self.answer.terms.keys[at]
                self.alike.pop(first, None)
                return


def _content(read: Terms) -> list[int]:
    """The places of the words that count. "AT&T" is more than its T."""
    lone_letter = len(read.content) == 1 and len(read.keys[read.content[0]]) == 1
    if not read.content or (lone_letter and len(read.keys) > 2 and not read.numbers):
        return list(range(len(read.keys)))
    return read.content


def _pieces_of(word: str, tokens: list[str]) -> Run | None:
    for first, token in enumerate(tokens):
        joined, last = unaccented(token), first
        while word.startswith(joined) and joined != word and last + 1 < len(tokens):
            last += 1
            joined += unaccented(tokens[last])
        if joined == word:
            return first, last
    return None


def _stands_apart(text: Text, first: int, last: int) -> bool:
    """ "now here" is not "nowhere": a small word before a space is a word of its own."""
    small = text.tokens[first] in _WORDS_APART and len(text.tokens[first]) > 1
    return small and last > first and text.before(first + 1) == " "


def _variants(reference: Text) -> list[Text]:
    """A reference "Today (newspaper)" accepts "Today", and "Myanmar or Burma" either name."""
    whole = rewritten(reference)
    if len(whole.tokens) > SHORT or ("(" not in whole.clean and " or " not in whole.padded):
        return [whole if whole.tokens else reference]
    bare = _ASIDE.sub("", whole.clean)
    parts = parts if len(parts := _EITHER.split(bare)) <= 2 else [bare]
    return [whole, *(text for text in map(text_of, parts) if text.tokens)]


def matches(references: Sequence[Text], answer: Answer) -> list[Match]:
    """One for each distinct form of each reference, the fullest first."""
    forms: dict[str, Match] = {}
    for source in references:
        for variant in _variants(source):
            if variant.padded not in forms:
                forms[variant.padded] = Match(source, variant, answer)
    found = list(forms.values())
    answer.accepted = frozenset().union(*[match.terms.keys for match in found])
    if all(match.recall < 1 or match.in_question for match in found):
        for match in found:
            match.loosen()
    return sorted(found, key=attrgetter("rank"), reverse=True)
