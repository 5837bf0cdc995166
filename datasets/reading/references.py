"""References, facts and context, in the shapes that people write them."""

import re
from datetime import date, timedelta
from typing import Any

from .cells import Cells, dig, is_blank
from .faults import BadRow, listed, quoted
from .literals import looks_like_list, parse_list, parse_nested

OR, AND = "<OR>", "<AND>"

_AFTER_HASHES = re.compile(r"(?:\A|\n)#### ?([^\n]{1,100})\s*\Z")
_ASKS_A_DATE = re.compile(r"\b(when|date|day)\b", re.IGNORECASE)
_LONGEST_ALIAS = 100


def read_expected(value: Any, cells: Cells) -> tuple[str, ...]:
    """A cell meant for one reference. There `[1, 2]` is an answer, and `['a', 'b']` is two."""
    if type(value) is not str:
        return read_references(value, cells)
    if value[:1] == "{" and _texts_of(nested := parse_nested(value), sure=True):
        return read_references(nested, cells)
    if (
        value.lstrip()[:1] in ("[", "a")
        and (found := parse_list(value, bare_items=False)) is not None
    ):
        cells.note("A list in the reference cell was read as several accepted references")
        return _filled(found, cells)
    return _split(value, cells)


def read_references(value: Any, cells: Cells, *, verbatim: bool = False) -> tuple[str, ...]:
    if type(value) is list:
        return _filled(value, cells)
    if value is None:
        return ()
    if isinstance(value, str):
        value = _parse(value, cells)
    if isinstance(value, str) and not verbatim and (lines := _short_lines(value)):
        cells.note("Each line of a cell of references was read as one reference")
        return tuple(part for line in lines for part in _split(line, cells))
    if isinstance(value, dict):
        found = _texts_of(value)
        if found is None and value:
            raise BadRow(
                f"the reference is an object with {listed(list(value))}. "
                "Name the part to use, as in --map expected_output=COLUMN.PART."
            )
        return tuple(dict.fromkeys(_filled(found or [], cells)))
    return _filled(value, cells) if isinstance(value, list | tuple) else _split(value, cells)


def final_answer(solution: str) -> str:
    """Of a worked solution: GSM8K's `#### 18`, or the last `\\boxed{…}`, as MATH has it."""
    if "####" in solution and (found := _AFTER_HASHES.search(solution)):
        return found[1].strip()
    rest = (
        solution.replace("\\fbox", "\\boxed").rpartition("\\boxed")[2] if "box" in solution else ""
    )
    if len(rest) >= len(solution):
        return ""
    if not rest.lstrip().startswith("{"):
        return rest.partition("$")[0].strip() if rest[:1] == " " else ""
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", rest):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return rest[rest.index("{") + 1 : brace.start()].strip()
    return ""


def note_doubts(reference: str, question: str, cells: Cells) -> None:
    """What a spreadsheet may have done to a reference, and only its author can tell."""
    if "\n" in reference and _short_lines(reference):
        cells.note(f"References of several lines were kept whole; {OR} separates references")
    is_serial = len(reference) == 5 and reference.isdecimal() and "10000" < reference < "60000"
    if is_serial and _ASKS_A_DATE.search(question):
        day = date(1899, 12, 30) + timedelta(int(reference))
        cells.notes.add_once(
            "serial",
            f"The reference {reference} in row {cells.row} may be a spreadsheet's serial number "
            f"for {day}. It stays a number; if it is a date, format its column as dates",
        )


def is_answer_object(value: Any) -> bool:
    return _texts_of(value, sure=True) is not None


def _short_lines(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return lines if len(lines) > 1 and max(map(len, lines)) <= _LONGEST_ALIAS else []


def read_facts(value: Any, cells: Cells) -> str:
    if isinstance(value, str) and looks_like_list(value):
        value = parse_list(value) or value
    if not isinstance(value, list):
        return cells.text(value)
    if len(value) > 1:
        cells.note("A list of facts was read as facts that an answer must all hold")
    facts = (OR.join(_filled([fact], cells)) for fact in value)
    return AND.join(fact for fact in facts if fact)


def read_context(value: Any, cells: Cells) -> str:
    if isinstance(value, str) and (looks_like_list(value) or value == "[]"):
        passages = parse_list(value)
        value = value if passages is None else passages
    if isinstance(value, list):
        return cells.text("\n\n".join(cells.text(part) for part in value if not is_blank(part)))
    return cells.text(value)


def _parse(text: str, cells: Cells) -> Any:
    if (found := parse_list(text)) is not None:
        return found
    nested = parse_nested(text)
    if isinstance(nested, list) or _texts_of(nested):
        return nested
    if looks_like_list(text):
        raise BadRow(f"{quoted(text)} starts like a list, but its quotes or brackets do not close.")
    if OR not in text and (";" in text or "|" in text or (text[:1] == "[" and "," in text)):
        cells.note(f"References that may be several were kept whole; {OR} separates references")
    return text


def _texts_of(value: Any, *, sure: bool = False) -> list[Any] | None:
    """The references in TriviaQA's and SQuAD's answer objects."""
    if not isinstance(value, dict):
        return None
    parts = {str(key).lower(): part for key, part in value.items()}
    if "aliases" in parts or ("value" in parts and not sure):
        return [parts.get("value"), parts.get("aliases")]
    if "text" in parts and ("answer_start" in parts or not sure):
        return [parts["text"]]
    return None


def _split(value: Any, cells: Cells) -> tuple[str, ...]:
    text = cells.text(value)
    if OR in text:
        return tuple(part for part in map(str.strip, text.split(OR)) if part)
    return (text,) if text.strip() else ()


def _filled(values: list[Any] | tuple[Any, ...], cells: Cells) -> tuple[str, ...]:
    if cells.are_clean(values):
        return tuple(filter(str.strip, values))
    found: list[str] = []
    for value in values:
        if isinstance(value, list):
            found += _filled(cells.plain(value), cells)
        elif isinstance(value, dict):
            found += read_references(cells.plain(dig(value, "text") or value), cells)
        else:
            found.append(cells.text(value))
    return tuple(filter(str.strip, found))
