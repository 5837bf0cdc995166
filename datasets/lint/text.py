"""How lint compares and quotes texts."""

import re

from datasets.search.words import folded
from datasets.tasks.state import TaskState, plain_spacing

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# A sign or an operator is a token too: x+1 is not x-1, and C is not C++.
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
    r"|(?<![^\W\d_]{2})-|[^\w\s.,;:!?'\"‘’“”()\[\]\-–—…。？，、]"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_LONG_WORD = re.compile(r"[^\W\d_][a-zß-ÿа-я]{2,}")
ARTICLES = ("a", "an", "the")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_THOUSANDS.sub("", folded(text)))


def phrase(text: str) -> str:
    """Tokens between spaces, so that `in` finds whole words only. Empty if there are none."""
    words = tokens(text)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return f" {' '.join(words)} " if words else ""


def option_text(text: str) -> str:
    """A word's capital means nothing. A symbol's does: Aa is not AA."""
    return _LONG_WORD.sub(lambda word: word[0].lower(), plain_spacing(text)).removesuffix(".")


def answer_texts(task: TaskState) -> list[str]:
    return [task.options.get(answer, answer) for answer in task.accepted]


def quoted(text: str, width: int = 70) -> str:
    text = plain_spacing(text[: 4 * width])
    return f"“{text if len(text) <= width else text[: width - 1] + '…'}”"
