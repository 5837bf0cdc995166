"""Yes or no, valid or invalid and their like, however they are said."""

import re
from collections.abc import Iterator

from ..matching.clauses import clauses, quoted
from ..matching.conclusion import stated_from
from ..matching.lexicon import FUNCTION_WORDS, NEGATIONS, NO, YES, words
from ..matching.refusals import declines
from ..matching.replies import polarity
from ..matching.terms import terms
from ..text import Text
from .ruling import LIKELY, RIGHT, UNLIKELY, WRONG, Ruling

Said = tuple[bool, int, int]  # yes or no, and the first and last token that say it
_POLES = words(
    "valid plausible possible acceptable consistent grammatical safe likely supported relevant "
    "accurate equal legal ethical"
)
_WORDS = YES | NO | {lead + word for word in _POLES for lead in ("", "un", "in", "im", "il", "ir")}
_REVERSED = re.compile("^(?:un|i[nmlr]|non)")
_OPEN_QUESTION = ("what ", "which ", "who ")  # there "Yes" is a band, and "False" a value
_ASKS_A_VERDICT = words("yes true false evaluate expression boolean")
_LEADS_UP = words("is be to so thats its therefore thus hence say ist est es")
_SUPPOSES = words("whether if suppose assume says said claims asks check determine")
_DENIES = NEGATIONS | words("none nobody nothing hardly")
_SETS_ASIDE = words("because since as but although though which that")
_EMPHASIS = words(
    "absolutely certainly definitely indeed sure affirmative course right correct all"
)


def suits(reference: Text) -> bool:
    tokens = reference.tokens
    return len(tokens) <= 3 and (tokens[-1] in _WORDS or "".join(tokens) in _WORDS)


def rule(answer: Text, question: Text, reference: Text, tolerance: float | None) -> Ruling | None:
    if not (pole := _pole(reference, question)):
        return None
    word, wanted = pole
    plainly = _of_quality(answer, word, question) if word else _in_a_word(answer)
    said = plainly or (None if word else _in_other_words(answer, question))
    if said is None:
        return None if word else Ruling(UNLIKELY, "yes_no", "No yes or no could be read.")
    read = f"{'Yes' if said[0] else 'No'}: {quoted(answer, *said[1:])}"
    if said[0] == wanted:
        return Ruling(RIGHT if plainly else _sure_of(answer), "yes_no", read)
    reason = f"It says {quoted(answer, *said[1:])} where the reference says “{reference.clean}”."
    return Ruling(WRONG if plainly else 1 - _sure_of(answer), "yes_no", read, reason)


def reply(answer: Text, question: Text) -> Said | None:
    """What an answer to a yes-or-no question says, in a word or by restating the question."""
    return _in_a_word(answer) or _in_other_words(answer, question)


def _in_other_words(answer: Text, question: Text) -> Said | None:
    asked = _POLES.intersection(question.tokens)
    said = _of_quality(answer, min(asked), question) if len(asked) == 1 else None
    return said or _restated(answer, question)


def _sure_of(answer: Text) -> float:
    """A long answer may restate the question only on its way to another conclusion."""
    return 0.95 if len(answer.tokens) <= 30 else LIKELY


def _pole(reference: Text, question: Text) -> tuple[str, bool] | None:
    """The quality that the reference affirms or denies ("" for a plain yes or no), and which."""
    *before, word = reference.tokens
    if (plain := polarity(reference)) is not None and (not before or not word.isascii()):
        named = question.normal.startswith(_OPEN_QUESTION)
        return None if named and _ASKS_A_VERDICT.isdisjoint(question.tokens) else ("", plain)
    base = word if word in _POLES else _REVERSED.sub("", word)
    if base in _POLES and before in ([], ["not"]):
        return base, (base == word) != bool(before)
    return None


def _in_a_word(answer: Text) -> Said | None:
    """A yes or no that is stated as the answer, closes the reply, or opens it."""
    tokens = answer.tokens
    start = stated_from(answer)
    if start is not None and (stated := polarity(answer, start)) is not None:
        return stated, start, start
    opening = polarity(answer)
    closing = next(_verdicts(answer), None)
    # "No, that is correct" and "Yes, the claim is false" are told by their opening.
    if closing and (opening is None or tokens[closing[2]] in ("yes", "no")):
        return closing
    if opening is not None:
        return opening, 0, 0
    if len(tokens) <= 3 and not _EMPHASIS.isdisjoint(tokens):
        return NEGATIONS.isdisjoint(tokens), 0, len(tokens) - 1
    return None


def _verdicts(answer: Text) -> Iterator[Said]:
    """As "so it is false" or "that is not true", the last first."""
    tokens = answer.tokens
    for clause in reversed(clauses(answer)):
        at = clause[-1]
        if (tokens[at] in YES or tokens[at] in NO) and _SUPPOSES.isdisjoint(tokens[clause[0] : at]):
            before = tokens[max(clause[0], at - 2) : at]
            denied = not NEGATIONS.isdisjoint(before)
            if at and (denied or not before or not _LEADS_UP.isdisjoint(before)):
                yield (tokens[at] in YES) != denied, at - len(before), at


def _of_quality(answer: Text, word: str, question: Text) -> Said | None:
    """The last time that the quality is affirmed or denied: "not plausible" is "implausible"."""
    tokens = answer.tokens
    for clause in reversed(clauses(answer)):
        said = tokens[clause.start : clause.stop]
        named = [at for at in clause if word in (tokens[at], _REVERSED.sub("", tokens[at]))]
        if len(named) == 1 and _SUPPOSES.isdisjoint(said):
            denials = [at for at in range(clause.start, named[0]) if tokens[at] in _DENIES]
            affirmed = (tokens[named[0]] == word) != (len(denials) % 2)
            return affirmed, min([*denials, *named]), named[0]
    asked_so = word in question.tokens and "or" not in question.tokens
    return _in_a_word(answer) if asked_so else None


def _restated(answer: Text, question: Text) -> Said | None:
    """As "A whale is not a fish", asked whether it is."""
    topic = _topic(question)
    if not topic or declines(answer):
        return None
    keys, tokens = terms(answer).keys, answer.tokens
    for clause in reversed(clauses(answer, _SETS_ASIDE)):
        said = tokens[clause.start : clause.stop]
        if not _SUPPOSES.isdisjoint(said) or "?" in answer.before(clause.stop):
            continue
        if _restates(topic, set(keys[clause.start : clause.stop]), said):
            return sum(token in _DENIES for token in said) % 2 == 0, clause[0], clause[-1]
    return None


def _restates(topic: list[str], keys: set[str], said: list[str]) -> bool:
    """It has the question's words, or "it" for its subject. "It is not" needs none of them."""
    lacking = [key for key in topic if key not in keys]
    pronoun = said[0] in ("it", "its", "he", "she", "they")
    if pronoun and all(token in FUNCTION_WORDS or token in _DENIES for token in said):
        return len(said) > 1
    # The question's last word is what is asked about, so no other may take its place.
    return topic[-1] in keys and len(lacking) <= len(topic) // 4 + 2 * pronoun


def _topic(question: Text) -> list[str]:
    """The telling words of the last sentence that asks something, unless it has a denial."""
    read, asking = terms(question), None
    for clause in clauses(question):
        if asking is None or "?" in question.before(clause.stop):
            asking = clause
    if asking is None or not _DENIES.isdisjoint(question.tokens[asking.start : asking.stop]):
        return []
    return [read.keys[at] for at in read.content if at in asking]
