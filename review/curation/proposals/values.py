"""What a proposal's value may be, what it does to a task, and when two are equal."""

import json
from collections.abc import Mapping
from typing import Any

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from datasets.tasks.rows import read_task as new_task
from datasets.tasks.state import QualityFlag, TaskState, plain_spacing
from datasets.versions.drafts import REPLACED_BY
from datasets.versions.edits import apply, without_stale_facts
from review.curation.proposals.models import Proposal

Kind = Proposal.Kind
Value = Mapping[str, Any]

TEXT_KINDS = (Kind.ACCEPT_ANSWER, Kind.KNOWN_WRONG, Kind.CORRECT_KEY, Kind.ADD_FACT_VARIANT)
TASK_KINDS = (Kind.ADD_TASK, Kind.REPLACE_TASK)
LARGEST = 200_000  # characters of JSON


def exclusion(reason: str) -> dict[str, Any]:
    return {"flag": QualityFlag.EXCLUDE_FROM_SCORE.value, "value": True, "reason": reason}


def retirement(successor: Value) -> dict[str, Any]:
    return exclusion(f"{REPLACED_BY}{successor['task_id']}.")


def cleaned(state: TaskState | None, kind: str, value: Value, reason: str = "") -> dict[str, Any]:
    """The value as it is stored. Raises `UserError` for one that could never be approved."""
    if kind not in Kind.values:
        raise UserError(f"{kind!r} is no kind of proposal; use {', '.join(Kind.values)}.")
    _check_shape(value)
    if kind == Kind.ADD_TASK:
        return new_task(value).as_row()
    if state is None:
        raise UserError("That proposal needs a task.")
    if kind == Kind.REPLACE_TASK:
        return _replacement(state, value).as_row()
    if kind == Kind.SET_FLAG:
        why = str(value.get("reason") or reason).strip()
        value = {"flag": str(value.get("flag")), "value": value.get("value", True), "reason": why}
    elif kind in TEXT_KINDS:
        value = _answer(state, kind, value)
    apply(state, kind, value)
    return dict(value)


def _check_shape(value: Value) -> None:
    if not isinstance(value, Mapping):
        raise UserError("A proposal's value is an object of named fields.")
    try:
        text = json.dumps(dict(value), ensure_ascii=False, allow_nan=False)
        text.encode()
    except (TypeError, ValueError) as error:
        raise UserError("A proposal's value must be plain JSON.") from error
    if len(text) > LARGEST:
        raise UserError(f"The proposal is longer than {LARGEST:,} characters.")
    if "\\u0000" in text.replace("\\\\", ""):
        raise UserError("The proposal holds a NUL character.")


def _answer(state: TaskState, kind: str, value: Value) -> dict[str, Any]:
    text = str(value.get("text") or "").strip()
    if kind == Kind.ADD_FACT_VARIANT:
        if not str(value.get("fact") or 0).isdecimal():
            raise UserError("A fact is named by its place among the task's facts, from 0.")
        return {"text": text, "fact": int(value.get("fact") or 0)}
    if state.choices:  # an option's text and its letter are one proposal
        text = apply(state, Kind.CORRECT_KEY, {"text": text}).expected_output
    facts = value.get("facts") if kind == Kind.CORRECT_KEY else None
    return {"text": text, **({"facts": str(facts)} if facts else {})}


def _replacement(old: TaskState, row: Value) -> TaskState:
    """It keeps the old task's place in the dataset's slices, unless it names its own."""
    kept = {name: getattr(old, name) for name in ("category", "subcategory", "capability")}
    new = new_task(row)
    if new.task_id == old.task_id:
        raise UserError(f"The new task needs another question or id than {old.task_id}.")
    source = {"source_dataset": old.source_dataset} if old.source_dataset else {}
    fields: dict[str, Any] = {name: getattr(new, name) or text for name, text in kept.items()}
    fields["metadata"] = {**source, **new.metadata, "replaces": old.task_id}
    fields["messages"] = new.messages or old.turns_ending_in(new.input_text)
    return without_stale_facts(old, new.edited(fields))


def new_id(proposal: Proposal) -> str:
    """That of the task which it adds, if any."""
    return str(proposal.value["task_id"]) if proposal.kind in TASK_KINDS else ""


def changed(state: TaskState, kind: str, value: Value) -> TaskState:
    """The task once the proposal is published."""
    if kind == Kind.REPLACE_TASK:
        return apply(state, Kind.SET_FLAG, retirement(value))
    return apply(state, kind, value)


def already_true(state: TaskState, kind: str, value: Value) -> bool:
    if kind == Kind.SET_FLAG:
        mark = changed(state, kind, value).quality_flags[value["flag"]]
        return bool(state.quality_flags.get(value["flag"], {}).get("value") == mark["value"])
    if kind == Kind.ACCEPT_ANSWER:
        return _folded(value["text"]) in map(_folded, state.accepted)
    if kind == Kind.KNOWN_WRONG:
        return _folded(value["text"]) in map(_folded, state.incorrect_references)
    return kind not in TASK_KINDS and changed(state, kind, value).digest == state.digest


def key_of(dataset_pk: int, task_pk: int | None, kind: str, value: Value) -> str:
    """Spelling, and the reason given for a flag, do not make another proposal."""
    gist: Any = dict(value)
    if kind in TEXT_KINDS:
        gist = [_folded(value["text"]), value.get("fact")]
    elif kind in TASK_KINDS:
        gist = [_folded(value["input_text"]), value["choices"], _folded(value["expected_output"])]
    elif kind == Kind.SET_FLAG:
        graded = value["flag"] == QualityFlag.SOURCE_ANSWER_CONFIDENCE
        gist = [value["flag"], value["value"] if graded else True]
    return digest([dataset_pk, task_pk, str(kind), gist])


def _folded(text: str) -> str:
    return plain_spacing(text).casefold().removesuffix(".")
