"""A sentence or passage that follows the reference word for word, but for one detail."""

from collections import Counter

from rapidfuzz.distance import Indel, Levenshtein

from ..matching.lexicon import MONTHS, NEGATIONS
from ..matching.match import Match
from ..matching.terms import is_capitalised, is_number
from .base import SOFT, Conflict, quoted
from .lookalikes import opposed

_CLOSE = 0.6  # the share of the reference that the answer follows, in order
_LONGEST = 3000  # tokens
_MONTHS = frozenset(MONTHS.values())


def altered_copy(match: Match) -> Conflict | None:
    ours, theirs = match.terms.keys, match.answer.terms.keys
    if match.contained or len(ours) < 2 or max(len(ours), len(theirs)) > _LONGEST:
        return None
    if len(ours) < 4 and len(theirs) > len(ours) + 3:
        return None
    shared = Indel.similarity(ours, theirs) / 2
    if shared < _CLOSE * len(ours) or (len(theirs) > 3 * len(ours) + 6):
        return None
    blocks = Levenshtein.opcodes(ours, theirs).as_matching_blocks()
    old_start = new_start = 0
    for block in blocks:
        old, new = range(old_start, block.a), range(new_start, block.b)
        inside = bool(old_start and block.size)
        if not inside:  # beyond the copy's ends, only what touches it counts
            old, new = (old[:2], new[:2]) if old_start else (old[-2:], new[-2:])
        if len(old) <= 4 and len(new) <= 4 and (conflict := _difference(match, old, new, inside)):
            return conflict
        old_start, new_start = block.a + block.size, block.b + block.size
    return None


def is_rephrased(match: Match) -> bool:
    """Whether it says about as much as the reference, in partly other words.

    Words alone cannot tell a synonym there from a change of meaning.
    """
    ours, theirs, answer = match.terms.keys, match.answer.terms.keys, match.answer
    if match.contained or len(theirs) > 2 * len(ours) + 2:
        return False
    if len(ours) - 1 <= len(theirs) <= len(ours) + 2 and _has_a_swap(match):
        return True
    foreign = any(theirs[at] not in answer.accepted for at in answer.own_words)
    return len(ours) >= 8 or (bool(match.missing) and (foreign or len(theirs) >= len(ours)))


def _has_a_swap(match: Match) -> bool:
    """Small words and the question's own count too: "within" for "between", "+" for "×"."""
    ours, theirs = Counter(match.terms.keys), Counter(match.answer.terms.keys)
    ours.subtract(match.terms.keys[at] for at in match.met)
    theirs.subtract(match.met.values())
    return len(match.terms.keys) > 2 and bool(+ours - theirs) and bool(+theirs - ours)


def _difference(match: Match, old: range, new: range, inside: bool) -> Conflict | None:
    reference, text = match.reference, match.answer.text
    for ours in old:
        for theirs in new:
            if _clash(match, ours, theirs, swapped=len(old) == len(new) == 1):
                return Conflict(
                    f"It has {quoted(text, theirs, theirs)} where the reference has "
                    f"{quoted(reference, ours, ours)}."
                )
    denied = [at for at in old if reference.tokens[at] in NEGATIONS]
    denies = [at for at in new if text.tokens[at] in NEGATIONS]
    if bool(denied) == bool(denies) or _negations(reference.tokens) == _negations(text.tokens):
        return None
    if denies and inside:
        return Conflict(f"It adds {quoted(text, denies[0], denies[0])} to the reference.", SOFT)
    if denied and (inside or reference.before(denied[0] + 1) == " "):
        return Conflict(
            f"It drops the reference's {quoted(reference, denied[0], denied[0])}.", SOFT
        )
    return None


def _negations(tokens: list[str]) -> int:
    """An opening "No," only repeats the negation that follows."""
    return sum(token in NEGATIONS for token in tokens[1:]) or int(tokens[0] in NEGATIONS)


def _clash(match: Match, ours: int, theirs: int, *, swapped: bool) -> bool:
    read, given = match.terms, match.answer.terms
    old, new = read.keys[ours], given.keys[theirs]
    if old == new:
        return False
    # A detail that merely moved is no change, unless it took another's very place.
    moved = old in given.present and not (swapped and len(read.keys) > 12)
    if moved:
        return False
    if is_number(old) and is_number(new):
        return swapped or (new not in read.present and len(read.keys) > 12)
    if read.units.get(ours - 1) == old and given.units.get(theirs - 1) == new:
        return True
    if old in _MONTHS and new in _MONTHS:
        return True
    if opposed(old, new):
        return _negations(match.reference.tokens) == _negations(match.answer.text.tokens)
    names = is_capitalised(match.reference, ours) and is_capitalised(match.answer.text, theirs)
    # Any first word has a capital, so there it must be the only word that matters.
    telling = bool(ours and theirs) or match.wanted == [ours]
    renamed = names and telling and ours in match.missing and old[0] != new[0]
    return swapped and renamed and len(read.keys) >= 5
