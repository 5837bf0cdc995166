"""An answer that follows the reference word for word, but for one detail or one item."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from rapidfuzz.distance import Indel, Levenshtein

from ..matching.clauses import clauses, quoted
from ..matching.lexicon import MONTHS, NEGATIONS
from ..matching.match import SHORT, Match
from ..matching.terms import is_capitalised, is_number
from .base import SOFT, Conflict
from .lookalikes import opposed

_CLOSE = 0.6  # the share of the reference that the answer follows, in order
_LONGEST = 3000  # tokens
_ASKS_SEVERAL = re.compile(r" (?:[2-9]|both|all|pair|are|were) ")
_MONTHS = frozenset(MONTHS.values())


def altered_copy(match: Match) -> Conflict | None:
    ours, theirs = match.terms.keys, match.answer.terms.keys
    longest = min(_LONGEST, 3 * len(ours) + 6 if len(ours) > 3 else len(ours) + 3)
    if match.contained or not 2 <= len(ours) <= _LONGEST or len(theirs) > longest:
        return None
    if Indel.similarity(ours, theirs) / 2 < _CLOSE * len(ours):
        return None
    for old, new, inside in _gaps(ours, theirs):
        if found := _other_detail(match, old, new) or _other_sense(match, old, new, inside):
            return found
    return None


def _gaps(ours: list[str], theirs: list[str]) -> Iterator[tuple[range, range, bool]]:
    """The short stretches in which the two differ, and whether each lies inside the copy."""
    old_start = new_start = 0
    for block in Levenshtein.opcodes(ours, theirs).as_matching_blocks():
        old, new = range(old_start, block.a), range(new_start, block.b)
        inside = bool(old_start and block.size)
        if not inside:  # beyond the copy's ends, only what touches it counts
            old, new = (old[:2], new[:2]) if old_start else (old[-2:], new[-2:])
        if len(old) <= 4 and len(new) <= 4:
            yield old, new, inside
        old_start, new_start = block.a + block.size, block.b + block.size


def missing_item(match: Match) -> Conflict | None:
    """As "hydrogen" for "hydrogen and oxygen"."""
    reference, text = match.reference, match.answer.text
    if not (match.missing and match.met) or len(items := _items(match)) < 2:
        return None
    # Asked who wrote a song, people accept one of its two writers.
    several = _ASKS_SEVERAL.search(match.answer.question.padded) or reference.clean.islower()
    replaced = " and " in text.padded and len(text.tokens) <= len(reference.tokens) + 2
    misspelt = {at for at, (_, key) in match.alike.items() if key[0] == match.terms.keys[at][0]}
    lacking = set(match.missing) - misspelt
    for item in items if several or replaced else ():
        if lacking.issuperset(item):
            return Conflict(f"It lacks {quoted(reference, item[0], item[-1])}.", SOFT)
    return None


def _items(match: Match) -> list[list[int]]:
    """The places of each item's words, if the reference is a short list."""
    reference = match.reference
    listed = " and " in reference.padded or reference.clean.count(", ") > 1
    if not listed or len(reference.tokens) > SHORT or " between " in reference.padded:
        return []
    items = [[at for at in clause if at in match.wanted] for clause in clauses(reference, ["and"])]
    return list(filter(None, items)) if max(map(len, items)) <= 3 else []


def is_rephrased(match: Match) -> bool:
    """Whether it says about as much as the reference, in partly other words.

    Words alone cannot tell a synonym there from a change of meaning.
    """
    ours, theirs, answer = match.terms.keys, match.answer.terms.keys, match.answer
    if match.contained or len(theirs) > 2 * len(ours) + 2:
        # Asked which of two is the larger, it names both, and words do not show which it means.
        return match.in_question and "than" in theirs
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


def _other_detail(match: Match, old: range, new: range) -> Conflict | None:
    for ours, theirs in product(old, new):
        if _clash(match, ours, theirs, swapped=len(old) == len(new) == 1):
            return Conflict(
                f"It has {quoted(match.answer.text, theirs, theirs)} where the reference has "
                f"{quoted(match.reference, ours, ours)}.",
                firm=is_number(match.terms.keys[ours]),
            )
    return None


def _other_sense(match: Match, old: range, new: range, inside: bool) -> Conflict | None:
    reference, text = match.reference, match.answer.text
    if _negations(reference.tokens) == _negations(text.tokens):
        return None
    denied = [at for at in old if reference.tokens[at] in NEGATIONS]
    denies = [at for at in new if text.tokens[at] in NEGATIONS]
    if inside and len(denies) > len(denied):
        return Conflict(f"It adds {quoted(text, denies[0], denies[0])} to the reference.", SOFT)
    if len(denied) > len(denies) and (inside or reference.before(denied[0] + 1) == " "):
        dropped = quoted(reference, denied[0], denied[0])
        return Conflict(f"It drops the reference's {dropped}.", SOFT)
    return None


def _negations(tokens: list[str]) -> int:
    """An opening "No," only repeats the negation that follows."""
    return sum(token in NEGATIONS for token in tokens[1:]) or int(tokens[0] in NEGATIONS)


def _clash(match: Match, ours: int, theirs: int, *, swapped: bool) -> bool:
    read, given = match.terms, match.answer.terms
    old, new, long = read.keys[ours], given.keys[theirs], len(read.keys) > SHORT
    # A detail that merely moved is no change, unless it took another's very place.
    if old == new or (old in given.present and not (swapped and long)):
        return False
    if is_number(old) and is_number(new):
        return swapped or (long and new not in read.present)
    return _is_other_word(match, ours, theirs) or (swapped and _is_renamed(match, ours, theirs))


def _is_other_word(match: Match, ours: int, theirs: int) -> bool:
    """Another unit or month, or the opposite with no denial to undo it."""
    read, given = match.terms, match.answer.terms
    old, new = read.keys[ours], given.keys[theirs]
    if (read.units.get(ours - 1), given.units.get(theirs - 1)) == (old, new):
        return True
    undone = _negations(match.reference.tokens) != _negations(match.answer.text.tokens)
    return {old, new} <= _MONTHS or (opposed(old, new) and not undone)


def _is_renamed(match: Match, ours: int, theirs: int) -> bool:
    keys = match.terms.keys
    names = is_capitalised(match.reference, ours) and is_capitalised(match.answer.text, theirs)
    # Any first word has a capital, so there it must be the only word that matters.
    telling = bool(ours and theirs) or match.wanted == [ours]
    other = ours in match.missing and keys[ours][0] != match.answer.terms.keys[theirs][0]
    return names and telling and other and len(keys) >= 5
