"""Another thing, with a name like the reference's."""

from rapidfuzz.distance import Indel

from ..matching.lexicon import FUNCTION_WORDS, NEGATIONS, OPPOSITES, TITLES, words
from ..matching.match import SHORT, Match, Run
from ..matching.spelling import same_given_name
from ..matching.terms import is_capitalised, key_of
from .base import SOFT, Conflict, is_foreign, is_unspaced, quoted

_QUALIFIERS = words("north south east west new equatorial northern western non anti")
_GENERIC = words(
    "sea ocean lake river mount mountain mountains island islands city united saint king queen "
    "kingdom republic empire desert gulf bay strait canal valley falls forest park bridge tower "
    "palace castle university college war battle treaty great new north south east west"
)
_GROUPS = [frozenset(map(key_of, group)) for group in OPPOSITES]
_RANKS = words("emperor empress justice judge senator governor captain admiral chancellor")
_JOINS = words("和 与 及 と")
_SIGNS = "+#♭"
_REVERSING = ("un", "in", "im", "il", "ir", "non", "dis")


def other_name(match: Match) -> Conflict | None:
    if len(match.terms.keys) > SHORT:
        return None
    if match.answer.terms.present.isdisjoint(match.terms.keys) and not match.alike:
        found = _without_sign(match) or _longer_word(match)
    elif match.contained:
        found = _longer_name(match)
    elif is_unspaced(match.reference):
        found = _other_characters(match)
    else:
        found = (
            _without_sign(match)
            or _lookalike(match)
            or _substitute(match)
            or _terse_rival(match)
            or _shorter_name(match)
        )
    if found is None:
        return None
    given = quoted(match.answer.text, *found)
    return Conflict(f"It names {given}, not “{match.reference.clean}”.", SOFT)


def other_surname(match: Match, others: list[Match]) -> Conflict | None:
    """As "Elvis Costello", where both "Elvis" and "Elvis Presley" are accepted."""
    if len(match.terms.keys) != 1 or len(match.mentions) != 1:
        return None
    text, after = match.answer.text, match.mentions[0][1] + 1
    if after >= len(text.tokens) or text.before(after) != " " or not is_capitalised(text, after):
        return None
    fuller = [other for other in others if other.terms.keys[:-1] == match.terms.keys]
    if not fuller or " who " not in match.answer.question.padded or not is_foreign(match, after):
        return None
    named = match.answer.terms.keys[after : after + 2]
    if not match.answer.accepted.isdisjoint(named):
        return None
    if any(match.answer.nearest(other.reference.tokens[-1])[0] for other in fuller):
        return None
    given = quoted(text, after - 1, after)
    return Conflict(f"It names {given}, not “{fuller[0].reference.clean}”.", SOFT)


def opposed(one: str, other: str) -> bool:
    if one == other:
        return False
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _REVERSING:
        return True
    return any(one in group and other in group for group in _GROUPS)


def _longer_name(match: Match) -> Run | None:
    """As "West Virginia" for "Virginia"."""
    longer = []
    for mention in match.mentions:
        if not (span := _extended(match, *mention)):
            return None
        longer.append(span)
    return longer[0] if longer and " where " not in match.answer.question.padded else None


def _extended(match: Match, first: int, last: int) -> Run | None:
    text, single = match.answer.text, len(match.terms.keys) == 1

    def is_name(at: int) -> bool:
        strange = is_foreign(match, at) and match.answer.terms.keys[at] not in match.answer.accepted
        return strange and (is_capitalised(text, at) or text.clean.islower())

    if first and text.tokens[first - 1] in _QUALIFIERS and text.before(first) in (" ", "-"):
        named = is_capitalised(match.reference, 0) and is_name(first - 1)
        return (first - 1, last) if named or text.tokens[first - 1] in ("non", "anti") else None
    if single and "-" in text.clean and is_capitalised(match.reference, 0):
        if last + 1 < len(text.tokens) and text.before(last + 1) == "-" and is_name(last + 1):
            return first, last + 1
        if first and text.before(first) == "-" and is_name(first - 1):
            return first - 1, last
    return None


def _shorter_name(match: Match) -> Run | None:
    """As "York" for "New York", or "an ocean" for the Pacific."""
    tokens = match.reference.tokens
    if not match.missing or not is_capitalised(match.reference, 0):
        return None
    qualified = match.missing == [0] and tokens[0] in _QUALIFIERS and len(tokens) == 2
    generic = all(tokens[at] in _GENERIC for at in match.content if at not in match.missing)
    if not (qualified or (generic and len(match.missing) < len(match.content))):
        return None
    return (0, len(match.answer.text.tokens) - 1) if len(match.answer.text.tokens) <= 3 else None


def _longer_word(match: Match) -> Run | None:
    """As "pupil" for "pup"."""
    word, answer = match.reference.normal, match.answer
    if not match.missing or len(answer.own_words) > 2 or not (len(word) > 2 and word.isascii()):
        return None
    return next(((at, at) for at in answer.own_words if word in answer.text.tokens[at]), None)


