"""Pairs the words of one reference with those of the answer."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

from ..text import Text, text_of
from .answer import Answer
from .replies import polarity, reply
from .rewriting import rewritten
from .spelling import same_given_name
from .terms import is_capitalised, terms, unaccented

Run = tuple[int, int]  # a first and a last token
SHORT = 12  # tokens; a longer reference is read whole, and matched without fuzziness
_ASIDE = re.compile(r"(?<=[^\W\d]{2}) \([^()]{2,40}\)")
_EITHER = re.compile(r"(?<=[^\W\d]{3}),? or (?=[^\W\d]{3})", re.I)
_MENTIONS = 20
_OPEN_QUESTION = ("what ", "which ", "who ")  # there "Yes" is a band, and "False" a value


class Match:
    """`wanted` holds the places of the reference's telling words, and `met` those found."""

    __slots__ = (
        "_mentions",
        "alike",
        "answer",
        "contained",
        "content",
        "credit",
        "echo",
        "literal",
        "met",
        "missing",
        "recall",
        "reference",
        "source",
        "terms",
        "wanted",
    )  # fmt: skip

    def __init__(self, source: Text, reference: Text, answer: Answer) -> None:
        self.source, self.reference, self.answer = source, reference, answer
        self.terms = read = terms(reference)
        keys, present = read.keys, answer.terms.present
        self.content = self.wanted = read.content or list(range(len(keys)))
        if (
            len(self.content) == 1
            and len(keys) > 2
            and len(keys[self.content[0]]) == 1
            and not read.numbers
        ):
            self.content = self.wanted = list(range(len(keys)))  # "AT&T" is more than its T
        self.echo = False  # whether the question itself holds the reference
        if not answer.asked.isdisjoint(keys):
            novel = [at for at in self.content if keys[at] not in answer.asked]
            self.echo, self.wanted = not novel, novel or self.content
        self.alike: dict[int, tuple[float, str]] = {}
        self._mentions: list[Run] | None = None
        self.met = {at: keys[at] for at in self.wanted if keys[at] in present}
        self.recall = self.credit = len(self.met) / len(self.wanted)
        self.contained = self.recall == 1 and read.padded in answer.terms.padded
        self.missing = [at for at in self.wanted if at not in self.met] if self.met else self.wanted
        self.literal = False  # whether it can only be met whole
        if len(keys) == 1 and (expected := polarity(reference)) is not None:
            said = reply(answer.text, answer.question)
            if said is None and answer.question.normal.startswith(_OPEN_QUESTION):
                self._settle([run for run in self.mentions if self._as_a_name(*run)])
            else:
                self._settle([(said[1], said[1])] if said and said[0] == expected else [])
        elif len(keys) <= 3 and not any(map(str.isalnum, reference.clean)):
            self._settle(self._as_a_sign())
        elif not read.content:
            self._settle([run for run in self.mentions if self.contained and self._as_a_name(*run)])

    def loosen(self) -> None:
        """Looks for the missing words under other spellings, and with other spacing."""
        if not self.missing or len(self.terms.keys) > SHORT or self._mentions is not None:
            return
        if joined := self._respaced() or self._abbreviated() or self._nought():
            self.credit, self.contained, self.missing, self._mentions = 1.0, True, [], [joined]
            return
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
            self.missing = [at for at in self.wanted if at not in self.met]
            partly = sum(likeness - 0.2 for likeness, _ in self.alike.values())
            self.credit = (len(self.met) + partly) / len(self.wanted)

    @property
    def rank(self) -> tuple[float, bool, bool, int]:
        return self.credit - 0.3 * self.echo, self.contained, self.recall == 1, len(self.met)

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
        self._mentions, self.contained, self.echo = mentions, bool(mentions), False
        self.recall = self.credit = float(self.contained)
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
        for first, token in enumerate(tokens):
            joined, last = unaccented(token), first
            while squashed.startswith(joined) and joined != squashed and last + 1 < len(tokens):
                last += 1
                joined += unaccented(tokens[last])
            if joined == squashed:
                return first, last
        return None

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
        answer = self.answer
        if self.terms.keys != ["0"] or any(at in answer.novel for at in answer.terms.numbers[:20]):
            return None
        counts = " how many " in answer.question.padded
        for at in answer.places("none")[:1] if counts else ():
            if at + 1 == len(answer.text.tokens) or answer.text.before(at + 1) != " ":
                return at, at
        for at in answer.places("no")[:1]:
            if answer.text.before(at + 1) == " " and answer.terms.keys[at + 1] in answer.asked:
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
        if not (is_capitalised(self.reference, first) and self.reference.tokens[first].isalpha()):
            return
        text, ours = self.answer.text, self.reference.tokens[first]
        for surname in self.answer.places(self.met[last])[:_MENTIONS]:
            for at in range(max(0, surname - 2), surname):
                given = text.tokens[at]
                if given.isalpha() and is_capitalised(text, at) and same_given_name(given, ours):
                    self.met[first] = self.answer.terms.keys[at]
                    self.alike.pop(first, None)
                    return


def _variants(reference: Text) -> list[Text]:
    """A reference "Today (newspaper)" accepts "Today", and "Myanmar or Burma" either name."""
    whole = rewritten(reference)
    if len(whole.tokens) > SHORT or ("(" not in whole.clean and " or " not in whole.padded):
        return [whole]
    bare = _ASIDE.sub("", whole.clean)
    parts = parts if len(parts := _EITHER.split(bare)) <= 2 else [bare]
    return [whole, *(text_of(part) for part in parts if part != whole.clean)]


def matches(references: Sequence[Text], answer: Answer) -> list[Match]:
    """One for each distinct form of each reference, the fullest first."""
    forms: dict[str, Match] = {}
    for source in references:
        for variant in _variants(source):
            if variant.padded not in forms and variant.tokens:
                forms[variant.padded] = Match(source, variant, answer)
    found = list(forms.values())
    answer.accepted = frozenset().union(*[match.terms.keys for match in found])
    if not [match for match in found if match.recall == 1 and not match.echo]:
        for match in found:
            match.loosen()
    return sorted(found, key=attrgetter("rank"), reverse=True)
