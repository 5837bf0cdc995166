"""How firmly an answer takes each option that it names."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from . import vocabulary as v
from .mentions import CLAUSE_END, Mention
from .tokens import Tokens, is_number

SENTENCE_END = frozenset({"", "\n", ".", "!", "?", ";"})
_BULLETS = frozenset("-•>|+")
_REACH = 30  # tokens of context on either side, which keeps the whole reading linear
_PLAIN_CHOOSE = v.CHOOSE - {"go", "going", "say", "take"}
_ANYTHING = v.words("anything any all everything")
_MOVES_ON = v.words("so therefore correct final and ,")
_ENDS_NEGATION = frozenset({",", ":", "-", ".", "\n", "is"})
_ENDING = re.compile(r"(?<=\w{3})(?:e[ds]?|ing|s)$")
_MIGHT = v.words("could might may maybe perhaps")
_SPEAKER = v.words("i i'd i'll i'm we we'll let's my je ich")


class Force(IntEnum):
    REJECTED = 0  # "not B"
    PASSING = 1  # "many would say B"
    NAMED = 2  # "B is a gas giant"
    CONCLUDED = 3  # "so B"
    ENDORSED = 4  # "B is correct"
    ALONE = 5  # "B", as the first or the last sentence
    STATED = 6  # "the answer is B"
    FINAL = 7  # "final answer: B"


@dataclass(frozen=True, slots=True)
class Claim:
    mention: Mention
    force: Force
    repeats: int  # how many of the question's words its clause repeats
    given: bool  # the question itself holds these words, so the answer may only be repeating it


class Grader:
    def __init__(self, tokens: Tokens, question: Tokens, asked: frozenset[str]) -> None:
        self.tokens = tokens
        self.words = tokens.words
        self.asked = frozenset(map(_root, asked))
        self.question = question.phrase(0, question.count)

    def claims(self, mentions: list[Mention]) -> list[Claim]:
        listed = self._listed(mentions)
        marked = self._singled_out([m for m in mentions if m.label and m.letters != "X"])
        return [
            Claim(
                mention,
                Force.ENDORSED
                if mention is marked
                else self._force(mention, mention.start in listed),
                self._repeats(mention),
                self._is_given(mention),
            )
            for mention in mentions
        ]

    def _singled_out(self, items: list[Mention]) -> Mention | None:
        """In the options copied out with no comment, the only one that is ticked or in bold."""
        if len(items) < 3 or not all(item.text and self._ends_line(item) for item in items):
            return None
        marked = [
            item
            for item in items
            if "**" in self.tokens.gap(item.start)
            or self.tokens.phrase(item.start - 3, item.start) == " [ x ] "
        ]
        return marked[0] if len(marked) == 1 else None

    def _is_given(self, mention: Mention) -> bool:
        return (
            not mention.label and self.tokens.phrase(mention.start, mention.stop) in self.question
        )

    def _force(self, mention: Mention, listed: bool) -> Force:
        cue = self._cue(mention)
        if cue is Force.REJECTED:
            return cue
        sentence = self._sentence_before(mention.start)
        after = self.tokens.phrase(mention.stop, mention.stop + 12)
        if v.DISBELIEF.search(sentence) or self._is_rejected(mention, after, cue):
            return Force.REJECTED
        if listed:
            return max(self._verdict(after), self._item_verdict(mention))
        force = max(cue, self._verdict(after), self._position(mention))
        if self._is_aside(mention, sentence, after, force):
            return Force.PASSING
        if mention.loose and force is Force.NAMED and not self._is_result(mention):
            return Force.PASSING
        if force > Force.CONCLUDED and " would " in sentence:
            supposed = v.CONDITION.search(sentence) or v.OTHERWISE.match(after)
            return Force.CONCLUDED if supposed else force
        return force

    def _cue(self, mention: Mention) -> Force:
        """What the words before a mention make of it."""
        if (unspaced := self._unspaced_cue(mention)) is not None:
            return unspaced
        if self.words[mention.start - 1] == "but" and self.words[mention.start - 2] in _ANYTHING:
            return Force.REJECTED
        passed: list[str] = []
        for index in range(mention.start - 1, max(mention.start - 14, -1), -1):
            word = self.words[index]
            if (force := self._cue_at(mention, index, passed)) is not None:
                return force
            if word in ("\n", ".") and not self._leads_on(index):
                break
            passed.append(word)
            if word not in v.FILLER and word != "\n":
                break
        return self._weak_cue(mention, passed)

    def _cue_at(self, mention: Mention, index: int, passed: list[str]) -> Force | None:
        word = self.words[index]
        if word == "\\boxed":
            return Force.STATED
        if word == "<answer>" or (word in v.FINAL and passed == [":"]):
            return Force.FINAL
        if self._negates(index) and _ENDS_NEGATION.isdisjoint(passed):
            return Force.REJECTED
        if word in v.ANSWER or self._is_choice_noun(index, passed):
            return self._answer_cue(mention, index, passed)
        return self._choice_cue(index, passed) if word in v.CHOOSE else None

    def _negates(self, index: int) -> bool:
        word, before = self.words[index], self.words[index - 1]
        if word == "out":
            return before.startswith(("rul", "cross", "strik"))
        if word == "than":
            return before not in ("worse", "other") or self.words[index - 2] == "anything"
        return word in v.NEGATION

    def _unspaced_cue(self, mention: Mention) -> Force | None:
        start = self.tokens.starts[mention.start]
        before = self.tokens.text[max(start - 24, 0) : start]
        if before.isascii():
            return None
        if v.UNSPACED_NEGATION.search(before):
            return Force.REJECTED
        if v.UNSPACED_CUE.search(before):
            return Force.STATED
        return Force.CONCLUDED if v.UNSPACED_CONCLUSION.search(before) else None

    def _is_choice_noun(self, index: int, passed: list[str]) -> bool:
        word, before = self.words[index], self.words[index - 1]
        if word not in v.LABEL_NOUN or word in ("options", "choices"):
            return False
        return before in v.RIGHT or passed == [":"] or not v.RIGHT.isdisjoint(passed)

    def _leads_on(self, index: int) -> bool:
        """Whether a cue reaches over this line break or full stop."""
        before = self.words[index - 1]
        if self.words[index] == ".":
            return before in (".", "ans", "is")
        return before in v.COPULA or before in v.ANSWER or before in ("<answer>", "\\boxed")

    def _answer_cue(self, mention: Mention, index: int, passed: list[str]) -> Force:
        around = {self.words[index - 1], self.words[index - 2], *passed}
        if self.words[index - 1] in v.WRONG or self.words[index - 1] == "other":
            return Force.REJECTED
        if self.words[index - 1] in v.NEGATION:  # "I can't answer A or B"
            return Force.NAMED
        after = self.words[mention.stop]
        if "also" in passed:
            return Force.ENDORSED
        if not passed and after in ("is", "was", "says") and v.RIGHT.isdisjoint(around):
            return Force.NAMED  # "Answer A is about..."
        if "," in passed and v.COPULA.isdisjoint(passed):
            return Force.NAMED  # "To answer this, Mars..."
        if self.words[index] in v.LOOSE_ANSWER and not (mention.label and after in CLAUSE_END):
            return Force.NAMED
        beside = (self.words[index - 1], self.words[index + 1])
        return Force.STATED if v.FINAL.isdisjoint(beside) else Force.FINAL

    def _choice_cue(self, index: int, passed: list[str]) -> Force | None:
        before = self.words[max(index - 4, 0) : index]
        if not v.NEGATION.isdisjoint(before[-2:]):
            return Force.REJECTED
        if self.words[index] == "take":  # "we take A as the origin" chooses nothing
            return Force.CONCLUDED if before[-1:] in (["i'll"], ["i'd"]) else None
        if not _SPEAKER.isdisjoint(before) or "with" in passed:
            return Force.STATED
        return Force.CONCLUDED if self.words[index] in _PLAIN_CHOOSE else None

    def _weak_cue(self, mention: Mention, passed: list[str]) -> Force:
        if not v.COPULA.isdisjoint(passed):
            sentence = self._sentence_before(mention.start)
            if " answer to " in sentence or " answer for " in sentence:
                return Force.STATED
            if " correct " in sentence or " closest " in sentence or " that best " in sentence:
                return Force.ENDORSED if mention.label else Force.CONCLUDED
        return Force.CONCLUDED if self._concludes(mention, passed) else Force.NAMED

    def _concludes(self, mention: Mention, passed: list[str]) -> bool:
        last = "".join(passed[:1])
        if last == "in" or not _MIGHT.isdisjoint(passed):  # "burns it in respiration"
            return False
        if not v.CONCLUSION.isdisjoint(passed) and (
            self.words[mention.stop] in CLAUSE_END or mention.marked
        ):
            return True
        return (last == "only" and mention.label) or (
            last == "=" and mention.text and self._is_last(mention)
        )

    def _verdict(self, after: str) -> Force:
        found = v.ENDORSED.match(after)
        if found is None and v.PREFERRED.match(after):
            return Force.CONCLUDED
        if found is None or (after[1] == "." and " this is " not in found[0]):
            return Force.NAMED
        if v.QUALIFIED.match(after, found.end()):
            return Force.NAMED
        if after[found.end() : found.end() + 1] == ":" and after[1] in "-:(":
            return Force.NAMED  # a cue for what follows
        return Force.STATED if found["answer"] and " also " not in found[0] else Force.ENDORSED

    def _is_rejected(self, mention: Mention, after: str, cue: Force) -> bool:
        found = v.REJECTED.match(after)
        if found and found["plainly"]:
            return True
        if found is None and (cue >= Force.STATED or not v.DENIED.match(after)):
            return False
        if found and after[1] == "." and not after.startswith((" . that", " . this")):
            return False
        # Asked which is false, "B is false" is how one picks B.
        if v.ASKS_FOR_THE_FALSE.search(self.question):
            return after[1] == "?"
        return not (cue >= Force.STATED and after[1] in "-:(." and " false " in after)

    def _is_aside(self, mention: Mention, sentence: str, after: str, force: Force) -> bool:
        if self.words[mention.stop] == "?" and mention.stop < self.tokens.count - 1:
            return self.words[mention.stop + 1] != "yes"
        if v.ASIDE_AFTER.match(after) or v.CONCESSION.search(sentence):
            return force < Force.STATED or " but " in after
        aside = v.ASIDE.search(sentence)
        if aside and force >= Force.CONCLUDED:  # "B is tempting, so the answer is C"
            rest = sentence[aside.end() - 1 :]
            return not any(f" {word} " in rest for word in _MOVES_ON)
        return aside is not None

    def _is_result(self, mention: Mention) -> bool:
        before = self.words[mention.start - 1]
        if before in v.TURN:
            return self._is_last(mention)
        led = before in v.FILLER and before not in v.STOP - v.COPULA
        return led and self._is_last(mention) and (mention.text or self.tokens.count < 8)

    def _is_last(self, mention: Mention) -> bool:
        rest = self.words[mention.stop : mention.stop + 3]
        return not rest[-1] and not any(word.isalnum() for word in rest)

    def _position(self, mention: Mention) -> Force:
        """An option that opens or closes the answer, with no sentence round it."""
        after = self.words[mention.stop]
        if mention.start == 1 and self.words[0] in ("the", "a", "an") and not mention.label:
            return Force.ALONE if after in SENTENCE_END else Force.NAMED
        if not self._opens(mention):
            return Force.NAMED
        if self._is_last(mention):
            return Force.ALONE
        if mention.start > 3 or "".join(self.words[: mention.start][:-2]).isalnum():
            whole_line = (self.words[mention.start - 1], after, mention.label) == ("\n", "\n", True)
            return Force.CONCLUDED if whole_line else Force.NAMED
        return self._opening(mention, after)

    def _opening(self, mention: Mention, after: str) -> Force:
        second = {"1": " 2 . ", "i": " ii . "}.get(self.words[mention.start])
        if after == "." and second and second in self.tokens.phrase(mention.stop, 200):
            return Force.PASSING  # the first of numbered steps
        if after == "-" and is_number(self.words[mention.stop + 1]) and not mention.label:
            return Force.PASSING  # a subtraction
        if after in CLAUSE_END or after == "as":
            return Force.ALONE
        return self._heading(mention) if mention.marked else Force.NAMED

    def _heading(self, mention: Mention) -> Force:
        if mention.text:
            return Force.CONCLUDED
        if self.tokens.raw(mention.stop).istitle():
            part = self.tokens.raw(mention.stop - 2).islower()  # "(a) First find the mass"
            return Force.PASSING if part and self.tokens.count > 2 * _REACH else Force.CONCLUDED
        return Force.NAMED

    def _opens(self, mention: Mention) -> bool:
        index = mention.start - 1
        while index >= max(mention.start - 3, 0) and self.words[index] in _BULLETS:
            index -= 1
        word = self.words[index]
        return word in SENTENCE_END or (index == 0 and not word.isalnum())

    def _listed(self, mentions: list[Mention]) -> set[int]:
        """The starts of mentions that head the items of a walk through the options."""
        heads = [m for m in mentions if len(m.letters) == 1 and self._heads_an_item(m)]
        listed: set[int] = set()
        for first, second in pairwise(heads):
            in_turn = ord(second.letters) == ord(first.letters) + 1 and first.label == second.label
            if in_turn and (first.start in listed or self._start_a_list(first, second)):
                listed |= {first.start, second.start}
        return listed

    def _start_a_list(self, first: Mention, second: Mention) -> bool:
        bare_pair = second.start - first.stop <= 2 and self._ends_line(second)
        alike = self._ends_line(first) == self._ends_line(second)
        alike &= self.words[first.stop] == self.words[second.stop] or bare_pair
        return alike and (first.letters == "A" or first.start > 3 or bare_pair)

    def _heads_an_item(self, mention: Mention) -> bool:
        if not mention.label:
            return self._opens(mention) and self.words[mention.stop] in (":", "-", "\n")
        return self._opens(mention) and (mention.marked or self.words[mention.stop] in CLAUSE_END)

    def _ends_line(self, mention: Mention) -> bool:
        stop = mention.stop + (self.words[mention.stop] == ".")
        return self.words[stop] in ("", "\n")

    def _item_verdict(self, mention: Mention) -> Force:
        """A ruling at the end of a list item: "B. It has a reed. Correct." """
        for index in range(mention.stop, min(mention.stop + 2 * _REACH, self.tokens.count)):
            if self.words[index] == "\n":
                break
            if self.words[index] in ".-(:✓✔✅":
                rest = self.tokens.phrase(index, index + 8).replace(" . ", " - ", 1)
                if self._verdict(rest) > Force.NAMED:
                    return Force.ENDORSED
        return Force.PASSING

    def _sentence_before(self, start: int) -> str:
        index = start
        while index > max(start - _REACH, 0):
            if self.words[index - 1] in SENTENCE_END or self.words[index - 1] in v.TURN:
                break
            index -= 1
        return self.tokens.phrase(index, start)

    def _repeats(self, mention: Mention) -> int:
        found = set()
        back = range(mention.start - 1, max(mention.start - _REACH, -1), -1)
        for indices in (back, range(mention.stop, mention.stop + _REACH)):
            for index in indices:
                word = self.words[index]
                if word in SENTENCE_END or word in v.TURN or word in (",", "and", "while"):
                    break
                found.add(_root(word))
        return len(found & self.asked)


def _root(word: str) -> str:
    return _ENDING.sub("", word)
