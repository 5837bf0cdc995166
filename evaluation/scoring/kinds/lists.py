"""Lists: in their order where an order was asked for, and with nothing added."""

import re
from itertools import chain

from ..matching.conclusion import stated_from
from ..matching.lexicon import FUNCTION_WORDS
from ..matching.terms import terms
from ..text import Text, once_per_text, text_of
from .ruling import LIKELY, RIGHT, UNLIKELY, WRONG, Ruling

Item = tuple[str, ...]
_ASKS_ORDER = re.compile(
    r" (?:in (?:\w+ ){0,2}order|(?:order|sequence) of(?! magnitude)|(?:order|rank) (?:these|them"
    r"|following|from|by)|sort(?! of)|sorted|arrange|respectively|ascending|descending"
    r"|(?:chronologic|alphabetic)\w*|from (?:\w+est|first|least|most) to|reihenfolge|sortier\w*"
    r"|ordre|triez|orden[ae]?|排 序|顺 序) |^ (?:order|rank|reverse) "
)
_BETWEEN_ITEMS = re.compile(r"[;\n→、]|,(?!\d{3})|-?>|<|\b(?:then|and)\b")
_NUMBERING = re.compile(r"(?:^|(?<=\s))\d{1,2}[.)] (?=\S)")
_NOT_A_BRACKET = re.compile(r"[^\[\](){}<>]")
_BRACKETS = re.compile(r"[\[\](){}<> ]++(?=[.`\"'*]{0,4}$)")
_MOST_ITEMS = 60
_READ = 2000  # tokens, from the end
_WIDEST_GAP = 4  # tokens between two items of one list


def suits(reference: Text) -> bool:
    """Whatever the question is. Any reference may be a list where it asks for an order."""
    numbers = "," in reference.raw and reference.tokens[0][-1].isdigit()
    return numbers or " then " in reference.padded or reference.raw[0] in "[](){}<>"


def rule(answer: Text, question: Text, reference: Text, tolerance: float | None) -> Ruling | None:
    if reference.raw[0] in "[](){}<>" and _BRACKETS.fullmatch(reference.raw):
        return _brackets(answer, reference)
    if not 1 < len(reference.tokens) <= 4 * _MOST_ITEMS:
        return None
    if " then " in reference.padded or asks_for_order(question):
        return _in_order(answer, question, reference)
    return _other_numbers(answer, reference) if "," in reference.clean else None


@once_per_text
def asks_for_order(question: Text) -> bool:
    return bool(_ASKS_ORDER.search(question.padded)) and " any order " not in question.padded


def _brackets(answer: Text, reference: Text) -> Ruling | None:
    closing = _BRACKETS.search(answer.raw[-400:])
    if closing is None or not (given := _NOT_A_BRACKET.sub("", closing[0])):
        return None
    wanted, read = _NOT_A_BRACKET.sub("", reference.raw), f"The brackets {' '.join(given)}"
    if given == wanted:
        return Ruling(RIGHT, "list", read)
    whole = given.endswith(wanted) and len(given) >= 2 * len(wanted)  # with those of the question
    return Ruling(UNLIKELY if whole else WRONG, "list", read, "It has other brackets.")


def _in_order(answer: Text, question: Text, reference: Text) -> Ruling | None:
    wanted = _items(reference, question)
    if not 1 < len(wanted) <= _MOST_ITEMS:
        return None
    text = Text(_NUMBERING.sub("", answer.clean)) if "2" in answer.tokens else answer
    given, plainly = _order_given(text, wanted, question)
    if len(set(given)) < len(set(wanted)) - len(wanted) // 3:
        return None  # in other words, or about something else
    read = "The order: " + ", ".join(" ".join(item) for item in given)[:200]
    if given == wanted:
        extra = len(_cells(text)) > len(wanted) and len(text.tokens) <= len(reference.tokens) + 2
        return None if extra else Ruling(RIGHT if plainly else LIKELY, "list", read)
    if set(given) != set(wanted):
        return Ruling(UNLIKELY, "list", read, "It lacks an item of the list.")
    return Ruling(WRONG if plainly else UNLIKELY, "list", read, "Its items are in another order.")


def _items(reference: Text, question: Text) -> list[Item]:
    """With nothing but spaces between them, they are the question's own words or numbers."""
    cells = _cells(reference)
    if len(cells) > 1:
        return cells if all(len(cell) <= 5 for cell in cells) else []
    read = terms(reference)
    listed = read.present <= terms(question).present or len(read.numbers) == len(read.keys)
    return [(key,) for key in read.keys] if listed else []


def _cells(text: Text) -> list[Item]:
    parts = _BETWEEN_ITEMS.split(_NUMBERING.sub("", text.clean[:5000]))
    return [tuple(keys) for part in parts if (keys := _keys(text_of(part.strip())))]


def _keys(cell: Text) -> list[str]:
    keys = terms(cell).keys
    opens_small = len(keys) > 1 and cell.tokens[0] in FUNCTION_WORDS
    return keys[opens_small:] if any(map(str.isalnum, cell.clean)) else []


def _order_given(text: Text, wanted: list[Item], question: Text) -> tuple[list[Item], bool]:
    """The last whole list that is not the question's own, else the items as they first come."""
    runs = _runs(text, wanted, stated_from(text) or 0) or _runs(text, wanted, 0)
    asked, size = _runs(question, wanted, 0), len(wanted)
    whole = [run for run in runs if set(run) == set(wanted)]
    if not whole:
        return list(dict.fromkeys(chain.from_iterable(runs))), False
    run = max(reversed(whole), key=lambda each: each not in asked)
    return run[size:] if len(run) == 2 * size and run[:size] in asked else run, True


def _runs(text: Text, wanted: list[Item], start: int) -> list[list[Item]]:
    """The items that the text names, in groups that stand close together."""
    runs: list[list[Item]] = []
    keys, end = terms(text).keys, -_WIDEST_GAP - 1
    items, sizes = set(wanted), sorted({len(item) for item in wanted}, reverse=True)
    for at in range(max(start, len(keys) - _READ), len(keys)):
        named = (some for size in sizes if (some := tuple(keys[at : at + size])) in items)
        if at >= end and (item := next(named, ())):
            if at - end > _WIDEST_GAP or (set(runs[-1]) == items and text.before(at).strip(" ,")):
                runs.append([])
            runs[-1].append(item)
            end = at + len(item)
    return runs


def _other_numbers(answer: Text, reference: Text) -> Ruling | None:
    """As "2, 3, 4, 6", or "2, 4", for "2, 4, 6"."""
    ours, theirs = terms(reference), terms(answer)
    bare = len(ours.numbers) == len(ours.content) and len(theirs.numbers) == len(theirs.content)
    if not bare or _NUMBERING.search(answer.clean):
        return None
    wanted = {ours.keys[at] for at in ours.numbers}
    given = {theirs.keys[at] for at in theirs.numbers}
    if len(wanted) < 2 or given == wanted or given.isdisjoint(wanted):
        return None
    read = f"The numbers {', '.join(sorted(given)[:10])}"
    if given < wanted:
        return Ruling(UNLIKELY, "list", read, f"It lacks {min(wanted - given)}.")
    return Ruling(WRONG, "list", read, f"It also lists {min(given - wanted)}.")
