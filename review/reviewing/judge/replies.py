"""Reads a judge's ruling. Where the reply leaves any doubt, it is a failure and not a guess."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evaluation.scoring.replies import Unreadable, scan
from evaluation.scoring.replies.objects import Fields
from evaluation.scoring.replies.scanning import Found, Scan

LABELS = ("correct", "incorrect", "bad_task", "unsure")
LONGEST_REASON = 4000

# Weak models copy the words of the schema that they were sent.
_SCHEMA_WORDS = {"type", "required", "additionalproperties", "name", "strict"}
_WRAPPERS = ("properties", "ruling", "result", "verdict", "judgement", "judgment", "evaluation")
_DECORATION = " \t\r\n*_`\"'“”‘’.!#[]()\ufeff"
_LABEL = r"(?P<not>not |n't |n’t )?(?P<label>correct|incorrect|bad[ _-]task|unsure)"
_SUBJECT = r"(?:it|this|that|(?:the|this|that) (?:answer|response)(?: under review)?)"
_HEADING = r"(?:(?:my |final |the )?(?:decision|verdict|ruling|judge?ment)(?: ?[:=-]| is:?) ?)"
_WHOLE_REPLY = re.compile(
    rf"{_HEADING}?(?:no[,.] (?=.*(?:not|n.t|inc)))?(?:{_SUBJECT}(?: is|['’]s) ?)?{_LABEL}"
)
_LINES = re.compile(
    r"decision ?: ?(?P<decision>[^\n]{1,30})\n+reason ?: ?(?P<reason>[^\n]*)"
    r"(?:\n+confidence ?: ?(?P<confidence>[^\n]{1,20}))?",
    re.I,
)
_STATED = re.compile(
    rf"\b(?:{_HEADING}|{_SUBJECT} is ?|i (?:find|judge|rule|consider|mark) {_SUBJECT} "
    r"(?:as |to be )?)(?:therefore |clearly |actually )?"
    r"(?P<not>not |n't |n’t )?(?P<label>correct|incorrect|wrong)(?= ?(?:[.!\n]|$))"
)
_STRAY = re.compile(
    r"""decision\\?["'”]\s{0,9}:\s{0,9}\\?["'“]?([\w |-]{0,40})"""
    r"""|\{\s{0,9}decision\s?:\s?["']?(\w*)"""
)
_ATTRIBUTED = re.compile(
    r"(?:(?<!my )\b(?:answer|response|candidate|submission|model|student|text|output|it)"
    r"(?: under review| itself| given)?(?: only| just| merely| simply| literally)? "
    r"(?:says|said|reads|was|wrote|contains?|contained|includes?|included|claims|states|gave"
    r"|consists of|embeds|ends with|returned|replied|is (?:only|just|merely|simply))"
    r"|under review(?: is)?|for example|e\.g\.|such as|quot(?:es?|ed|ing)"
    r"|(?:asks|tells|wants|instructs|asked|told) (?:me|the judge|us) to \w+(?: with)?)"
    r"(?: (?:only|just|this|the|following|text|json|string|object|as|follows))*"
    r"[\s:,`]*(?:json\s*)?$"
)
_IN_QUOTES = re.compile(r"""(?:["“'‘«]|(?:^|\n)> ?)$""")
_CONFIDENCE = re.compile(
    r"(\d{0,3}[.,]?\d{1,20})\s?(%|percent|(?:/|out of)\s?([1-9]\d{0,2}))?", re.A
)


@dataclass(frozen=True)
class Reading:
    decision: str
    reason: str = ""
    confidence: float | None = None  # None: the judge gave no number
    better_key: str = ""  # where it says that the key is wrong
    marks: Mapping[str, Any] = field(default_factory=dict)  # as it gave them


def read_ruling(
    content: str | None, finish_reason: str | None = "stop", answer: str = ""
) -> Reading:
    """Raises `Unreadable`. `answer` is the one under review: a ruling copied from it is none."""
    reply = scan(content, finish_reason)
    rulings = [found for found in reply.objects if "decision" in _fields(found)]
    rulings = [found for found in rulings if not _is_template(found)] or rulings
    if not rulings:
        return _without_json(reply)
    readings = [_reading(_fields(found)) for found in rulings]
    decision = readings[0].decision
    if any(reading.decision != decision for reading in readings):
        raise Unreadable("The reply holds two rulings that differ.")
    copied = "".join(answer.split())
    own = [r for r, found in zip(readings, rulings, strict=True) if not _is_quoted(found, copied)]
    if not own:
        raise Unreadable("The only ruling in the reply is a quotation.")
    _check_prose(_plain(reply.prose), decision)
    return min(own, key=lambda reading: 2 if reading.confidence is None else reading.confidence)


