"""A reply to an aspect: read from JSON, a form or a cell, and written to a cell. No Django."""

import json
import re
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.text import storable
from review.ledger.scorecards.aspects import Aspect, as_number

LONGEST_TEXT, MOST_SPANS = 10_000, 100
NONE = "(none)"  # in a cell: it was asked, and no option applies
_YES_NO = {
    **dict.fromkeys("yes y true t 1 1.0 wahr vrai ja oui sí si ✓".split(), True),
    **dict.fromkeys("no n false f 0 0.0 falsch faux nein non ✗".split(), False),
}


def value_for(aspect: Aspect, given: Any, response: str = "") -> Any:
    """As it is stored, or None for no reply. Spans are checked against the stored `response`."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return None
    if aspect.kind == "spans":
        return _spans(aspect, given, response)
    readers = {"yes_no": _yes_no, "scale": _step, "one_of": _option, "any_of": _options}
    return readers.get(aspect.kind, _text)(aspect, given)


def cell_for(value: Any) -> Any:
    """What `value_for` reads back as the same."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, list):
        return value
    if any(not isinstance(item, str) or re.search("[;,|]", item) for item in value):
        return json.dumps(value, ensure_ascii=False)
    return "; ".join(value) or NONE


def _refusal(aspect: Aspect, given: Any, wanted: str = "") -> UserError:
    wanted = wanted or f"one of {', '.join(map(str, aspect.values))}"
    return UserError(f"{aspect.name} takes {wanted}; not {str(given)[:80]!r}.")


def _yes_no(aspect: Aspect, given: Any) -> bool:
    said = _YES_NO.get(str(given).strip().casefold())
    if said is None:
        raise _refusal(aspect, given, "yes or no")
    return said


def _step(aspect: Aspect, given: Any) -> float:
    number = as_number(given)
    if number is None or number not in aspect.values:
        raise _refusal(aspect, given)
    return number


def _known(aspect: Aspect, given: Any) -> str | None:
    spellings = {" ".join(str(given).split()).casefold(), str(as_number(given))}
    return next((str(value) for value in aspect.values if value.casefold() in spellings), None)


def _option(aspect: Aspect, given: Any) -> str:
    if (option := _known(aspect, given)) is None:
        raise _refusal(aspect, given)
    return option


def _options(aspect: Aspect, given: Any) -> list[str]:
    items = [given] if _known(aspect, given) else _listed(given)
    if not isinstance(items, list):
        separator = "[;|\n]" if re.search("[;|\n]", str(given)) else ","
        items = [part for part in re.split(separator, str(given)) if part.strip()]
    chosen = {_option(aspect, item) for item in items}
    return [value for value in aspect.values if value in chosen]


def _listed(given: Any) -> Any:
    """A cell may hold a list as JSON."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, tuple) else given
    if given.strip().casefold() in (NONE, "none", "-"):
        return []
    try:
        return json.loads(given)
    except (ValueError, RecursionError):
        return given


def _text(aspect: Aspect, given: Any) -> str:
    if isinstance(given, list | dict) or len(str(given)) > LONGEST_TEXT:
        raise _refusal(aspect, given, f"text of up to {LONGEST_TEXT:,} characters")
    return storable(str(given)).strip()


def _spans(aspect: Aspect, given: Any, response: str) -> list[dict[str, Any]]:
    items = _listed(given)
    if not isinstance(items, list) or len(items) > MOST_SPANS:
        raise _refusal(aspect, given, f"a list of up to {MOST_SPANS} spans, as JSON")
    spans = {_span(aspect, item, response) for item in items}
    return [{"start": start, "end": end, "label": label} for start, end, label in sorted(spans)]


def _span(aspect: Aspect, given: Any, response: str) -> tuple[int, int, str]:
    """By its offsets in characters or, as a judge or a person would give it, by its words."""
    fields = given if isinstance(given, dict) else {}
    start, end, words = fields.get("start"), fields.get("end"), fields.get("text")
    if start is None and isinstance(words, str):
        start = response.find(words)
        end = start + len(words)
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(response):
        wanted = f"spans with a label, and a start and end within the answer's {len(response):,}"
        raise _refusal(aspect, given, f"{wanted} characters")
    only = aspect.values[0] if len(aspect.values) == 1 else None
    return start, end, _option(aspect, fields.get("label", only))
