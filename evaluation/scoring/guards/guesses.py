"""The reference as one guess among several, or as a step on the way to another answer."""

import re

from ..matching.clauses import clause_end, clauses, quoted, sentence_at
from ..matching.conclusion import stated_from
from ..matching.lexicon import FUNCTION_WORDS, OR, words
from ..matching.match import SHORT, Match
from ..matching.terms import is_capitalised, is_number
from .base import FIRM, SOFT, Conflict, is_unaccepted

Item = list[int]
_HEDGES = words(
    "either maybe perhaps possibly probably could might may guess guesses possibilities "
    "candidates options possible unsure sure likely"
)
_FILLER = FUNCTION_WORDS | words("therefore thus clearly definitely indeed simply actually 1 no")
_PADDING = _HEDGES | FUNCTION_WORDS | OR | words("answer answers think else even im not id say")
_OFFERS = _HEDGES | OR
_LINKS = _OFFERS | words("and it be also else even")
_SECOND_NAME = words("known called simply aka referred synonym means")
_NO_CONCLUSION = words("not based correct")
_ASKS_SEVERAL = re.compile(
    r" (?:are|were|list|names|types|kinds|examples?|cast|members|countries|ways|and|[2-9]) "
    r"|^ (?:what|which|name)(?: \w+)? \w{2,}[^su]s "
)
_ITEM_BREAK = re.compile(r"[,;/\n?、，]|\. ")
_PLACED = re.compile(r"[^,]+(?:, [^,]+){1,2}")  # as "Ottawa, Ontario, Canada"
_LONGEST = 40  # tokens; in more, alternatives are mostly other names for one thing


def other_conclusion(match: Match) -> Conflict | None:
    """The reference is named, yet "the answer is Sydney", or "the capital is Sydney"."""
    text = match.answer.text
    if len(match.terms.keys) > SHORT or not match.mentions:
        return None
    first = stated_from(text)
    if first is None or match.mentions[-1][1] >= first or text.tokens[first] in _NO_CONCLUSION:
        stated = _in_the_questions_words(match)
    else:
        stated = range(first, min(sentence_at(text, first).stop, first + 6))
    at = next((at for at in stated if text.tokens[at] not in _FILLER and _is_alike(match, at)), 0)
    return Conflict(f"It settles on {quoted(text, at, clause_end(text, at, 3))}.") if at else None


def _in_the_questions_words(match: Match) -> range:
    """The name after "the capital is", where the reference only has something else said of it."""
    answer, (_, last) = match.answer, match.mentions[0]
    tokens, keys = answer.text.tokens, answer.terms.keys
    if len(match.mentions) > 1 or len(tokens) > _LONGEST or tokens[last + 1 : last + 2] != ["is"]:
        return range(0)
    for clause in clauses(answer.text, ["but", "while"]):
        said = [at for at in answer.terms.content if at in clause]
        asked = sum(keys[at] in answer.asked for at in said)
        if last not in clause and asked == len(said) - 1 > 0 and tokens[said[-1] - 1] == "is":
            return range(said[-1], said[-1] + is_capitalised(answer.text, said[-1]))
    return range(0)


def several_guesses(match: Match) -> Conflict | None:
    """The reference in a row of short items of its own sort, where one thing was asked for."""
    text = match.answer.text
    if match.missing or len(text.tokens) > _LONGEST or not OR.isdisjoint(match.reference.tokens):
        return None
    if len(match.mentions) != 1 or not _SECOND_NAME.isdisjoint(text.tokens):
        return None
    hedged = " 1 of " in text.padded or not _OFFERS.isdisjoint(text.tokens)
    if not hedged and len(_ITEM_BREAK.findall(text.clean)) < 2:
        return None
    row = _row(match)
    if ceiling := _ceiling(match, row):
        said = quoted(text, row[0][0], row[-1][-1])
        return Conflict(f"It offers several guesses: {said}.", ceiling, firm=True)
    return None


