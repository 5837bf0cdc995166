"""A task's options: from a list, an object, one cell of text, or the question itself."""

import re
from string import ascii_uppercase as LETTERS
from typing import Any

from . import limits
from .cells import Cells, dig, items
from .faults import BadRow, quoted
from .literals import looks_like_list, parse_list, parse_nested

Options = tuple[str, ...]

_LABEL = re.compile(r"\s*(?:\(([A-Za-z])\)\s*|([A-Za-z])(?:\)\s*|[.:]\s+))(?=\S)")
_MARK_ON_LINE = re.compile(r"^[ \t]*(?:[-*] )?[(\[]?([A-Za-z])[.):\]][ \t]*(?=\S)", re.MULTILINE)
_MARK_IN_LINE = re.compile(r"(?<!\S)(?:\(([A-Za-z])\)|([A-Za-z])\)|([A-Z])[.:](?=\s))\s*")
_NUMBER_IN_LINE = re.compile(r"(?<!\S)\(([1-9])\)\s")
_ANSWER_CUE = re.compile(r"\s(?:Answer|A):\s*\Z", re.IGNORECASE)
_MIGHT_HOLD_OPTIONS = re.compile(r"[Bb][.):\]](?<![^\s(\[]..)")
_SEPARATORS = ("<OR>", "\n", "|", ";")


def read_options(value: Any, cells: Cells) -> tuple[Options, Options]:
    """The options, and the labels that the file gives them, if any."""
    if isinstance(value, str):
        value = _parse(value, cells)
    if value == []:
        return (), ()
    labels: list[Any] = []
    if isinstance(value, dict):
        value, labels = _from_object(value)
    elif isinstance(value, list) and isinstance(value[0], dict):
        labels = [dig(option, "label") or dig(option, "key") for option in value]
        value = [_text_of(option) for option in value]
    elif not isinstance(value, list | tuple):
        if cells.text(value):
            raise BadRow(f"the options are {quoted(value)}, not a list.")
        return (), ()
    options = list(value if cells.are_clean(value) else map(cells.text, value))
    while options and not options[-1].strip():  # a gap in the middle stays: it holds a letter
        options.pop()
    if len(options) > limits.MAX_OPTIONS:
        raise BadRow(f"there are {len(options)} options; the limit is {limits.MAX_OPTIONS}.")
    return tuple(options), tuple(map(str.strip, map(cells.text, labels)))


def options_in(question: str) -> Options:
    """Options lettered from A at the end of a question, one a line or all on one."""
    if not _MIGHT_HOLD_OPTIONS.search(question):
        return ()
    question = _ANSWER_CUE.sub("", question)
    return _lettered(question, _MARK_ON_LINE) or _lettered(question, _MARK_IN_LINE)


def numbered_options_in(question: str) -> Options:
    """ARC's CSV files number some options: `(1) rock (2) sand (3) clay`."""
    parts = _NUMBER_IN_LINE.split(question) if "(3)" in question else []
    if len(parts) < 7 or parts[1::2] != [str(n) for n in range(1, len(parts) // 2 + 1)]:
        return ()
    options = tuple(map(str.strip, parts[2::2]))
    return options if all(options) and "?" not in options[-1] else ()


def _lettered(text: str, pattern: re.Pattern[str]) -> Options:
    runs: list[list[re.Match[str]]] = []
    for mark in pattern.finditer(text):
        letter = mark[mark.lastindex or 0].upper()
        if runs and letter == LETTERS[len(runs[-1]) :][:1]:
            runs[-1].append(mark)
        elif letter == "A":
            runs.append([mark])
    # The last run, since worked examples come before the question.
    marks = next((run for run in reversed(runs) if len(run) > 1), None)
    if not marks:
        return ()
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    options = [text[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=True)]
    options[-1] = options[-1].partition("\n")[0].strip()
    if pattern is _MARK_IN_LINE:
        options = [option.rstrip(",;") for option in options]
    return tuple(options) if all(options) else ()


def _parse(text: str, cells: Cells) -> Any:
    if text.strip() in ("", "None", "null", "nan", "NaN", "N/A", "n/a", "-"):
        return []
    found = parse_list(text)
    if found is None:
        found = parse_nested(text)
    if found is not None:
        return found
    if looks_like_list(text):
        raise BadRow(f"the options {quoted(text)} start like a list that does not close properly.")
    if _LABEL.match(text) and (lettered := options_in(text)):
        return list(lettered)
    text = text.strip()
    separator = next((s for s in _SEPARATORS if s in text), None)
    if separator is None and not re.search(r"\d,\d{3}", text):  # 1,000 is one option
        separator, text = ",", text.removeprefix("[").removesuffix("]")
    if separator is None or separator not in text:
        raise BadRow(f"the options are {quoted(text)}, not a list.")
    cells.note(f"Options in one cell were split at {separator!r}")
    return [option.strip() for option in text.split(separator)]


def _from_object(value: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    if isinstance(value.get("text"), list):
        return value["text"], items(value.get("label"))
    labels = list(value)
    if all(len(str(label)) == 1 for label in labels):  # an object's keys have no order
        labels.sort(key=str)
    if any(isinstance(option, list | dict) for option in value.values()):
        raise BadRow("the options are an object of an unknown shape. Give them as a list.")
    return [value[label] for label in labels], labels


def _text_of(option: Any) -> Any:
    for name in ("text", "value", "content"):
        if dig(option, name) is not None:
            return option[name]
    raise BadRow("an option is an object with no `text`.")


def without_letters(options: Options) -> Options | None:
    """`A. Paris`, `B. Rome` as `Paris`, `Rome`; None unless each has its own letter."""
    texts = []
    for letter, option in zip(LETTERS, options, strict=False):
        label = _LABEL.match(option)
        if not label or (label[1] or label[2]).upper() != letter:
            return None
        texts.append(option[label.end() :])
    return tuple(texts)
