"""The reference as a step on the way to another answer."""

import re
from bisect import bisect_left

from ..matching.lexicon import FUNCTION_WORDS, words
from ..matching.match import SHORT, Match
from ..matching.terms import is_capitalised
from .base import Conflict, breaks, clause_end, clause_start, is_foreign, pauses, quoted

_CUE = re.compile(
    r"(?:\b(?:final|correct|right|real|the|my) answer(?: is| would be| should be| must be|\W{0,3}:)"
    r"|(?:^|[\n.] ?)\W{0,4}answer\W{0,3}:|####(?= ?[-$\d])|(?<!\w)\{(?=[^{}]{1,60}\}\W{0,6}$)"
    r"|答案[是为:]"
    r"|\b(?:wait|actually|on second thoughts?|correction|i meant?|sorry|scratch that|but no)\b"
    r"[,.:!\s—-]{1,4}(?:no\b[,.\s—-]{0,3})?(?:it(?:'s| is| was| should be)|make that|i meant?)"
    r"|\b(?:no,? wait|wait,? no|i mean|correction:)"
    r"|\bbut (?:in fact |actually )?it(?:'s| is| was) (?:actually|really|in fact))",
    re.I,
)
_CUE_WORDS = words("answer wait actually second correction mean meant sorry scratch but 答")
_FILLER = FUNCTION_WORDS | words("therefore thus clearly definitely indeed simply actually 1 no")
_TURNS = words("but while whereas although though and")
_BRIEF = 30  # tokens
_HEARSAY = re.compile(
    r"\b(?:many|some|most|people|often|commonly|widely|might|may|you'd)\b[\w ]{0,20} "
    r"(?:think|thought|believed?|assumed?|say|guess|expect|mistaken|confused|seem|look)\b",
    re.I,
)
_BUT = re.compile(
    r"\b(?:but|however,?) (?:[\w']+ ){0,6}?(?:is|was|it's|are)(?: actually| really)? ", re.I
)


def other_conclusion(match: Match) -> Conflict | None:
    if len(match.terms.keys) > SHORT or not match.mentions:
        return None
    return _stated(match) or _set_aside(match) or _demoted(match)


def _stated(match: Match) -> Conflict | None:
    """ "The answer is 49", or a change of mind."""
    text = match.answer.text
    if _CUE_WORDS.isdisjoint(text.tokens) and "{" not in text.clean and "####" not in text.clean:
        return None
    end = max((cue.end() for cue in _CUE.finditer(text.clean)), default=None)
    return None if end is None else _settles_on(match, end)


def _set_aside(match: Match) -> Conflict | None:
    """ "Many think it is Canberra, but it is Sydney"."""
    text = match.answer.text
    if " but " not in text.padded and " however " not in text.padded:
        return None
    start = text.starts[match.mentions[-1][0]]
    if len(match.mentions) > 1 or not _HEARSAY.search(text.clean, max(0, start - 80), start + 60):
        return None
    turn = _BUT.search(text.clean, start, start + 160)
    return _settles_on(match, turn.end()) if turn else None


def _settles_on(match: Match, offset: int, reach: int = 25) -> Conflict | None:
    text, answer = match.answer.text, match.answer
    first = bisect_left(text.starts, offset)
    if first >= len(text.tokens) or text.tokens[first] in ("not", "based", "correct"):
        return None
    last = first
    while last + 1 < min(len(text.tokens), first + reach) and not breaks(text, last + 1):
        last += 1
    if match.terms.numbers and len(match.terms.numbers) == 1 and len(match.content) <= 2:
        stated = [at for at in answer.terms.numbers if first <= at <= clause_end(text, first)]
        keys = {answer.terms.keys[at] for at in stated}
        foreign = stated if keys.isdisjoint(answer.accepted) else []
    elif any(first <= end and start <= last for start, end in match.mentions):
        return None
    else:
        foreign = [at for at in range(first, min(last, first + 5) + 1) if _could_answer(match, at)]
    if not foreign or answer.terms.keys[foreign[0]] in answer.accepted:
        return None
    return Conflict(f"It settles on {quoted(text, foreign[0], clause_end(text, foreign[0], 3))}.")


def _could_answer(match: Match, at: int) -> bool:
    text = match.answer.text
    if text.tokens[at] in _FILLER or not (is_foreign(match, at) or match.in_question):
        return False
    named = (
        is_capitalised(match.reference, match.content[0]) and not match.reference.clean.isupper()
    )
    return not named or is_capitalised(text, at) or text.clean.islower()


def _demoted(match: Match) -> Conflict | None:
    """As "The capital is Sydney. Canberra is smaller": another name answers the question."""
    text, answer = match.answer.text, match.answer
    if (
        match.in_question
        or len(match.mentions) > 1
        or len(text.tokens) > _BRIEF
        or len(answer.own_words) < 3
    ):
        return None
    first, last = match.mentions[0]
    subject = (
        not first or pauses(text, first) or text.tokens[first - 1] in _TURNS
    ) and text.tokens[last + 1 : last + 2] in (["is"], ["was"])
    if not subject or any(
        answer.terms.keys[at] in answer.asked
        for at in answer.terms.content
        if last < at <= clause_end(text, last)
    ):
        return None
    for at, token in enumerate(text.tokens[:-1]):
        if token in ("is", "was") and at and at != last + 1:
            lead = [place for place in answer.terms.content if clause_start(text, at) <= place < at]
            if lead and all(answer.terms.keys[place] in answer.asked for place in lead):
                rival = at + 1
                if is_capitalised(text, rival) and clause_end(text, rival) <= rival + 2:
                    return _settles_on(
                        match, text.starts[rival], reach=clause_end(text, rival) - at
                    )
    return None
