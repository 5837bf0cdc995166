"""Only a part of a list, or of a formula."""

import re

from ..matching.match import SHORT, Match
from ..matching.terms import is_capitalised
from .base import SOFT, Conflict, quoted

_SEVERAL = re.compile(r" (?:[2-9]|both|all|pair|are|were) ")
_OPERATORS = frozenset(["+", "-", "=", "==", "===", "!=", "<", ">", "<=", ">=", *"≤≥≠√±"])


def missing_item(match: Match) -> Conflict | None:
    """As "hydrogen" for "hydrogen and oxygen"."""
    reference, text = match.reference, match.answer.text
    if not match.missing or not match.met:
        return None
    if " and " not in reference.padded and (reference.clean.count(", ") < 2 or _is_address(match)):
        return None
    if len(reference.tokens) > SHORT or " between " in reference.padded:
        return None
    # Asked who wrote a song, people accept one of its two writers.
    several = _SEVERAL.search(match.answer.question.padded) or not is_capitalised(reference, 0)
    replaced = " and " in text.padded and len(text.tokens) <= len(reference.tokens) + 2
    items = _items(match)
    if not (several or replaced) or max(map(len, items)) > 3:
        return None
    for item in items:
        if all(at in match.missing and not _is_misspelt(match, at) for at in item):
            return Conflict(f"It lacks {quoted(reference, item[0], item[-1])}.", SOFT)
    return None


def _is_misspelt(match: Match, at: int) -> bool:
    return at in match.alike and match.alike[at][1][:1] == match.terms.keys[at][:1]


def _is_address(match: Match) -> bool:
    """Names with commas between them are a list only where several things were asked for."""
    named = is_capitalised(match.reference, len(match.reference.tokens) - 1)
    return named and not _SEVERAL.search(match.answer.question.padded)


def different_formula(match: Match) -> Conflict | None:
    reference, read = match.reference, match.terms
    if match.contained or _OPERATORS.isdisjoint(reference.tokens) or len(read.keys) > SHORT:
        return None
    lacking = [at for at in match.content if read.keys[at] not in match.answer.terms.present]
    if read.keys[0] == "+" and read.numbers == [1]:  # and "1" for "+1"
        lacking = [at for at in lacking if at]
    # "3" will do for "x = 3".
    if "=" in read.keys and not _OPERATORS & match.answer.terms.present - {"="}:
        lacking = [at for at in lacking if at > read.keys.index("=")]
    if lacking and len(lacking) < len(match.content):
        return Conflict(f"It lacks the {quoted(reference, lacking[0], lacking[0])} of the formula.")
    return None


def _items(match: Match) -> list[list[int]]:
    items: list[list[int]] = [[]]
    for at, token in enumerate(match.reference.tokens):
        if token == "and" or "," in match.reference.before(at):
            items.append([])
        if at in match.wanted:
            items[-1].append(at)
    return [item for item in items if item]
