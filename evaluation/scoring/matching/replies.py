"""Yes or no, however it is said."""

import re

from ..text import Text
from .lexicon import NEGATIONS, words
from .refusals import declines
from .terms import terms

_YES = words("yes true correct yeah yep oui ja sí")
_NO = words("no false incorrect nope non nein")
_STATED = re.compile(r" (?:answer|statement|claim|that|this|it|thats|its|so)(?: is| would be)? $")
_GOES_ON = words("it they he she because that there this i you we")
_SENTENCE = re.compile(r"[.!?\n]")


def polarity(text: Text) -> bool | None:
    """For a text that opens with a plain yes or no."""
    first = text.tokens[0] if text.tokens else ""
    if first not in _YES and first not in _NO:
        return None
    gap = text.before(1)
    alone = len(text.tokens) == 1 or gap != " " or text.tokens[1] in _GOES_ON
    return first in _YES if alone and gap[:1] not in ("?", "-", "/") else None


def reply(answer: Text, question: Text) -> tuple[bool, int] | None:
    """What an answer to a yes-or-no question says, and the token that says it."""
    tokens = answer.tokens
    for at in range(len(tokens) - 1, 0, -1):
        if tokens[at] in _YES or tokens[at] in _NO:
            closes = at + 1 == len(tokens) or answer.before(at + 1) != " "
            lead = f" {' '.join(tokens[max(0, at - 3) : at])} "
            alone = _SENTENCE.search(answer.before(at)) and at + 1 == len(tokens)
            if closes and tokens[at] != "correct" and (alone or _STATED.search(lead)):
                return tokens[at] in _YES, at
    if (opening := polarity(answer)) is not None:
        return opening, 0
    return None if declines(answer) else _restated(answer, question)


def _restated(answer: Text, question: Text) -> tuple[bool, int] | None:
    """ "A whale is not a fish", asked whether it is."""
    asked, read = terms(question), terms(answer)
    end = _SENTENCE.search(answer.clean)
    length = sum(start < end.start() for start in answer.starts) if end else len(answer.tokens)
    wanted = {asked.keys[at] for at in asked.content}
    if not wanted or not wanted <= set(read.keys[:length]) or length > len(asked.keys) + 3:
        return None
    if not NEGATIONS.isdisjoint(question.tokens) or answer.clean.endswith("?"):
        return None
    denials = [at for at in range(length) if answer.tokens[at] in NEGATIONS]
    return (False, denials[0]) if denials else (True, 0)
