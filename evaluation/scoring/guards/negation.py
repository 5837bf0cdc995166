"""The reference named only to be denied."""

import re

from ..matching.lexicon import NEGATIONS, words
from ..matching.match import SHORT, Match
from ..matching.replies import polarity
from ..matching.terms import key_of
from .base import Conflict, clause_end, clause_start, is_foreign, quoted

_DENIALS = NEGATIONS | {"unlike", "except", "unlikely", "hardly"}
_DENYING_PAIRS = frozenset(
    {
        ("rather", "than"),
        ("instead", "of"),
        ("other", "than"),
        ("opposed", "to"),
        *((word, "but") for word in ("anything", "anyone", "anybody", "anywhere", "everything")),
    }
)
# What may stand between a denial and the thing denied, beside the question's own words.
_BETWEEN = words(
    "be been is was are were it its in at on by of from to for called named actually really "
    "exactly quite even think believe say that answer correct right located made written equal "
    "equals longer considered thought believed said mean true case city have has 是 在 有 $ € £"
)
_DENIED_AFTER = re.compile(
    r"(?:(?:is|was|are|were|would|does|did|can|could)(?: \w+ly)?(?: not| never|nt)|cannot|cant"
    r"|(?:has|have|had) no)"
    r"(?: be)?(?P<what>(?: \S+)*)"
    r"|(?:is|was|are|would be)(?: \w+ly)? (?:wrong|incorrect|false|mistake|myth|ruled out"
    r"|too (?:many|much|few|little|high|low)"
    r"|(?:common )?(?:misconception|mistake|wrong))\b.*"
    r"|不 是(?P<predicate>(?: \S+)*)|(?:で は|じ ゃ) (?:な い|あ り ま せ ん).*|(?:아니|아닙)\w+.*"
)
_SIGNS = _DENIALS | words(
    "than instead opposed anything anyone anybody anywhere everything wrong incorrect false "
    "mistake myth misconception ruled too な せ 아니라 아니고 아니다 아닙니다 아니에요"
)
_VERDICTS = frozenset(map(key_of, words("it answer correct right 1 true case option 答 案")))


def negated(match: Match) -> Conflict | None:
    text = match.answer.text
    if len(match.terms.keys) > SHORT or not match.mentions:
        return None
    if not NEGATIONS.isdisjoint(match.reference.tokens) or _SIGNS.isdisjoint(text.tokens):
        return None
    denials = [_denial(match, first, last) for first, last in match.mentions]
    spans = [span for span in denials if span]
    # Once denied at the end, an earlier mention ("Some say X, but it is not X") does not save it.
    if spans and (len(spans) == len(denials) or (denials[-1] and _is_verdict(match, spans[-1]))):
        return Conflict(f"It denies the reference: {quoted(text, *spans[-1])}.")
    return None


def opposite_reply(match: Match) -> Conflict | None:
    wanted = polarity(match.reference)
    if wanted is not None and polarity(match.answer.text) == (not wanted):
        return Conflict(
            f"It says {quoted(match.answer.text, 0, 0)} where the reference says "
            f"{quoted(match.reference, 0, 0)}."
        )
    return None


def _is_verdict(match: Match, span: tuple[int, int]) -> bool:
    lead = match.answer.text.tokens[max(0, span[0] - 2) : span[1] + 1]
    return not {"it", "its", "answer", "wrong", "incorrect"}.isdisjoint(lead)


def _denial(match: Match, first: int, last: int) -> tuple[int, int] | None:
    start = _denied_before(match, first)
    if start is not None and not match.answer.text.before(last + 1).startswith("?"):
        return start, last
    end = _denied_after(match, last)
    return None if end is None else (first, end)


def _denied_before(match: Match, first: int) -> int | None:
    text, asked = match.answer.text, match.answer.question.tokens
    tokens = text.tokens
    for at in range(first - 1, clause_start(text, first) - 1, -1):
        if (tokens[at - 1] if at else "", tokens[at]) in _DENYING_PAIRS:
            twice = tokens[at] == "but" and not NEGATIONS.isdisjoint(tokens[max(0, at - 4) : at])
            return None if twice or tokens[max(0, at - 2)] in ("none", "no") else at - 1
        if tokens[at] in _DENIALS:
            # "Which is not a planet?" is answered with a "not" of its own, and "No. 5" is a number.
            echoed = at + 1 < first and not _DENIALS.isdisjoint(asked)
            return None if echoed or text.before(at + 1).startswith(".") else at
        if tokens[at] == "or" and at >= 2:  # "not France or Spain"
            return _denied_before(match, at - 1)
        if tokens[at] in ("but", "and") or (tokens[at] not in _BETWEEN and is_foreign(match, at)):
            return None
    return None


def _denied_after(match: Match, last: int) -> int | None:
    text = match.answer.text
    end = clause_end(text, last)
    found = _DENIED_AFTER.fullmatch(" ".join(text.tokens[last + 1 : end + 1]))
    if found is None:
        if text.before(last + 1).startswith("?") and text.tokens[last + 1 : last + 2] == ["no"]:
            return last + 1
        return None
    what = found["what"] if found["what"] is not None else found["predicate"]
    if what is None:
        return end
    if not _DENIALS.isdisjoint(match.answer.question.tokens):
        return None
    # "Canberra is not the capital" denies it; "Canberra is not the largest city" does not.
    content = [
        at for at in range(end - len(what.split()) + 1, end + 1) if text.tokens[at] not in _BETWEEN
    ]
    keys = match.answer.terms.keys
    return (
        end
        if all(keys[at] in _VERDICTS or keys[at] in match.answer.asked for at in content)
        else None
    )
