"""The reference's words in an order that changes their meaning."""

import re

from ..matching.dates import dates
from ..matching.lexicon import words
from ..matching.match import Match
from ..text import Text
from .base import SOFT, Conflict

_ASKS_ORDER = re.compile(
    r" (?:in (?:\w+ )?order|order of|order (?:these|them)|sort|sorted|rank|arrange|sequence"
    r"|respectively|ascending|descending|chronological\w*|from \w+est to) "
)
_ASKS_FORMULA = re.compile(r" (?:formula|equation|ratio|expression|defin\w+|calculat\w+|units?) ")
_SYMMETRIC = words(
    "and or is are was were of with equals = + × x vs versus nor married borders plus 和 与 及 と"
)
_DIRECTED = words("to than before after over under into from then")
_LISTS = re.compile(r"[,;>→]| then | and ")
_RELATIONS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<who>\w+) (?:is|was) the (?P<what>\w+) of (?P<whose>\w+)",
        r"(?P<who>\w+) (?:is|was) (?P<whose>\w+)'s? (?P<what>\w+)",
        r"(?P<whose>\w+)'s? (?P<what>\w+) (?:is|was) (?P<who>\w+)",
    )
]
_LONGEST = 30


def different_order(match: Match) -> Conflict | None:
    keys = match.terms.keys
    if match.contained or not 2 <= len(keys) <= _LONGEST:
        return None
    present = match.answer.terms.present
    content = [at for at in match.content if keys.count(keys[at]) == 1]
    if _made_passive(match):
        return Conflict("It turns round who does what to whom.", SOFT)
    if (ours := _relation(match.reference)) and (theirs := _relation(match.answer.text)):
        if theirs == ours:
            return None
        if theirs == ours[::-1]:
            return Conflict(f"It turns round who is whose {ours[1]}.", SOFT)
    if _made_less(match):
        return Conflict("It turns the comparison round.", SOFT)
    if len(content) < 2 or any(keys[at] not in present for at in content):
        return None
    where = _tightest(match, content)
    if list(where.values()) == sorted(where.values()):
        return None
    if (
        _order_asked(match)
        or _numbers_swapped(match)
        or _inverted(match)
        or _roles_swapped(match, where)
        or _unspaced(match)
    ):
        return Conflict("It has the reference's words in another order.", SOFT)
    return None


def _order_asked(match: Match) -> bool:
    question = match.answer.question.padded
    if " then " in match.reference.padded and " then " in match.answer.text.padded:
        return True
    if not _ASKS_ORDER.search(question) or " any order " in question:
        return False
    bare = len(match.terms.keys) == len(match.answer.terms.keys)
    return bare or bool(_LISTS.search(match.reference.clean))


def _tightest(match: Match, content: list[int]) -> dict[int, int]:
    """For each word of the reference, its place in the answer where they stand closest together."""
    places = {at: match.answer.places(match.terms.keys[at])[:20] for at in content}
    rarest = min(places.values(), key=len)
    options = [
        {at: min(found, key=lambda place: abs(place - anchor)) for at, found in places.items()}
        for anchor in rarest
    ]
    return min(options, key=lambda where: max(where.values()) - min(where.values()))


def _numbers_swapped(match: Match) -> bool:
    """3:4, (2, 5) and 10:30, but not a date or "2 and 3"."""
    reference = match.reference
    if len(match.terms.numbers) != len(reference.tokens) or dates(reference):
        return False
    return reference.clean[0] in "([" or any(mark in reference.clean[1:] for mark in ":/-")


def _inverted(match: Match) -> bool:
    """As "volume / mass". Elsewhere a slash stands between two names for one thing."""
    divides = "/" in match.reference.clean and "/" in match.answer.text.clean
    return divides and bool(_ASKS_FORMULA.search(match.answer.question.padded))


def _made_passive(match: Match) -> bool:
    """As "Spain was beaten by England" for "Spain beat England"."""
    keys, given = match.terms.keys, match.answer.terms
    if len(keys) != 3 or len(match.content) != 3 or "by" not in given.present:
        return False
    verb = re.escape(keys[1][:2])
    turned = f" {re.escape(keys[0])} (?:is|was|are|were) {verb}\\w* by {re.escape(keys[2])} "
    return bool(re.search(turned, given.padded))


def _relation(text: Text) -> tuple[str, ...] | None:
    """Ann, mother and Beth, from any way of saying that Ann is Beth's mother."""
    if len(text.tokens) > 6:
        return None
    for pattern in _RELATIONS:
        if found := pattern.fullmatch(text.clean.lower().rstrip(".")):
            return found.group("who", "what", "whose")
    return None


def _made_less(match: Match) -> bool:
    """As "Water is less dense than ice" for "Water is denser than ice"."""
    keys, given = match.terms.keys, match.answer.terms
    if "than" not in keys[1:-1] or "less" in keys or "less" not in given.present:
        return False
    turned = f" {re.escape(keys[0])} (?:\\w+ )?less (?:\\w+ )?than {re.escape(keys[-1])} "
    return bool(re.search(turned, given.padded))


def _unspaced(match: Match) -> bool:
    tokens = match.reference.tokens
    return len(match.reference.clean) == len(tokens) <= 3 and _SYMMETRIC.isdisjoint(tokens[1:-1])


def _roles_swapped(match: Match, where: dict[int, int]) -> bool:
    """Whether what stood before a verb now stands after it, and the other way round."""
    reference, text = match.reference, match.answer.text
    if any(mark in reference.clean for mark in ",;"):
        return False
    low, high = min(where.values()), max(where.values())
    # The passive says the same in the other order.
    passive = ("by" in text.tokens[low:high]) != ("by" in reference.tokens)
    for pivot, token in enumerate(reference.tokens):
        includes = token in ("is", "are") and reference.tokens[0] in ("every", "all")
        if not includes and (
            token in _SYMMETRIC or (pivot not in where and token not in _DIRECTED)
        ):
            continue
        left = [where[at] for at in where if at < pivot]
        right = [where[at] for at in where if at > pivot]
        middles = [at for at in match.answer.places(match.terms.keys[pivot]) if low < at < high]
        if not (left and right and middles) or high - low > len(reference.tokens) + 3:
            continue
        if {"and", "or"} & set(reference.tokens[max(0, pivot - 2) : pivot + 3]):
            continue
        crossed = any(at > middles[0] for at in left) and any(at < middles[0] for at in right)
        if (
            crossed
            and not passive
            and not any("," in text.before(at) for at in range(low + 1, high + 1))
        ):
            return True
    return False
