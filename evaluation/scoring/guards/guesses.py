"""The reference as one guess among several, or as the loser of an either-or question."""

import re

from ..matching.lexicon import FUNCTION_WORDS, NEGATIONS, words
from ..matching.match import SHORT, Match
from ..matching.terms import is_capitalised, is_number, terms
from .base import FIRM, SOFT, Conflict, breaks, clause_end, is_foreign, quoted

_OR = words("or ou oder 或 или")
_HEDGES = words(
    "either maybe perhaps possibly probably could might may guess guesses possibilities "
    "candidates options possible unsure sure likely"
)
_SECOND_NAME = words("known called simply also aka referred synonym means")
_PADDING = _HEDGES | FUNCTION_WORDS | _OR | words("answer answers think else even im not id say")
_SEVERAL = re.compile(
    r" (?:are|were|list|names|types|kinds|examples?|cast|members|countries|ways|and|[2-9]) "
    r"|^ (?:what|which|name)(?: \w+)? \w{2,}[^su]s "
)
_MIGHT = re.compile(r" (?:(?:it|answer) (?:might|could|may)(?: also)? be|maybe|perhaps)(?= )")
_ITEM_BREAK = re.compile(r"[,;/\n?、，]")
_ITEM_WORDS = 4
_ENDS_A_LIST = FUNCTION_WORDS | NEGATIONS | words("rather instead unlike like")


def several_guesses(match: Match) -> Conflict | None:
    if len(match.terms.keys) > SHORT or match.missing or _OR & set(match.reference.tokens):
        return None
    text = match.answer.text
    if not _OR.isdisjoint(text.tokens):
        offered = [_alternative(match, first, last) for first, last in match.mentions]
        if all(offered) and (span := offered[0]):
            return Conflict(f"It offers several guesses: {quoted(text, *span)}.")
    if len(match.mentions) == 1 and (ceiling := _bare_list(match) or _run_on(match)):
        return Conflict(
            f"It lists several guesses: {quoted(text, 0, len(text.tokens) - 1)}.", ceiling
        )
    return None


def other_alternative(match: Match) -> Conflict | None:
    """Asked "Mars or Venus?", an answer that names both means the one that it names first."""
    question, answer = match.answer.question, match.answer
    if not match.in_question or not match.mentions or " or " not in question.padded:
        return None
    asked = terms(question)
    joint = question.tokens.index("or")
    before = [at for at in asked.content if at < joint][-1:]
    after = [at for at in asked.content if at > joint][: len(match.content)][-1:]
    offered = {asked.keys[at] for at in before + after}
    if len(offered) != 2 or len(foreign := offered - match.terms.present) != 1:
        return None
    rival = min(answer.places(foreign.pop()), default=len(answer.terms.keys))
    first = match.mentions[0][0]
    between = answer.text.tokens[rival + 1 : first]
    if rival < first and len(match.mentions) == 1 and "than" in between:
        # "Mars is smaller than Jupiter" answers "which is larger" rightly.
        compared = between[between.index("than") - 1]
        if compared in question.tokens and "not" not in between:
            return Conflict(f"It chooses {quoted(answer.text, rival, rival)} instead.", SOFT)
    return None


def _alternative(match: Match, first: int, last: int) -> tuple[int, int] | None:
    """The span of "X or Y" round a mention, if Y is a rival rather than another name for X."""
    text = match.answer.text
    tokens = text.tokens
    joint = _joint(match, first, last)
    if joint is None:
        return None
    step = 1 if joint > last else -1
    other = joint + step
    while 0 <= other < len(tokens) and _is_padding(tokens[other]):
        other += step
    if not 0 <= other < len(tokens) or match.answer.terms.keys[other] in match.answer.accepted:
        return None
    if other - 1 in match.answer.terms.units:
        other -= 1
    span = min(first, other), max(last, other)
    return span if _is_a_guess(match, (first, last), joint, other) else None


def _is_a_guess(match: Match, mention: tuple[int, int], joint: int, other: int) -> bool:
    text, read = match.answer.text, match.answer.terms
    first, last = mention
    around = set(text.tokens[max(0, min(first, other) - 8) : max(last, other) + 1])
    if not _SECOND_NAME.isdisjoint(around) or "(" in text.before(joint):
        return False
    if not _HEDGES.isdisjoint(around - {"may"}) or " may be " in text.padded:
        return True
    if match.terms.numbers and is_number(read.keys[other]):
        unit = next((read.units[at] for at in range(first, last + 1) if at in read.units), None)
        return unit is None or read.units.get(other, unit) == unit  # not "5 km, or 3 miles"
    if text.written(other, other).isupper() != text.written(last, last).isupper():
        return False  # "deoxyribonucleic acid, or DNA"
    said = [at for at in read.content if not _is_padding(text.tokens[at])]
    if len(said) <= 3 * len(match.content) + 2:
        return True
    # Amid prose, "or" between two common nouns more often gives a second name than a guess.
    names = is_capitalised(text, first) and is_capitalised(text, other)
    three = joint > last + 1 or "," in text.before(first)
    return (names or three) and len(match.answer.own_words) <= 4 * len(match.content) + 2


