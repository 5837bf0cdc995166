"""The reference's words in an order that changes who does what to whom."""

from ..matching.dates import dates
from ..matching.lexicon import words
from ..matching.match import Match
from .base import SOFT, Conflict

_SYMMETRIC = words(
    "and or is are was were of with equals = + × x vs versus nor married borders plus 和 与 及 と"
)
_DIRECTED = words("to than before after over under into from then")
_LONGEST = 30


def swapped_roles(match: Match) -> Conflict | None:
    keys = match.terms.keys
    if match.contained or not 2 <= len(keys) <= _LONGEST:
        return None
    content = [at for at in match.content if keys.count(keys[at]) == 1]
    if len(content) < 2 or not match.answer.terms.present.issuperset(keys[at] for at in content):
        return None
    if _is_turned(match, _tightest(match, content)):
        return Conflict("It has the reference's words in another order.", SOFT)
    return None


def _tightest(match: Match, content: list[int]) -> dict[int, int]:
    """For each word of the reference, its place in the answer where they stand closest together."""
    places = {at: match.answer.places(match.terms.keys[at])[:20] for at in content}
    rarest = min(places.values(), key=len)
    options = [
        {at: min(found, key=lambda place: abs(place - anchor)) for at, found in places.items()}
        for anchor in rarest
    ]
    return min(options, key=lambda where: max(where.values()) - min(where.values()))


def _is_turned(match: Match, where: dict[int, int]) -> bool:
    reference, text = match.reference, match.answer.text
    low, high = min(where.values()), max(where.values())
    # The passive says the same in the other order, and the opposite in the same.
    passive = ("by" in text.tokens[low:high]) != ("by" in reference.tokens)
    if list(where.values()) == sorted(where.values()):
        return (
            passive and len(reference.tokens) == len(where) == 3 and text.tokens[high - 1] == "by"
        )
    if _is_a_code(match):
        return True
    listed = any(mark in reference.clean + text.written(low, high) for mark in ",;")
    if passive or listed or high - low > len(reference.tokens) + 3:
        return False
    return any(_crosses(match, where, pivot) for pivot in range(1, len(reference.tokens) - 1))


def _is_a_code(match: Match) -> bool:
    """3:4, 10:30, mass / volume or 中国, where order is all. A date is none."""
    reference, tokens = match.reference, match.reference.tokens
    if len(match.terms.numbers) == len(tokens):
        return not dates(reference) and any(mark in reference.clean[1:] for mark in ":/-")
    if " / " in reference.clean and "/" in match.answer.text.clean:
        return reference.clean.islower()  # between names, a slash parts two of one thing
    return len(reference.clean) == len(tokens) <= 3 and _SYMMETRIC.isdisjoint(tokens[1:-1])


def _crosses(match: Match, where: dict[int, int], pivot: int) -> bool:
    """Whether what stood before a verb now stands after it, and the other way round."""
    tokens = match.reference.tokens
    directed = tokens[pivot] in _DIRECTED or (pivot in where and tokens[pivot] not in _SYMMETRIC)
    if not directed or {"and", "or"} & set(tokens[max(0, pivot - 2) : pivot + 3]):
        return False
    low, high = min(where.values()), max(where.values())
    middles = [at for at in match.answer.places(match.terms.keys[pivot]) if low < at < high]
    moved = (
        {at < pivot for at, place in where.items() if (at - pivot) * (place - middles[0]) < 0}
        if middles
        else set()
    )
    return len(moved) == 2
