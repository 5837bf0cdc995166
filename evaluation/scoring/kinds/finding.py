"""The answer in a reply: not the questions that a model makes up after it, and not a loop."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from ..cleaning import END_OF_TURN, without_reasoning
from ..matching.refusals import declines
from ..matching.terms import terms
from ..text import Text, normalise
from .ruling import UNLIKELY, WRONG, Ruling

_ASKER = "q|question|problem|human|user|frage|pregunta|pergunta|domanda|вопрос|问题|问|質問|질문"
_SETTING = "passage|context|title|article|input|example"
_LABELLED = re.compile(
    rf"(?:\n[ \t#*\[]{{0,8}}(?:next |new )?(?:{_ASKER}|{_SETTING}) ?\d{{0,3}}\*{{0,2}} ?[:：\]]"
    r"| (?-i:Q|Question):)(?P<asked>[^\n]{0,600})",
    re.I,
)
_UNLABELLED = re.compile(r"\n(?P<asked>[^\n?:]{10,600}\?)\s{1,4}(?P<label>A:|Answer:)?")
_BARE = re.compile(r"[^\s#*.!:]+(?: [^\s.!:]+)?\s*")  # a word or two, and no heading
_MAY_RUN_ON = re.compile("[:：?\\]]")
_ANSWERED = re.compile(r"[?？]|(?:^|\s)\**(?:a|answer|assistant|output|答案?)\**[:：]|####", re.I)
_WANTS_QUESTIONS = re.compile(
    r"\b(?:write|generate|create|make|give|list|draft|suggest)\b[^.?]{0,60}"
    r"\b(?:questions?|quiz|faqs?|dialog(?:ue)?|conversation|examples?|flashcards?)\b",
    re.I,
)
_SHORTEST_LOOP = 5  # rounds, or numbers counted
_LONGEST_ROUND = 200  # tokens


def the_answer(response: str, question: str) -> str:
    """The reply without its reasoning, and without what runs on after the answer."""
    text = without_reasoning(response).strip()
    if ("<" in text or "[" in text) and (end := END_OF_TURN.search(text, 1)):
        text = text[: end.start()].rstrip()
    if not _MAY_RUN_ON.search(text):
        return text
    return text[: _run_on(text, question)].rstrip()


def _run_on(text: str, question: str) -> int | None:
    """Where the first question of the model's own begins."""
    unlabelled = islice(_UNLABELLED.finditer(text), 20)
    marks = [m for m in unlabelled if m["label"] or _BARE.fullmatch(text, 0, m.start())]
    marks += islice(_LABELLED.finditer(text), 20)
    if not marks or _WANTS_QUESTIONS.search(question):
        return None
    ours = normalise(question)
    for mark in sorted(marks, key=re.Match.start):
        theirs = normalise(mark["asked"])
        if theirs and theirs in ours and not _ANSWERED.search(text, 0, mark.start()):
            continue  # it restates the question before it answers
        leads_on = text[: mark.start()].rstrip("* \n").endswith(":")
        if not leads_on and _ANSWERED.search(text, mark.start("asked"), mark.end() + 1500):
            return mark.start()
    return None


def no_answer(answer: Text, question: Text, references: Sequence[Text]) -> Ruling | None:
    """For a reply that only counts or repeats, in which a short reference may stand by chance."""
    fault = _fault(answer.tokens, question, references) if len(answer.tokens) > 2 else ""
    if not fault or any(_excuses(text, answer) for text in references):
        return None
    named = fault == "repeats itself" and any(text.padded in answer.padded for text in references)
    return Ruling(UNLIKELY if named else WRONG, "no_answer", f"The answer only {fault}.")


def _fault(tokens: list[str], question: Text, references: Sequence[Text]) -> str:
    if _counts(tokens):
        return "" if any(_spans(text, tokens) for text in references) else "counts"
    if _goes_round(tokens, question.tokens, 1):
        return "repeats the question"
    return "repeats itself" if _loops(tokens) else ""


def _excuses(reference: Text, answer: Text) -> bool:
    """Against a sentence, meaning decides. Some tasks accept a reply that says nothing."""
    sentence = len(terms(reference).content) - len(terms(reference).numbers) > 4
    return sentence or reference.padded == answer.padded or declines(reference)


def _counts(tokens: list[str]) -> bool:
    """As "1, 2, 3…", or "Step 1. Step 2…"."""
    if not any(map(str.isdecimal, tokens[len(tokens) // 2 :][:2])):
        return False
    numbers = [int(token) for token in tokens if token.isdecimal() and len(token) < 10]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    return steps + 1 >= max(_SHORTEST_LOOP, 0.8 * len(set(tokens)), 0.8 * len(numbers))


def _spans(reference: Text, tokens: list[str]) -> bool:
    """Whether the reference is itself that count, as "1 to 5" is."""
    numbers = [token for token in tokens if token.isdecimal()]
    return {numbers[0], numbers[-1]} <= set(reference.tokens)


def _loops(tokens: list[str]) -> bool:
    if tokens.count(tokens[0]) < _SHORTEST_LOOP:
        return False
    longest = min(_LONGEST_ROUND, len(tokens) // _SHORTEST_LOOP)
    sizes = (size for size in range(1, longest + 1) if tokens[size] == tokens[0])
    return any(_goes_round(tokens, tokens[:size], _SHORTEST_LOOP) for size in sizes)


def _goes_round(tokens: list[str], unit: list[str], least: int) -> bool:
    """The last round may be cut off, as at a limit on tokens."""
    size = len(unit)
    if not size or len(tokens) < least * size or tokens[:size] != unit:
        return False
    cut = len(tokens) > 2 * size  # so its last word may be, too
    return tokens[size : len(tokens) - cut] == tokens[: len(tokens) - size - cut]
