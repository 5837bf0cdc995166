"""The reference's number as a step in arithmetic that ends on another."""

import re

from ..matching.lexicon import words
from ..matching.match import Match
from ..matching.terms import terms
from ..text import Text
from .base import SOFT, Conflict, breaks, quoted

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
_REACH = 30  # tokens


def other_result(match: Match) -> Conflict | None:
    text, read = match.answer.text, match.answer.terms
    if len(match.terms.numbers) != 1 or len(match.content) > 2 or len(read.numbers) < 2:
        return None
    ours = match.answer.places(match.terms.keys[match.terms.numbers[0]])
    sum_set = len(terms(match.answer.question).numbers) >= 2 and len(match.terms.keys[0]) != 4
    if not ours or not (sum_set or _WORKING.search(text.clean)) or _is_announced(match, ours):
        return None
    last = ours[-1]
    for at in reversed([at for at in read.numbers if at > last][-_TRIED:]):
        start = text.starts[at]
        if _is_result(match, at):
            unit = read.units.get(at)
            converted = unit and read.units.get(last, unit) != unit
            if converted or _names_another(match, last, at):
                return None
            if _CHECK.search(text.clean[text.ends[ours[0]] : start]):
                return None
            return Conflict(f"Its working ends on {quoted(text, at, at)}.", SOFT)
    return _closes_on_another(match, last) if sum_set else None


def _is_result(match: Match, at: int) -> bool:
    text = match.answer.text
    if _COMPARES.match(text.clean, text.ends[at]):
        return False
    lead = text.clean[max(0, text.starts[at] - 60) : text.starts[at]]
    if _RESULT.search(lead):
        return True
    if at not in match.answer.own_words:
        return False
    # With no cue, it is the new number on which a calculation stops.
    closes = at + 1 == len(text.tokens) and text.tokens[at - 1] not in _LOOKS_BACK
    worked = lead.endswith(": ") or bool(_WORKING.search(text.clean))
    return (closes and worked) or lead.endswith(". There are ")


def _closes_on_another(match: Match, ours: int) -> Conflict | None:
    """The last sentence has one new number, and more of the question's words than ours has."""
    text, answer = match.answer.text, match.answer
    count = len(text.tokens)
    start = _sentence(text, count - 1).start
    new = [at for at in answer.terms.numbers if at >= start and at in answer.own_words]
    if start <= ours or len(new) != 1 or _COMPARES.match(text.clean, text.ends[new[0]]):
        return None
    if _CHECK.search(text.clean[text.starts[start] :]):
        return None
    asked = terms(answer.question)
    topic = {asked.keys[at] for at in asked.content if at not in asked.numbers}

    def echo(places: range) -> int:
        return len(topic.intersection(answer.terms.keys[places.start : places.stop]))

    if echo(range(start, count)) < echo(_sentence(text, ours)) + 2:
        return None
    return Conflict(f"It ends on {quoted(text, new[0], new[0])}.", SOFT)


def _sentence(text: Text, at: int) -> range:
    before = range(at, max(0, at - _REACH), -1)
    after = range(at + 1, min(len(text.tokens), at + _REACH))
    start = next((place for place in before if breaks(text, place)), before.stop)
    return range(start, next((place for place in after if breaks(text, place)), after.stop))


def _names_another(match: Match, ours: int, later: int) -> bool:
    """ "The perimeter is 16 and the area is 15", asked for the perimeter."""
    answer = match.answer
    if ours < 2 or any(answer.text.tokens[at - 1] not in ("is", "was") for at in (ours, later)):
        return False
    asked_for = ours - 2 in answer.terms.content and ours - 2 not in answer.own_words
    return (
        asked_for
        and later - 2 in answer.own_words
        and answer.text.tokens[later - 2] not in _OUTCOMES
    )


def _is_announced(match: Match, ours: list[int]) -> bool:
    """Whether the number is given as the answer, in so many words or before any working."""
    text, first = match.answer.text, ours[0]
    if any("answer" in text.tokens[max(0, at - 3) : at] for at in ours[-_TRIED:]):
        return True
    if first != match.answer.terms.numbers[0] or match.in_question:
        return False
    ending = "".join(text.before(at) for at in range(first + 1, min(first + 4, len(text.tokens))))
    closes = any(mark in ending for mark in ".(\n") or (first == 0 and "," in ending)
    return closes and not any(_OPERAND.match(text.clean, text.ends[at]) for at in ours[:_TRIED])
