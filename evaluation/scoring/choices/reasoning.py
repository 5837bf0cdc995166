"""The parts of a response that are not its answer: hidden reasoning, and runaway text."""

import re

_NAME = r"(?:think|thinking|thought|thoughts|reasoning|scratchpad|seed:think)"
_TAG = re.compile(
    rf"<(?P<close>/)?{_NAME}(?: [^<>\n]{{0,80}})?>|[\[◁](?P<shut>/)?think[\]▷]"
    r"|<\|(?:begin_of_thought|(?P<end>end_of_thought))\|>"
    r"|<\|channel\|>(?:analysis|(?P<final>final))<\|message\|>",
    re.IGNORECASE,
)
_STRUCK = re.compile(r"~~[^~\n]{1,200}~~")
_ANSWER_FOLLOWS = re.compile(r"[:*\s]{0,6}(?:the )?answer\b", re.IGNORECASE)
_NEXT_QUESTION = re.compile(
    r"\n[ \t#*]{0,8}(?:(?:next |new )?(?:question|problem|q|frage|pregunta|问题|human|user)"
    r" ?\d{0,3}[*]{0,2} ?[:：]|(?:question |q)\d{1,3}\b|the following are multiple.choice)"
    r"|<\|(?:im_end|im_start|endoftext|eot_id|end|user)\|>|</s>|\[INST\]"
    r"|\n[^\n?]{10,300}\?\s{1,4}(?:options:\s{1,4})?\(?A[.)] [^\n]{1,200}\n\(?B[.)] ",
    re.IGNORECASE,
)


def without_reasoning(response: str) -> str:
    """The response with reasoning and struck-out text blanked, so that offsets still hold."""
    if "~~" in response:
        response = _STRUCK.sub(lambda struck: " " * len(struck[0]), response)
    hidden: list[tuple[int, int]] = []
    opened: int | None = None
    for tag in _TAG.finditer(response):
        if tag.lastgroup is None:
            opened = tag.start() if opened is None else opened
        elif opened is None:  # chat templates often hold the opening tag themselves
            hidden = [(0, tag.end())]
        else:
            hidden.append((opened, tag.end()))
            opened = None
    parts: list[str] = []
    kept = 0
    for start, end in hidden:
        parts += response[kept:start], "\n".rjust(end - start)
        kept = end
    return "".join(parts) + response[kept:opened]


def next_questions(text: str) -> list[int]:
    """Where the model may have gone on to a question of its own."""
    found = list(_NEXT_QUESTION.finditer(text))
    # "Question 2: The answer is..." goes through the prompt's examples, and ends on the real one.
    if any(mark[0][0] == "\n" and _ANSWER_FOLLOWS.match(text, mark.end()) for mark in found):
        return []
    return [mark.start() for mark in found]
