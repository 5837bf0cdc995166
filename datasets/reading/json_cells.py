"""Tracing tools export each cell as JSON: a quoted text, a message, or an object around it."""

from typing import Any

from .cells import dig, is_blank
from .fields import bare, column_for, is_export
from .literals import opened
from .messages import is_chat, is_reply
from .plans import Plan
from .references import is_answer_object
from .tables import Record

_TEXTS = ("answer", "output", "response", "result", "text", "content")
_INSIDE = {
    "input_text": ("messages", "text", "content"),
    "expected_output": _TEXTS,
    "response": _TEXTS,
}
_BESIDE = {"input_text": ("messages", "choices", "context", "contexts"), "response": ("contexts",)}


def look_inside(plan: Plan, head: list[Record]) -> None:
    """A model may have been asked for JSON, so a column is opened only where the file shows why."""
    if head and is_export(head[0]):
        return
    exported = False  # whether the question is wrapped, as nobody would type it
    for name in _INSIDE:
        if len(columns := plan.columns.get(name, [])) != 1:
            continue
        cells = [cell for record in head if not is_blank(cell := record.get(columns[0]))]
        wrapped = [c for c in cells if not isinstance(c, str) or opened(c) is not c]
        if wrapped and 2 * len(wrapped) >= len(cells):
            sure = exported or name == "input_text" or bare(columns[0]).endswith("outputs")
            # A few questions may be quotations, but not all.
            sure = sure and (len(wrapped) == len(cells) or any(str(c)[0] != '"' for c in wrapped))
            found = _open(plan, name, wrapped, sure=sure)
            exported = exported or (found and name == "input_text")


def _open(plan: Plan, name: str, cells: list[Any], *, sure: bool) -> bool:
    (column,) = plan.columns[name]
    values = [value for value in map(opened, cells) if not isinstance(value, str)]
    if not values:
        is_encoded = sure or any("\\" in cell for cell in cells)
    else:
        said = {"input_text": is_chat, "response": _is_reply}.get(name)
        is_encoded = said is not None and all(map(said, values))
    if is_encoded:
        plan.encoded.add(column)
        return True
    is_object = [isinstance(v, dict) and not is_answer_object(v) for v in values]
    if not values or not all(is_object):
        return False
    keys = [k for k in dict.fromkeys(k for value in values for k in value) if "." not in str(k)]
    key = _likeliest(name, keys) if sure or len(keys) == 1 else None
    if key is None and sure and len(keys) == 1:
        key = keys[0]
    if key is None:
        if sure:
            plan.notes.append(f"{column!r} holds JSON; --map {name}={column}.PART takes a part")
        return False
    plan.columns[name], left = [f"{column}.{key}"], [k for k in keys if k != key]
    plan.around[f"{column}.{key}"] = column
    for other in _BESIDE.get(name, ()):
        if other not in plan.columns and (found := column_for(other, left)):
            plan.columns[other] = [f"{column}.{found}"]
            left.remove(found)
    if not left:
        plan.spent.add(column)
    return True


def _likeliest(name: str, keys: list[str]) -> str | None:
    return column_for(name, keys) or next((key for key in _INSIDE[name] if key in keys), None)


def _is_reply(value: Any) -> bool:
    return is_reply(value) or is_reply(dig(value, "choices", 0, "message"))
