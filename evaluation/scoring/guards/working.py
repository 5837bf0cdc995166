"""The reference's number as a step in arithmetic that ends on another."""

import re

from ..matching.lexicon import words
from ..matching.match import Match
from ..matching.terms import terms
from .base import SOFT, Conflict, quoted

_WORKING = re.compile(r"\d ?[=×*+÷x] ?[-$(]?\d|\d [-/] \d| (?:plus|minus|times|divided by) ")
_RESULT = re.compile(
    r"(?:=|\b(?:is|result:?|total:?)|\b(?:makes?|gives?|leaves?|leaving|giving|making|equals?|gets?"
    r"|total of|comes? to|so|therefore|thus|hence|now|finally|ends?)\b[^.=\d]{0,40})\s*[$€£]?$",
    re.I,
)
_CHECK = re.compile(r"\b(?:check|verify|because|since|indeed|proof|as|or|which is)\b|\(\s?$", re.I)
_OPERAND = re.compile(r" ?[-+×*/÷x] ?[$(]?\d")
_OUTCOMES = words("answer result total sum value")
_TRIED = 20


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
        lead = text.clean[max(0, start - 60) : start]
        counted = lead.endswith(". There are ") and read.keys[at] not in match.answer.asked
        if counted or _RESULT.search(lead) or (at + 1 == len(text.tokens) and lead.endswith(": ")):
            unit = read.units.get(at)
            converted = unit and read.units.get(last, unit) != unit
            if converted or _names_another(match, last, at):
                return None
            if _CHECK.search(text.clean[text.ends[ours[0]] : start]):
                return None
            return Conflict(f"Its working ends on {quoted(text, at, at)}.", SOFT)
    return None


def _names_another(match: Match, ours: int, later: int) -> bool:
    """ "The perimeter is 16 and the area is 15", asked for the perimeter."""
    answer = match.answer
    if ours < 2 or any(answer.text.tokens[at - 1] not in ("is", "was") for at in (ours, later)):
        return False
    asked_for = ours - 2 in answer.terms.content and ours - 2 not in answer.novel
    return (
        asked_for and later - 2 in answer.novel and answer.text.tokens[later - 2] not in _OUTCOMES
    )


def _is_announced(match: Match, ours: list[int]) -> bool:
    """Whether the number is given as the answer, in so many words or before any working."""
    text, first = match.answer.text, ours[0]
    if any("answer" in text.tokens[max(0, at - 3) : at] for at in ours[-_TRIED:]):
        return True
    if first != match.answer.terms.numbers[0] or match.echo:
        return False
    ending = "".join(text.before(at) for at in range(first + 1, min(first + 4, len(text.tokens))))
    closes = any(mark in ending for mark in ".(\n") or (first == 0 and "," in ending)
    return closes and not any(_OPERAND.match(text.clean, text.ends[at]) for at in ours[:_TRIED])