def _row(match: Match) -> list[Item]:
    """The reference's item and those beside it, with only commas, "or" and hedges between."""
    tokens, own = match.answer.text.tokens, match.mentions[0][0]
    rows: list[list[Item]] = []
    for item in _items(match):
        between = range(rows[-1][-1][-1] + 1, item[0]) if rows else [0]
        apart = any(tokens[at] not in _LINKS and not tokens[at].isdigit() for at in between)
        if not rows or apart or "(" in match.answer.text.before(item[0]):
            rows.append([])
        rows[-1].append(item)
    return next((row for row in rows if row[0][0] <= own <= row[-1][-1]), [])


def _ceiling(match: Match, row: list[Item]) -> float | None:
    text = match.answer.text
    others = sum(_is_a_guess(match, item) for item in row)
    if not others or max(map(len, row)) > len(match.content) + 1:
        return None
    hedges = sum(token in _HEDGES for token in text.tokens) + text.clean.count("?", 1)
    hedges += " 1 of " in text.padded
    offers = not OR.isdisjoint(text.tokens[row[0][0] : row[-1][-1]])
    if offers and (hedges or others > 1 or not _is_a_second_name(match)):
        return FIRM
    if hedges + min(others - 1, hedges) >= 2:
        return FIRM
    return SOFT if others > 1 and _is_a_bare_list(match, row) else None


def _is_a_second_name(match: Match) -> bool:
    """As "oxygen, or O2". Amid prose too, "or" more often gives a second name than a guess."""
    text = match.answer.text
    prose = len(text.tokens) > 2 * len(match.content) + 4
    return not match.terms.numbers and (prose or ", or " in text.clean or "(" in text.clean)


def _is_a_bare_list(match: Match, row: list[Item]) -> bool:
    text, question = match.answer.text, match.answer.question
    if _ASKS_SEVERAL.search(question.padded) or row[0][0] > 3 or row[-1][-1] + 1 < len(text.tokens):
        return False
    leads = match.mentions[0][0] == row[0][0] or " where " in question.padded
    placed = leads and is_capitalised(text, row[-1][0]) and _PLACED.fullmatch(text.clean)
    return not placed and text.tokens[row[0][0] - 1] not in ("in", "at", "by")


def _is_a_guess(match: Match, item: Item) -> bool:
    units, own = match.answer.terms.units, match.mentions[0]
    unit = units.get(own[0]) or units.get(own[0] + 1)
    if unit and units.get(item[0], unit) != unit:
        return False  # "5 km, or 3 miles"
    return _is_alike(match, item[0]) and not any(own[0] <= at <= own[1] for at in item)


def _is_alike(match: Match, at: int) -> bool:
    """Whether a new word could be an answer of the reference's sort: a number, a name, a noun."""
    text, keys, own = match.answer.text, match.answer.terms.keys, match.mentions[0][0]
    if not (is_unaccepted(match, at) or (match.in_question and keys[at] != keys[own])):
        return False
    if is_number(keys[at]) != is_number(keys[own]):
        return False
    named = is_capitalised(match.reference, match.content[0]) and is_capitalised(text, own)
    return not named or is_capitalised(text, at)


def _items(match: Match) -> list[Item]:
    """Each run of the answer's own words."""
    text, read = match.answer.text, match.answer.terms
    items: list[Item] = [[]]
    first, last = match.mentions[0]
    for at, token in enumerate(text.tokens):
        asked = read.keys[at] in match.answer.asked and not match.in_question
        own = first <= at <= last or not (token in _PADDING or asked or _is_numbering(match, at))
        if not own or _ITEM_BREAK.search(text.before(at)) or "(" in text.before(at):
            items.append([])
        items[-1] += [at] * own
    return list(filter(None, items))


def _is_numbering(match: Match, at: int) -> bool:
    text = match.answer.text
    if text.tokens[at : at + 2] == ["1", "of"]:
        return True
    opens = not at or "\n" in text.before(at)
    return opens and text.tokens[at].isdigit() and text.before(at + 1)[:2] in (". ", ") ")