def _fields(found: Found) -> Fields:
    names = found.fields.keys() - _SCHEMA_WORDS
    if len(names) == 1 and not found.fields.clashes:
        inner = found.fields[name := names.pop()]
        if name in _WRAPPERS and isinstance(inner, Fields):
            return inner
    return found.fields


def _is_template(found: Found) -> bool:
    named = re.findall(r"\w+", str(_fields(found)["decision"]).lower())
    return set(named) >= set(LABELS)


def _is_quoted(found: Found, answer: str) -> bool:
    before = re.sub(r"[ \t*]+", " ", found.before[-200:].lower())
    copied = "".join(found.source.split()) in answer
    return copied or bool(_IN_QUOTES.search(before) or _ATTRIBUTED.search(before))


def _reading(fields: Fields) -> Reading:
    if "decision" in fields.clashes:
        raise Unreadable("The reply holds two rulings that differ.")
    if (decision := _label(fields["decision"])) not in LABELS:
        raise Unreadable(f"The decision is none of {', '.join(LABELS)}.")
    reason = next(filter(None, (_text(fields.get(n)) for n in ("reason", "explanation"))), "")
    confidence = None if "confidence" in fields.clashes else fields.get("confidence")
    # A schema makes the field required, and weak models then fill it whatever they decide.
    key = _text(fields.get("better_key")) if decision == "bad_task" else ""
    no_key = key.lower().strip(".") in ("none", "n/a", "null", "-", "")
    return Reading(
        decision, reason, read_confidence(confidence), "" if no_key else key, _marks(fields)
    )


def _marks(fields: Fields) -> dict[str, Any]:
    """With no schema to hold it, a model may set them beside its decision."""
    nested = (
        fields[name] for name in ("marks", "scorecard") if isinstance(fields.get(name), Fields)
    )
    given = next(nested, fields)
    return {name: value for name, value in given.items() if name not in given.clashes}


def _label(value: Any) -> str:
    return (
        re.sub(r"[\s-]+", "_", value.strip(_DECORATION).lower()) if isinstance(value, str) else ""
    )


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.strip()[:LONGEST_REASON] if isinstance(value, str) else ""


def read_confidence(value: Any) -> float | None:
    """A word such as "high" is no number, and a bare 7 may be out of 10 or of 100."""
    if not (found := _CONFIDENCE.fullmatch(_text(value).lower())):
        return None
    number = float(found[1].replace(",", "."))
    scale = int(found[3]) if found[3] else 100 if found[2] or number > 10 else 1
    return round(number / scale, 6) if number <= scale else None


def _plain(prose: str) -> str:
    return re.sub(r"[ \t\r]+", " ", prose.replace("*", "").replace("`", "")).lower()


def _check_prose(prose: str, decision: str) -> None:
    for stray in _STRAY.finditer(prose):
        label = _label(stray[1] or stray[2])
        if label != decision and "|" not in label:
            raise Unreadable("The reply holds a second, broken ruling.")
    stated = [_meaning(found) for found in _STATED.finditer(prose)]
    if stated and {stated[-1], decision} == {"correct", "incorrect"}:
        raise Unreadable("The reply's words contradict its ruling.")


def _meaning(found: re.Match[str]) -> str:
    """Of the denials, only "not correct" says which label is meant."""
    label = "incorrect" if found["label"] == "wrong" else _label(found["label"])
    return label if not found["not"] else "incorrect" if label == "correct" else ""


def _without_json(reply: Scan) -> Reading:
    if not reply.objects:
        whole = _WHOLE_REPLY.fullmatch(" ".join(_plain(reply.after).split()).strip(_DECORATION))
        if whole and (decision := _meaning(whole)):
            return Reading(decision)
        if lines := _LINES.fullmatch(reply.after.replace("*", "").strip()):
            return _reading(Fields([*lines.groupdict().items()]))
    if "{" in reply.after and _STRAY.search(reply.after.lower()):
        raise Unreadable("The reply's JSON is broken or unfinished.")
    raise Unreadable("The reply holds no decision.")
