"""The commonest answers, read without tokens. Each reads as the full reader would read it."""

import re

from .pick import LETTERS, Pick

STATED = "The answer states this option as its choice."
_ALONE = "The answer is the option alone."
_BARE = {
    before + shown + after: Pick(letter, (), (len(before), len(before) + 1), _ALONE, 0.999)
    for letter in LETTERS
    for shown in (letter, letter.lower())
    for before, closing in (("", ""), (" ", ""), ("(", ")"), ("**", "**"), ("", "."), ("", ")"))
    for after in (closing, closing + "\n")
}
_CLOSING = re.compile(
    r"(?:^ ?|\n|[a-z)]\.  ?)(?:(?:Therefore|Thus|So), t|T)he (?:correct )?answer is "
    r"(?P<label>\([A-Z]\)|[A-Z])\.?\s*$|(?:^|\n)Answer: (?P<short>[A-Z])\.?\s*$"
)
# Signs of an earlier pick, hidden reasoning or a new question, which need the full reader.
_MORE_TO_WEIGH = ("answer", "boxed", "final", "question", "problem", "?", "<", "[", "~", ":\n", "◁")
_OPENS_WITH_PROSE = re.compile(r"\s*(?:[A-Za-z']{1,20},? ){4}")


def read_quickly(response: str, size: int) -> Pick | None:
    pick = _BARE.get(response) if len(response) < 7 else _closing_statement(response)
    return pick if pick and pick.option and ord(pick.option) - ord("A") < size else None


def _closing_statement(response: str) -> Pick | None:
    found = _CLOSING.search(response, max(len(response) - 60, 0))
    if found is None:
        return None
    if head := response[: found.start()].lower():
        if not _OPENS_WITH_PROSE.match(head) or any(sign in head for sign in _MORE_TO_WEIGH):
            return None
        if "\nq" in head or "\nhuman" in head or "\nuser" in head or head.endswith(("if", "not")):
            return None
    group = "label" if found["label"] else "short"
    return Pick(found[group].strip("()"), (), found.span(group), STATED, 0.997)
