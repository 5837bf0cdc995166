"""The parts of a response that are not its answer: hidden reasoning, and runaway text."""

import re

from ..cleaning import END_OF_TURN, reasoning_spans

_STRUCK = re.compile(r"~~[^~\n]{1,200}~~")
_ANSWER_FOLLOWS = re.compile(r"[:*\s]{0,6}(?:the )?answer\b", re.IGNORECASE)
_NEXT_QUESTION = re.compile(
    r"\n[ \t#*]{0,8}(?:(?:next |new )?(?:question|problem|q|frage|pregunta|问题|human|user)"
    r" ?\d{0,3}[*]{0,2} ?[:：]|(?:question |q)\d{1,3}\b|the following are multiple.choice)"
    rf"|{END_OF_TURN.pattern}"
    r"|\n[^\n?]{10,300}\?\s{1,4}(?:options:\s{1,4})?\(?A[.)] [^\n]{1,200}\n\(?B[.)] ",
    re.IGNORECASE,
)


def without_reasoning(response: str) -> str:
    """The response with reasoning and struck-out text blanked, so that offsets still hold."""
    if "~~" in response:
        response = _STRUCK.sub(lambda struck: " " * len(struck[0]), response)
    parts: list[str] = []
    kept = 0
    for start, end in reasoning_spans(response):
        parts += response[kept:start], "\n".rjust(end - start)
        kept = end
    return "".join(parts) + response[kept:]


def next_questions(text: str) -> list[int]:
    """Where the model may have gone on to a question of its own."""
    found = list(_NEXT_QUESTION.finditer(text))
    # "Question 2: The answer is..." goes through the prompt's examples, and ends on the real one.
    if any(mark[0][0] == "\n" and _ANSWER_FOLLOWS.match(text, mark.end()) for mark in found):
        return []
    return [mark.start() for mark in found]
