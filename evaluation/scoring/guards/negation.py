"""The reference named only to be denied."""

import re

from ..matching.clauses import clause_end, clause_start, quoted
from ..matching.lexicon import FOREIGN_NEGATIONS, NEGATIONS, OR, words
from ..matching.match import SHORT, Match, Run
from ..matching.replies import polarity
from ..matching.terms import key_of
from .base import UNSURE, Conflict, is_foreign

_DENIALS = NEGATIONS | {"unlike", "except", "unlikely", "hardly"}
_DENYING_PAIR = re.compile(r"(?:rather|other) than|instead of|opposed to|(?:any\w+|everything) but")
# What may stand between a denial and the thing denied, beside the question's own words.
_BETWEEN = words(
    "be been is was are were it its in at on by of from to for called named actually really "
    "exactly quite even think believe say that answer correct right located made written equal "
    "equals longer considered thought believed said mean true case city have has $ € £ "
    "es está fue era el la los las en de se trata é foi o na do da è il di est le les à du du tout "
    "ist war sind die der das den im etwa het är er det jest to je este är ole phải là είναι η ο "
    "в на это является هي هو היא 是 在 有 位 于 ใ ช่ คื อ adalah merupakan di"
)
_CONTRASTS = words(
    "but and sondern aber und mais et sino pero y mas e ma bensì maar en utan men och ale lecz "
    "tylko i hanem vaan ja а но и melainkan tetapi mà بل אלא बल्कि 而"
)
_DENIED_AFTER = re.compile(
    r"(?:(?:is|was|are|were|would|does|did|can|could)(?: \w+ly)?(?: not| never|nt)|cannot|cant"
    r"|(?:has|have|had) no)"
    r"(?: be)?(?P<what>(?: \S+)*)"
    r"|(?:is|was|are|would be)(?: \w+ly)? (?:wrong|incorrect|false|mistake|myth|ruled out"
    r"|too (?:many|much|few|little|high|low)"
    r"|(?:common )?(?:misconception|mistake|wrong))\b.*"
    # Languages that put the denial last, and those that deny what is said of the subject.
    r"|(?:で は|じ ゃ) (?:な [いく]|あ り ま せ ん|ご ざ い ま せ ん).*"
    r"|(?:\w )?(?:아니|아닙|아닌)\w*.*"
    r"|(?:\S+ )?(?:नहीं|değil\w*|نیست|نہیں|নয়|இல்லை|அல்ல).*"
    rf"|(?:(?:\w{{1,4}}|nest|nétait) ){{0,2}}(?:no|{'|'.join(sorted(FOREIGN_NEGATIONS))})"
    r"(?P<predicate>(?: \S+)*)"
)
_SIGNS = _DENIALS | words(
    "than instead opposed anything anyone anybody anywhere everything wrong incorrect false "
    "mistake myth misconception ruled too"
)
_THAI_NOT = "ไ ม่"
_VERDICTS = frozenset(map(key_of, words("it answer correct right 1 true case option 答 案")))


def negated(match: Match) -> Conflict | None:
    text = match.answer.text
    if len(match.terms.keys) > SHORT or not NEGATIONS.isdisjoint(match.reference.tokens):
        return None
    if (text.clean.isascii() and _SIGNS.isdisjoint(text.tokens)) or not match.mentions:
        return None
    denials = [_denial(match, *mention) for mention in match.mentions]
    # Once denied at the end, an earlier mention ("Some say X, but it is not X") does not save it.
    if (last := denials[-1]) and (all(denials) or _is_verdict(match, last)):
        return Conflict(f"It denies the reference: {quoted(text, *last)}.", firm=True)
    return _perhaps_denied(match)


def opposite_reply(match: Match) -> Conflict | None:
    wanted = polarity(match.reference)
    if wanted is not None and polarity(match.answer.text) == (not wanted):
        return Conflict(
            f"It says {quoted(match.answer.text, 0, 0)} where the reference says "
            f"{quoted(match.reference, 0, 0)}."
        )
    return None


def _perhaps_denied(match: Match) -> Conflict | None:
    """Of other languages we know the denials but little grammar, so a person should look."""
    text, (first, last) = match.answer.text, match.mentions[-1]
    start, end = clause_start(text, first), clause_end(text, last)
    if FOREIGN_NEGATIONS.isdisjoint(set(text.tokens[start : end + 1]) - {"non"}):
        return None
    return Conflict(f"It may deny the reference: {quoted(text, start, end)}.", UNSURE, True)


def _is_verdict(match: Match, span: Run) -> bool:
    lead = match.answer.text.tokens[max(0, span[0] - 2) : span[1] + 1]
    return not {"it", "its", "answer", "wrong", "incorrect"}.isdisjoint(lead)


def _denial(match: Match, first: int, last: int) -> Run | None:
    start = _denied_before(match, first)
    if start is not None and not match.answer.text.before(last + 1).startswith("?"):
        return start, last
    end = _denied_after(match, last)
    return None if end is None else (first, end)


def _denied_before(match: Match, first: int) -> int | None:
    text = match.answer.text
    tokens = text.tokens
    for at in range(first - 1, clause_start(text, first) - 1, -1):
        pair = " ".join(tokens[max(0, at - 1) : at + 1])
        if _DENYING_PAIR.fullmatch(pair) or pair == _THAI_NOT:
            twice = (NEGATIONS | {"none"}) & set(tokens[max(0, at - 4) : at - 1])
            return None if twice else at - 1  # "none other than"
        if tokens[at] in _DENIALS:
            return at if _is_meant(match, at, first) else None
        if tokens[at] in OR and at >= 2:  # "not France or Spain"
            return _denied_before(match, at - 1)
        if not _is_passed_over(match, at):
            break
    return None


def _is_meant(match: Match, denial: int, first: int) -> bool:
    """ "Which is not a planet?" is answered with a "not" of its own, and "No. 5" is a number."""
    repeated = denial + 1 < first and not _DENIALS.isdisjoint(match.answer.question.tokens)
    return not repeated and not match.answer.text.before(denial + 1).startswith(".")


def _is_passed_over(match: Match, at: int) -> bool:
    token = match.answer.text.tokens[at]
    return token in _BETWEEN or not (token in _CONTRASTS or is_foreign(match, at))


def _denied_after(match: Match, last: int) -> int | None:
    text = match.answer.text
    if text.before(last + 1).startswith("?") and polarity(text, last + 1) is False:
        return last + 1
    end = clause_end(text, last)
    said = text.tokens[last + 1 : end + 1]
    found = _DENIED_AFTER.fullmatch(" ".join(said))
    if found is None or said[0] in _CONTRASTS:
        return None
    what = found["what"] if found["what"] is not None else found["predicate"]
    return end if what is None or _is_what_was_asked(match, len(what.split()), end) else None


def _is_what_was_asked(match: Match, size: int, end: int) -> bool:
    """ "Canberra is not the capital" denies it; "Canberra is not the largest city" does not."""
    answer = match.answer
    return _DENIALS.isdisjoint(answer.question.tokens) and all(
        answer.terms.keys[at] in _VERDICTS | answer.asked
        for at in range(end - size + 1, end + 1)
        if answer.text.tokens[at] not in _BETWEEN
    )