def _is_padding(token: str) -> bool:
    return token in _PADDING


def _joint(match: Match, first: int, last: int) -> int | None:
    text = match.answer.text
    tokens = text.tokens
    at = first - 1
    while at > 0 and tokens[at] not in _OR and _is_padding(tokens[at]) and not breaks(text, at + 1):
        at -= 1
    if at > 0 and tokens[at] in _OR:
        return at
    at = last + 1
    if at < len(tokens) and match.answer.terms.units.get(last):
        at += 1
    # Through the later items of "X, Y or Z".
    for _ in range(6):
        if at >= len(tokens):
            return None
        if tokens[at] in _OR:
            return at
        if "," not in text.before(at) or tokens[at] in _ENDS_A_LIST:
            return None
        end = min(clause_end(text, at), at + _ITEM_WORDS - 1)
        at = next((place for place in range(at, end + 1) if tokens[place] in _OR), end + 1)
    return None


def _bare_list(match: Match) -> float | None:
    """A ceiling, if the answer is little but short items and the question asks for one thing."""
    text, question = match.answer.text, match.answer.question
    if len(text.tokens) > 40 or not _ITEM_BREAK.search(text.clean):
        return None
    items = _items(match)
    foreign = [item for item in items if all(is_foreign(match, at) for at in item)]
    foreign = [r for r in foreign if match.answer.terms.keys[r[-1]] not in match.answer.accepted]
    if not foreign or any(len(item) > _ITEM_WORDS for item in items):
        return None
    first = match.mentions[0][0]
    kinds = {_kind(match, item[0]) for item in foreign if item[0]}
    if (first and kinds - {_kind(match, first)}) or (match.terms.numbers and kinds - {"number"}):
        return None
    hedges = sum(token in _HEDGES for token in text.tokens) + text.clean.count("?", 1)
    hedges += (
        " 1 of " in text.padded[:20]
        and text.tokens[0] != "1"
        and not _SEVERAL.search(question.padded)
    )
    if (hedges >= 2 or (hedges and len(foreign) >= 2)) and max(map(len, items)) <= len(
        match.content
    ) + 1:
        return FIRM
    if len(foreign) < 2 or _SEVERAL.search(question.padded) or len(kinds) > 1:
        return None
    listed = {at for item in items for at in item}
    if any(
        at not in listed and text.tokens[at] != "and"
        for at in range(items[0][0], items[-1][0])
        if not text.tokens[at].isdigit()
    ):
        return None  # a sentence with commas
    if text.tokens[items[0][0] - 1] in ("in", "at", "by") or (
        items[0][0] > 3 and "and" in text.tokens
    ):
        return None
    address = " where " in question.padded and text.clean.count(",") == len(items) - 1 <= 3
    return None if address else SOFT


def _run_on(match: Match) -> float | None:
    """Names in a row with nothing between them, or a guess to each sentence."""
    text, answer = match.answer.text, match.answer
    if len(text.tokens) > 40 or len(answer.own_words) < 2:
        return None
    foreign = [at for at in answer.own_words if answer.terms.keys[at] not in answer.accepted]
    if len(_MIGHT.findall(text.padded)) >= 2 and len(foreign) <= 8:
        return FIRM if any(not _is_padding(text.tokens[at]) for at in foreign) else None
    only_names = (
        len(answer.own_words) == len(text.tokens) and text.clean.istitle() and "," not in text.clean
    )
    one_word = len(match.terms.keys) == 1 and not {"who", "name"} & set(answer.question.tokens)
    return SOFT if only_names and one_word and len(foreign) >= 4 else None


def _kind(match: Match, at: int) -> str:
    if is_number(match.answer.terms.keys[at]):
        return "number"
    return "name" if is_capitalised(match.answer.text, at) else "word"


def _items(match: Match) -> list[list[int]]:
    text = match.answer.text
    items: list[list[int]] = [[]]
    for at, token in enumerate(text.tokens):
        if token == "and" or (at and _ITEM_BREAK.search(text.before(at))):
            items.append([])
        numbered = (not at or "\n" in text.before(at)) and text.before(at + 1)[:2] in (". ", ") ")
        asked = match.answer.terms.keys[at] in match.answer.asked and not match.in_question
        one_of = text.tokens[at : at + 2] == ["1", "of"]
        if not (_is_padding(token) or asked or one_of or (numbered and token.isdigit())):
            items[-1].append(at)
    return [item for item in items if item]
