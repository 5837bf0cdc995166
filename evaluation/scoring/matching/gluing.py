"""Text copied from a web page loses the spaces round its links, and keeps its footnote marks."""

import re

from ..text import Text, once_per_text

_JOINERS = "and|in|by|of|for|on|is|was|as|from|who|with|at|the|to|which|that|are"
JOINERS = tuple(_JOINERS.split("|"))
_SUSPECT = re.compile(r"[A-Z1-9](?:(?<=[a-z)\"].)|\d{4})")
_GLUED = re.compile(
    r"\b([a-z]{2,30}+)(?=[A-Z][A-Za-z]|\d\d)"
    r"|(?<=[a-z]{3})(and|in|by|of|on|as|from|with)(?=[A-Z][a-z]|\d{4})"
    r"|(?<=[A-Z]{2})(and|in|by|of|for|was)\b"
)
_FOOTNOTE = re.compile(r"[1-9](?:(?<=[a-z]{3}.)|(?<=[)\"].))[1-9]{0,3}(?=[.,;:]|\s|$)")
_FOOTNOTED_YEAR = re.compile(r"(?<![\d,.$])((?:1\d|20)\d\d)[1-5]{1,3}(?=[.,;](?!\d)|\s|$)")
_DATED = re.compile(r"(?:\b(?:in|on|of|since|until|from|to|and|early|late|[A-Z][a-z]+)|\d,) $")
# Where a space was added after every full stop, sentences end in two and "1.7" reads "1. 7".
_SPLIT_DECIMAL = re.compile(r"(?<=\d)\. (?=\d)")
_PROSE = 40  # characters; a shorter answer was not copied from a page


def unglued(answer: Text) -> tuple[Text, bool]:
    """The answer repaired, and whether it had lost spaces."""
    repaired, glued = _repaired(answer)
    return Text(repaired) if repaired != answer.clean else answer, glued


@once_per_text
def _repaired(answer: Text) -> tuple[str, bool]:
    text = _SPLIT_DECIMAL.sub(".", answer.clean) if ".  " in answer.clean else answer.clean
    if len(text) < _PROSE or not _SUSPECT.search(text):
        return text, False
    text, glued = _GLUED.subn(r" \g<0> ", text)
    return _FOOTNOTED_YEAR.sub(_year, _FOOTNOTE.sub(" ", text)), bool(glued)


def _year(found: re.Match[str]) -> str:
    lead = found.string[max(0, found.start() - 12) : found.start()]
    return found[1] if _DATED.search(lead) else found[0]