def _without_sign(match: Match) -> Run | None:
    """As "C major" for "C# major", or "C" for "Objective-C"."""
    reference, text = match.reference, match.answer.text
    for ours in match.missing:
        bare = reference.tokens[ours].rstrip(_SIGNS)
        for theirs, token in enumerate(text.tokens[:200] if 0 < len(bare) <= 2 else ()):
            if token != reference.tokens[ours] and token.rstrip(_SIGNS) == bare != "a":
                return theirs, theirs
    if match.missing and len(text.tokens) == 1 == len(text.tokens[0]) and text.tokens[0].isalpha():
        return (0, 0) if "-" in reference.clean else None
    return None


def _other_characters(match: Match) -> Run | None:
    """Where each character is a token, a name must stand whole, or lack only its ending."""
    keys, given = match.terms.keys, match.answer.terms.padded
    kept = max(2, len(keys) - 1 - len(keys) // 4)
    if len(keys) > 8 or (not match.missing and not _JOINS.isdisjoint(keys)):
        return None
    if f" {' '.join(keys[:kept])} " in given and len(match.answer.terms.keys) != len(keys):
        return None
    if len(match.answer.terms.keys) > 1 and given in match.terms.padded:
        return None
    shared = [
        (at, places[-1]) for at, key in enumerate(keys) if (places := match.answer.places(key))
    ]
    if not shared:
        return None
    first = max(0, shared[0][1] - shared[0][0])
    return first, min(len(match.answer.terms.keys), first + len(keys)) - 1


def _lookalike(match: Match) -> Run | None:
    """As "Austria" for "Australia": with one word to go on, close is not enough."""
    reference, answer = match.reference, match.answer
    for ours, (_, key) in match.alike.items():
        theirs = answer.places(key)[0]
        if opposed(reference.tokens[ours], answer.text.tokens[theirs]):
            return theirs, theirs
        old, new = reference.tokens[ours], answer.text.tokens[theirs]
        if "가" <= old[0] <= "힣" and old[0] != new[0] and old not in new:
            return theirs, theirs  # in Korean a syllable is much of a name
        # A script without case may join particles to the word, so there close must do.
        alone = len(match.wanted) == 1 or (not match.met and len(answer.text.tokens) == 1)
        if alone and reference.tokens[ours].islower() and is_foreign(match, theirs):
            inside = reference.tokens[ours] in answer.text.tokens[theirs]
            named = is_capitalised(reference, ours) and (
                inside or is_capitalised(answer.text, theirs)
            )
            if named or len(answer.own_words) <= 2:
                return theirs, theirs
    return None


def _terse_rival(match: Match) -> Run | None:
    """As "United Arab Emirates": a name, and little else, that lacks the reference's last word."""
    text, reference = match.answer.text, match.reference
    last = match.wanted[-1]
    if len(text.tokens) == len(reference.tokens) == 2 and match.missing == [0] and not match.alike:
        foreign = [
            at
            for at in match.answer.own_words
            if match.answer.terms.keys[at] not in match.answer.accepted
        ]
        return (0, 1) if foreign and is_capitalised(text, foreign[0]) else None
    if last not in match.missing or last in match.alike or not is_capitalised(reference, last):
        return None
    if len(text.tokens) > len(reference.tokens) + 2 or "," in reference.clean + text.clean:
        return None
    end = len(text.tokens) - 1
    rival = is_capitalised(text, end) and match.answer.terms.keys[end] not in match.answer.accepted
    return (0, end) if rival and is_foreign(match, end) and match.content[0] in match.met else None


def _substitute(match: Match) -> Run | None:
    """As "Mount Kilimanjaro" for "Mount Everest": a word of the name gives way to another."""
    keys, given = match.terms.keys, match.answer.terms.keys
    for ours in match.missing:
        for side in (-1, 1):
            if ours + side not in match.content:
                continue
            for anchor in match.answer.places(keys[ours + side])[:20]:
                theirs = anchor - side
                if not 0 <= theirs < len(given) or given[theirs] in match.terms.present:
                    continue
                joined = match.answer.text.before(max(anchor, theirs)) in (" ", "-")
                if joined and _replaces(match, ours, theirs):
                    return min(anchor, theirs), max(anchor, theirs)
    return None


def _replaces(match: Match, ours: int, theirs: int) -> bool:
    reference, text = match.reference, match.answer.text
    old, new = reference.tokens[ours], text.tokens[theirs]
    if opposed(match.terms.keys[ours], match.answer.terms.keys[theirs]):
        return True
    if new in FUNCTION_WORDS or new in TITLES or new in NEGATIONS:
        return False
    if ours == 0 and (old in _RANKS) != (new in _RANKS):  # "Justice Harlan" is John Harlan
        return False
    terse = len(match.answer.own_words) <= len(match.wanted)
    if len(match.content) != 2:
        names = is_capitalised(reference, ours) and is_capitalised(text, theirs)
        alone = (
            match.missing == [ours] == [0] and ours not in match.alike and is_foreign(match, theirs)
        )
        return names and alone and terse and not same_given_name(old, new)
    bare = len(match.answer.terms.content) == len(reference.tokens) == 2
    bare |= terse and len(reference.tokens) == 2 and ours == 0 and is_foreign(match, theirs)
    if not (bare or is_foreign(match, theirs)) or same_given_name(old, new):
        return False
    if is_capitalised(reference, ours) and is_capitalised(text, theirs):
        return match.alike.get(ours, (0.0, ""))[0] < 0.8
    # Common nouns have synonyms, so only a bare answer or a similar word tells.
    return bare or (old[-3:] == new[-3:] and Indel.normalized_similarity(old, new) > 0.55)
