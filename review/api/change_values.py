"""What the `value` of a change or a proposal holds. Pages build it; here the caller does."""

from collections.abc import Mapping
from typing import Any

from capbench_site.core.errors import UserError
from datasets.tasks.state import QualityFlag
from datasets.versions.models import Change

DESCRIPTION = (
    "`accept_answer`, `known_wrong`, `correct_key`: `{text}`. "
    "`add_fact_variant`: `{text, fact}`, where `fact` counts from 0. "
    "`set_flag`: `{flag, reason}`, and `value` for a confidence. "
    "`edit`: each field with its new value. `add_task`: a row of input fields."
)

# Edits and new tasks are checked where they are applied.
PARTS: dict[str, dict[str, type]] = {
    Change.Kind.ACCEPT_ANSWER: {"text": str},
    Change.Kind.KNOWN_WRONG: {"text": str},
    Change.Kind.CORRECT_KEY: {"text": str, "facts": str},
    Change.Kind.ADD_FACT_VARIANT: {"text": str, "fact": int},
    Change.Kind.SET_FLAG: {"flag": str, "value": str, "reason": str},
    Change.Kind.CLEAR_FLAG: {"flag": str},
}


def check_value(kind: str, value: Mapping[str, Any]) -> None:
    if kind not in PARTS:
        return
    parts = PARTS[kind]
    for name, part in value.items():
        if name not in parts:
            raise UserError(f"The value of {kind} has no {name!r}; it has {', '.join(parts)}.")
        if type(part) is not parts[name] and not (name == "value" and part is True):
            words = "a whole number" if parts[name] is int else "a string"
            raise UserError(f"In the value of {kind}, {name} must be {words}.")
    if "flag" in parts and value.get("flag") not in list(QualityFlag):
        raise UserError(f"The value's flag must be one of {', '.join(QualityFlag)}.")
