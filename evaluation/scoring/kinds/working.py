"""The reference's number as a step in arithmetic that ends on another."""

import re

from ..matching.answer import Answer
from ..matching.clauses import sentence_at
from ..matching.dates import is_year
from ..matching.lexicon import words
from ..matching.terms import terms

_WORKING = re.compile(r"\d ?[=×*+÷x] ?[-$(]?\d|\d [-/] \d| (?:plus|minus|times|divided by) ")
_RESULT = re.compile(
    r"(?:=|\b(?:is|result:?|total:?)|\b(?:makes?|gives?|leaves?|leaving|giving|making|equals?|gets?"
    r"|total of|comes? to|so|therefore|thus|hence|now|finally|ends?)\b[^.=\d]{0,40})\s*[$€£]?$",
    re.I,
)
_CHECK = re.compile(
    r"\b(?:check|verify|because|since|indeed|proof|as|or|which is)\b|\([^()]{0,40}$", re.I
)
_OPERAND = re.compile(r" ?[-+×*/÷x] ?[$(]?\d")
_OUTCOMES = words("answer result total sum value")
_COMPARES = re.compile(r" (?:more|fewer|less)(?: \w+)? than ")
_LOOKS_BACK = words("of from than not by with was were had and step")
_TRIED = 20


def other_result(answer: Answer, ours: list[int]) -> int | None:
    """Where the working ends, if that is after each of these places."""
    text, read = answer.text, answer.terms
    asked = terms(answer.question)
    is_a_sum = sum(not is_year(asked.keys[at]) for at in asked.numbers) >= 2
    if not (is_a_sum or _WORKING.search(text.clean)) or _is_announced(answer, ours):
        return None
    later = [at for at in read.numbers if at > ours[-1]][-_TRIED:]
    for at in reversed(later):
        if _is_result(answer, at):
            return None if _is_an_aside(answer, ours, at) else at
    return _closing_number(answer, ours[-1]) if is_a_sum else None


def _is_result(answer: Answer, at: int) -> bool:
    text = answer.text
    if _COMPARES.match(text.clean, text.ends[at]):
        return False
    lead = text.clean[max(0, text.starts[at] - 60) : text.starts[at]]
    if _RESULT.search(lead):
        return True
    # With no cue, it is the new number on which a calculation stops.
    closes = at + 1 == len(text.tokens) and text.tokens[at - 1] not in _LOOKS_BACK
    worked = closes and (lead.endswith(": ") or bool(_WORKING.search(text.clean)))
    return (worked or lead.endswith(". There are ")) and at in answer.own_words


def _is_an_aside(answer: Answer, ours: list[int], later: int) -> bool:
    """A check, the same in another unit, or "the perimeter is 16 and the area is 15"."""
    text, units, last = answer.text, answer.terms.units, ours[-1]
    if units.get(last, units.get(later)) != units.get(later, units.get(last)):
        return True
    if _CHECK.search(text.clean, text.ends[ours[0]], text.starts[later]):
        return True
    named = last >= 2 and all(text.tokens[at - 1] in ("is", "was") for at in (last, later))
    asked_for = last - 2 in answer.terms.content and last - 2 not in answer.own_words
    other = later - 2 in answer.own_words and text.tokens[later - 2] not in _OUTCOMES
    return named and asked_for and other


def _closing_number(answer: Answer, ours: int) -> int | None:
    """The last sentence has one new number, and more of the question's words than ours has."""
    text, keys, asked = answer.text, answer.terms.keys, terms(answer.question)
    last, home = sentence_at(text, len(keys) - 1), sentence_at(text, ours)
    new = [at for at in answer.terms.numbers if at in last and keys[at] not in answer.asked]
    if ours in last or len(new) != 1 or _COMPARES.match(text.clean, text.ends[new[0]]):
        return None
    topic = {asked.keys[at] for at in set(asked.content) - set(asked.numbers)}
    lead = len(topic & set(keys[last.start :])) - len(topic & set(keys[home.start : home.stop]))
    return new[0] if lead >= 2 and not _CHECK.search(text.clean, text.starts[last.start]) else None


def _is_announced(answer: Answer, ours: list[int]) -> bool:
    """Whether the number is given as the answer, in so many words or before any working."""
    text, first = answer.text, ours[0]
    if any("answer" in text.tokens[max(0, at - 3) : at] for at in ours[-_TRIED:]):
        return True
    own = [at for at in answer.terms.numbers if answer.terms.keys[at] not in answer.asked]
    if own[:1] != [first] or _WORKING.search(text.clean, 0, text.ends[first] + 4):
        return False
    ending = "".join(map(text.before, range(first + 1, min(first + 4, len(text.tokens)))))
    closes = re.search("[.(\n]" if first else "[.(\n,]", ending)
    return bool(closes) and not any(_OPERAND.match(text.clean, text.ends[at]) for at in ours)
