"""A task as cells that a person can edit, on a page or in a spreadsheet, and back.

Cells cannot spell every text exactly. So only a cell that differs from what was shown is read;
all else is taken from the task itself.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from string import ascii_uppercase as LETTERS
from typing import Any

from capbench_site.core.errors import UserError
from datasets.tasks.conversations import text_of
from datasets.tasks.rows import quality_mark
from datasets.tasks.state import QualityFlag, TaskState, plain_spacing
from datasets.versions.editing import new_task, with_answers
from datasets.versions.edits import without_stale_facts

Cells = Mapping[str, str]

CONFIDENCE = QualityFlag.SOURCE_ANSWER_CONFIDENCE.value
EXCLUDE = QualityFlag.EXCLUDE_FROM_SCORE.value
EARLIER = "earlier_turns"
SWITCHES = tuple(flag.value for flag in QualityFlag if flag != CONFIDENCE)
WORDING = ("question", "options", "context")
TEXTS = ("facts", "category", "subcategory", "capability")
METADATA = ("source_dataset", "scoring_profile")

BREAK = "⏎"  # a line break inside one item of a list
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_YES = re.compile(r"y|x|t|1|✓|✔|yes|true|ja|oui|s[ií]|wahr|vrai|exclude|drop|remove")
_NO = re.compile(
    r"[-–—./0]*|n|f|no|nope|false|none|nil|null|#?n[/.]? ?a|not applicable|ok|okay|fine|good|valid"
    r"|correct|nein|non|nee|não|falsch|faux|falso|in|stays?|kept|no (?:change|need|issues?)"
    r"|looks (?:ok|fine|good)|(?:no|ok|n/a)\s*[,;:!(–—-].*"
    r"|(?:please )?(?:keep|retain|included?|leave (?:it )?(?:in|as)|do not|don['’]?t)\b.*"
    r"|not (?:excluded|ambiguous|time.sensitive)",
    re.DOTALL,
)
_UNDECIDED = re.compile(r".*\?|maybe|perhaps|unsure|not sure|tbd|todo|check|review|pending")


def cells_of(task: TaskState) -> dict[str, str]:
    flags = task.quality_flags
    confidence = flags.get(CONFIDENCE, {})
    cells = {
        "task_id": task.task_id,
        "question": task.input_text,
        "options": _lines([f"{x}. {text}" for x, text in zip(LETTERS, task.choices, strict=False)]),
        "context": task.context,
        EARLIER: "\n".join(f"{turn.get('role')}: {text_of(turn)}" for turn in task.earlier_turns),
        "reference": "".join(task.accepted[:1]),
        "also_accepted": _lines(task.accepted[1:]),
        "known_wrong": _lines(task.incorrect_references),
        **{name: getattr(task, name) for name in TEXTS},
        **{name: flags[name]["reason"] or "yes" if name in flags else "" for name in SWITCHES},
        CONFIDENCE: confidence.get("value", ""),
        "confidence_reason": confidence.get("reason", ""),
        "source_dataset": task.source_dataset,
        "scoring_profile": task.profile,
    }
    return {name: _CONTROL.sub(" ", _with_newlines(text)) for name, text in cells.items()}


def changed_cells(shown: Cells, given: Cells) -> dict[str, str]:
    """Spacing is no change, and neither is a column that is not there."""
    return {
        name: _with_newlines(text).strip()
        for name, text in given.items()
        if name in shown and text != shown[name] and _gist(name, text) != _gist(name, shown[name])
    }


def is_reworded(changed: Cells) -> bool:
    return not changed.keys().isdisjoint(WORDING)


def edited(task: TaskState, changed: Cells, reason: str = "") -> TaskState:
    """The task with these cells changed. Raises `UserError` for one that makes no sense."""
    if EARLIER in changed:
        raise UserError(f"{EARLIER} is only for reading. Import chats from a file with `messages`.")
    old = task
    accepted = [
        *(_alternatives(changed["reference"]) if "reference" in changed else task.accepted[:1]),
        *_items(changed.get("also_accepted"), task.accepted[1:], split=True),
    ]
    wrong = _items(changed.get("known_wrong"), task.incorrect_references, split=True)
    if is_reworded(changed):
        task = _reworded(task, changed)
    metadata = {**task.metadata, **{name: changed[name] for name in METADATA if name in changed}}
    fields: dict[str, Any] = {name: changed[name] for name in TEXTS if name in changed}
    fields["metadata"] = {k: v for k, v in metadata.items() if v or k not in changed}
    fields["quality_flags"] = _flags(task, changed, reason)
    return without_stale_facts(old, with_answers(task, accepted, wrong).edited(fields))


def _reworded(task: TaskState, changed: Cells) -> TaskState:
    """Its answers are dropped, so that they are checked against the new options."""
    choices = task.choices if "options" not in changed else _options(changed["options"])
    question, context = (
        changed.get("question", task.input_text),
        changed.get("context", task.context),
    )
    new = new_task(question, choices, context)
    kept = {
        name: getattr(task, name) for name in (*TEXTS, "metadata", "quality_flags", "came_open")
    }
    return replace(new, messages=task.turns_ending_in(question), **kept)


def _options(cell: str) -> tuple[str, ...]:
    lines = _items(cell, ())
    letters = [re.match(r"\(?([A-Za-z])[.)](?:\s+|$)", line) for line in lines]
    # One line that was typed in may lack its letter; a list of names with initials has no order.
    marked = [found[1].upper() for found in letters if found]
    if 2 * len(marked) <= len(lines) or marked[0] != "A" or marked != sorted(marked):
        return tuple(lines)
    if any(found and found[1].upper() != x for found, x in zip(letters, LETTERS, strict=False)):
        raise UserError("Letter the options A, B, C… in order, so that the key is beyond doubt.")
    return tuple(t[found.end() :] if found else t for t, found in zip(lines, letters, strict=True))


def _flags(task: TaskState, changed: Cells, reason: str) -> dict[str, Any]:
    flags = dict(task.quality_flags)
    fallback = reason or "Set in a spreadsheet"
    for name in (name for name in SWITCHES if name in changed):
        word = changed[name].casefold().removesuffix(".")
        if _NO.fullmatch(word):
            flags.pop(name, None)
        elif name == EXCLUDE and len(word.split()) < 3 and _UNDECIDED.fullmatch(word):
            raise UserError(f"{name} says {changed[name]!r}. Write the reason to exclude, or no.")
        else:
            why = fallback if _YES.fullmatch(word) else changed[name]
            flags[name] = quality_mark(name, True, why)
    if CONFIDENCE in changed or "confidence_reason" in changed:
        old = flags.pop(CONFIDENCE, {})
        level = changed.get(CONFIDENCE, old.get("value", "")).casefold()
        why = changed.get("confidence_reason", old.get("reason", ""))
        if level or (why and CONFIDENCE not in changed):
            flags[CONFIDENCE] = quality_mark(CONFIDENCE, level, why or fallback)
    return flags


def _lines(texts: Sequence[str]) -> str:
    return "\n".join(_with_newlines(text).replace("\n", BREAK) for text in texts)


def _items(cell: str | None, before: Sequence[str], *, split: bool = False) -> list[str]:
    """A line that was shown stands for its exact text."""
    if cell is None:
        return list(before)
    exact = {_gist("", _lines([text])): text for text in before}
    items = []
    for line in filter(None, map(str.strip, cell.split("\n"))):
        if (gist := _gist("", line)) in exact:
            items.append(exact[gist])
        else:
            text = line.replace(BREAK, "\n")
            items += _alternatives(text) if split else [text]
    return items


def _alternatives(text: str) -> list[str]:
    return [part for part in map(str.strip, text.split("<OR>")) if part]


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _gist(name: str, text: str) -> str:
    text = _CONTROL.sub(" ", text)
    if name == "options":
        with suppress(UserError):  # with their letters or without, they are the same options
            return "\n".join(map(plain_spacing, _options(_with_newlines(text))))
    if name not in ("options", "also_accepted", "known_wrong"):
        return plain_spacing(text)
    return "\n".join(filter(None, map(plain_spacing, _with_newlines(text).split("\n"))))
