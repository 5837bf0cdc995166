"""Find the option that an answer commits to."""

import re
from collections.abc import Sequence

from .keys import key_letter
from .pick import LETTERS, Pick

_CUE = re.compile(r"(?i:answer(?: is)?|option is|boxed)[\s:*({]{0,8}([A-Z])\b")


def read_option(response: str, choices: Sequence[str], question: str = "") -> Pick:
    """The option that `response` commits to, with where and how it was read."""
    start = response.rfind("</think>") + 8 if "</think>" in response else 0
    if letter := key_letter(response[start:], choices):
        return Pick(letter, (), (start, len(response)), "The answer is the option alone.", 0.999)
    for cue in reversed(list(_CUE.finditer(response, start))):
        if cue[1] in LETTERS[: len(choices)]:
            return Pick(cue[1], (), cue.span(1), "The answer states its choice.", 0.995)
    return Pick(None, how="The answer names no option.", confidence=0.7)
