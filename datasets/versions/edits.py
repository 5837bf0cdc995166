"""What each kind of change does to a task. Pure, so that a preview is the real thing."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.text import UNSTORABLE
from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.tasks.rows import quality_flags_from, quality_mark
from datasets.tasks.state import EDITABLE, LABELS, LISTS, TaskState, plain_spacing
from datasets.versions.models import Change

Value = Mapping[str, Any]

LONG_FACT = 8  # words
_WORD = re.compile(r"\w+(?:[.,]\d+)*")


def apply(state: TaskState, kind: str, value: Value) -> TaskState:
    changed = state.edited(EDITS[kind](state, value))
    if state.accepted and not (changed.accepted or state.came_open):
        raise UserError(f"That would leave {state.task_id} with no accepted answer.")
    return without_stale_facts(state, changed)


def without_stale_facts(old: TaskState, new: TaskState) -> TaskState:
    """A fact that only the old key held would go on passing it, so it follows the key."""
    if not (old.facts and old.expected_output) or new.facts != old.facts:
        return new
    if old.expected_output in new.accepted and old.choices == new.choices:
        return new
    was, now = (task.options.get(task.expected_output, task.expected_output) for task in (old, new))
    instead = now if len(now.split()) <= LONG_FACT else ""
    facts = (
        instead if _shares(fact, was) and not _shares(fact, now) else fact
        for fact in old.facts.split("<AND>")
    )
    return new.edited({"facts": "<AND>".join(dict.fromkeys(filter(None, facts)))})


def _shares(fact: str, key: str) -> bool:
    """Whether a variant of the fact stands in the key, or the key in it, as whole words."""
    whole, *variants = (" ".join(_WORD.findall(t.casefold())) for t in (key, *fact.split("<OR>")))
    return any(f" {v} " in f" {whole} " or f" {whole} " in f" {v} " for v in variants if v)


def _text(value: Value) -> str:
    text = _storable(str(value.get("text") or "")).strip()
    if not text:
        raise UserError("The answer is empty.")
    return text


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise UserError("The text holds a NUL or half of a character.")
    return text


def _answer(state: TaskState, value: Value) -> str:
    return as_answer(state, _text(value))


def as_answer(state: TaskState, text: str) -> str:
    """With options, an answer is a letter. It may be given as `b`, `Paris` or `B. Paris`."""
    if not state.choices:
        return text
    if "<AND>" in text:  # all of several options
        return "<AND>".join(sorted({as_answer(state, key.strip()) for key in text.split("<AND>")}))
    letters, options = list(state.options), state.options.items()
    by_text = {plain_spacing(f"{letter}. {option}"): letter for letter, option in options}
    by_text |= {plain_spacing(option): letter for letter, option in reversed(options)}
    letter = text if text in letters else by_text.get(plain_spacing(text), text.upper())
    if letter not in letters:
        raise UserError(f"{text!r} is none of {state.task_id}'s options, A to {letters[-1]}.")
    return letter


def _without(texts: tuple[str, ...], text: str) -> list[str]:
    return [other for other in texts if plain_spacing(other) != plain_spacing(text)]


def _with(texts: tuple[str, ...], text: str) -> list[str]:
    return list(texts) if len(_without(texts, text)) < len(texts) else [*texts, text]


def _accept_answer(state: TaskState, value: Value) -> Value:
    text = _answer(state, value)
    return {
        "expected_output": text if state.is_open else state.expected_output,
        "references": _with(state.references or state.accepted, text),
        "incorrect_references": _without(state.incorrect_references, text),
    }


def _known_wrong(state: TaskState, value: Value) -> Value:
    text = _answer(state, value)
    kept = _without(state.accepted, text)
    return {
        "expected_output": kept[0] if kept else "",
        "references": _without(state.references, text),
        "incorrect_references": _with(state.incorrect_references, text),
    }


def _correct_key(state: TaskState, value: Value) -> Value:
    """The old key's aliases and facts go with it."""
    text = _answer(state, value)
    return {
        "expected_output": text,
        "references": [text],
        "incorrect_references": _without(state.incorrect_references, text),
        "facts": str(value.get("facts") or text) if state.facts else "",
    }


def _add_fact_variant(state: TaskState, value: Value) -> Value:
    text, index = _text(value), int(value.get("fact") or 0)
    facts = state.facts.split("<AND>") if state.facts else []
    if not 0 <= index <= len(facts):
        raise UserError(f"{state.task_id} has no fact number {index + 1}.")
    if index == len(facts):
        facts.append(text)
    else:
        for variant in text.split("<OR>"):
            facts[index] = "<OR>".join(_with(tuple(facts[index].split("<OR>")), variant))
    return {"facts": "<AND>".join(facts)}


def _set_flag(state: TaskState, value: Value) -> Value:
    flag, reason = str(value.get("flag")), _storable(str(value.get("reason") or "")).strip()
    if not reason:
        raise UserError("A quality flag needs a reason.")
    mark = quality_mark(flag, value.get("value"), reason)
    return {"quality_flags": {**state.quality_flags, flag: mark}}


def _clear_flag(state: TaskState, value: Value) -> Value:
    flags = state.quality_flags
    return {"quality_flags": {name: flags[name] for name in flags if name != value.get("flag")}}


def _edit(state: TaskState, value: Value) -> Value:
    for name, new in value.items():
        if name not in EDITABLE:
            raise UserError(f"{name} cannot be edited. Replace the task with a new one.")
        if name in LISTS:
            fits = isinstance(new, list | tuple) and all(isinstance(text, str) for text in new)
        else:
            fits = isinstance(new, Mapping if name in ("metadata", "quality_flags") else str)
        if not fits:
            raise UserError(f"{new!r} is not a value for {name}.")
    fields = {name: _tidied(name, new) for name, new in value.items()}
    old, key = state.expected_output, fields.get("expected_output")
    if key and key not in state.references:  # the key also stands among the references
        fields.setdefault("references", [key if text == old else text for text in state.references])
    return fields


def _tidied(name: str, new: Any) -> Any:
    """As the reader would give it, so that an export imports again with the same fingerprint."""
    if name == "quality_flags":
        return quality_flags_from(new)
    if name == "metadata":
        return new
    if name in LISTS:
        return [_storable(text) for text in new if text.strip()]
    if name in LABELS and len(new.strip()) > MAX_LABEL_CHARS:
        raise UserError(f"The {name} is longer than {MAX_LABEL_CHARS} characters.")
    return _storable(new.strip() if name in LABELS or not new.strip() else new)


EDITS: dict[str, Callable[[TaskState, Value], Value]] = {
    Change.Kind.ACCEPT_ANSWER: _accept_answer,
    Change.Kind.KNOWN_WRONG: _known_wrong,
    Change.Kind.CORRECT_KEY: _correct_key,
    Change.Kind.ADD_FACT_VARIANT: _add_fact_variant,
    Change.Kind.SET_FLAG: _set_flag,
    Change.Kind.CLEAR_FLAG: _clear_flag,
    Change.Kind.EDIT: _edit,
}
