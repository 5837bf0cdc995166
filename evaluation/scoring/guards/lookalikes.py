"""Another thing with a name like the reference's, or only a part of what was asked for."""

import re

from ..matching.lexicon import FUNCTION_WORDS, NEGATIONS, OPPOSITES, TITLES, words
from ..matching.match import Match
from ..matching.spelling import same_given_name
from ..matching.terms import is_capitalised, key_of
from .base import SHORT, SOFT, Conflict, is_rival, quoted

_QUALIFIERS = words("north south east west new equatorial northern western non anti")
_SEVERAL = re.compile(r" (?:[2-9]|both|all|pair|are|were) ")
_GROUPS = [frozenset(map(key_of, group)) for group in OPPOSITES]


def other_name(match: Match) -> Conflict | None:
    if len(match.terms.keys) > SHORT:
        return None
    found = _longer_name(match) if match.contained else _lookalike(match) or _substitute(match)
    if found is None:
        return None
    given = quoted(match.answer.text, *found)
    return Conflict(f"It names {given}, not “{match.reference.clean}”.", SOFT)


def missing_item(match: Match) -> Conflict | None:
    """ "Hydrogen" for "hydrogen and oxygen"."""
    reference = match.reference
    if len(reference.tokens) > SHORT or " and " not in reference.padded or not match.met:
        return None
    question, text = match.answer.question, match.answer.text
    # Asked who wrote a song, people accept one of its two writers.
    several = _SEVERAL.search(question.padded) or not is_capitalised(reference, 0)
    if " between " in reference.padded or not (
        several or (" and " in text.padded and len(text.tokens) <= len(reference.tokens) + 2)
    ):
        return None
    items: list[list[int]] = [[]]
    for at, token in enumerate(reference.tokens):
        if token == "and" or "," in reference.before(at):
            items.append([])
        if at in match.wanted:
            items[-1].append(at)
    items = [item for item in items if item]
    if max(map(len, items)) > 3:
        return None
    for item in items:
        if all(at in match.missing and at not in match.alike for at in item):
            return Conflict(f"It lacks {quoted(reference, item[0], item[-1])}.", SOFT)
    return None


def _longer_name(match: Match) -> tuple[int, int] | None:
    """ "West Virginia" for "Virginia"."""
    text = match.answer.text
    if not is_capitalised(match.reference, 0) or " where " in match.answer.question.padded:
        return None
    longer = [span for mention in match.mentions if (span := _extended(match, *mention))]
    return longer[0] if len(longer) == len(match.mentions) and text.tokens else None


def _extended(match: Match, first: int, last: int) -> tuple[int, int] | None:
    text, keys = match.answer.text, match.answer.terms.keys
    if first and text.tokens[first - 1] in _QUALIFIERS and text.before(first) in (" ", "-"):
        known = keys[first - 1] in match.answer.accepted or not is_rival(match, first - 1)
        if not known and (is_capitalised(text, first - 1) or text.clean.islower()):
            return first - 1, last
    if last + 1 < len(keys) and text.before(last + 1) == "-" and len(match.terms.keys) == 1:
        known = keys[last + 1] in match.answer.accepted or not is_rival(match, last + 1)
        if not known and is_capitalised(text, last + 1):
            return first, last + 1
    return None


def _lookalike(match: Match) -> tuple[int, int] | None:
    """ "Austria" for "Australia": with one word to go on, close is not enough."""
    if len(match.wanted) == 1 and match.alike and match.reference.clean.isascii():
        at = match.answer.places[match.alike[match.wanted[0]][1]][0]
        names = is_capitalised(match.reference, match.wanted[0]) and is_capitalised(
            match.answer.text, at
        )
        if is_rival(match, at) and (names or len(match.answer.novel) <= 2):
            return at, at
    return None


def _substitute(match: Match) -> tuple[int, int] | None:
    """ "Mount Kilimanjaro" for "Mount Everest": a word of the name gives way to another."""
    keys, given = match.terms.keys, match.answer.terms.keys
    for ours in match.missing:
        for side in (-1, 1):
            if ours + side not in match.content:
                continue
            for anchor in match.answer.places.get(keys[ours + side], [])[:20]:
                theirs = anchor - side
                if 0 <= theirs < len(given) and _replaces(match, ours, theirs, max(anchor, theirs)):
                    return min(anchor, theirs), max(anchor, theirs)
    return None


def _replaces(match: Match, ours: int, theirs: int, joint: int) -> bool:
    reference, text = match.reference, match.answer.text
    old, new = reference.tokens[ours], text.tokens[theirs]
    if (
        text.before(joint) not in ("", " ", "-")
        or match.answer.terms.keys[theirs] in match.terms.present
    ):
        return False
    if opposed(match.terms.keys[ours], match.answer.terms.keys[theirs]):
        return True
    if not old.isascii() and len(old) == 1:  # a script without spaces
        return len(reference.tokens) <= 3 and (
            ours < len(reference.tokens) - 1 or len(reference.tokens) == 2
        )
    if new in FUNCTION_WORDS or new in TITLES or new in NEGATIONS or len(match.content) != 2:
        return False
    if match.alike.get(ours, (0.0, ""))[0] >= 0.8 or same_given_name(old, new):
        return False
    if len(match.answer.terms.content) == len(reference.tokens) == 2 and is_rival(match, theirs):
        return True  # a bare answer has no capitals to go by
    return (
        is_capitalised(reference, ours) and is_capitalised(text, theirs) and is_rival(match, theirs)
    )


def opposed(one: str, other: str) -> bool:
    if one == other:
        return False
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.removesuffix(short) in ("un", "in", "im", "il", "ir", "non", "dis"):
        return True
    return any(one in group and other in group for group in _GROUPS)
