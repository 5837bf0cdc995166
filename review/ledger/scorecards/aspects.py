"""One question of a scorecard, as it is written in a file. No Django."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.text import UNSTORABLE

KINDS = {
    "yes_no": "Yes or no",
    "scale": "A scale",
    "one_of": "One of several",
    "any_of": "Any of several",
    "text": "Free text",
    "spans": "Labelled parts of the answer",
}
NUMERIC = ("yes_no", "scale")  # these have a mean
MOST_ASPECTS, MOST_VALUES = 20, 30
LONGEST_QUESTION, LONGEST_VALUE = 500, 80
_NAME = re.compile(r"[^\W\d][\w -]{0,59}")
_FIELDS = ("name", "question", "kind", "values", "required", "when")
# A file of decisions has these columns already, and a run has these figures.
_TAKEN = frozenset(
    {"task_id", "decision", "note", "critical", "better_answer", "case", "response"}
    | {"pass_rate", "adjudicated_rate", "mean_score", "audited", "score", "p_correct"}
)


@dataclass(frozen=True)
class Aspect:
    name: str
    question: str
    kind: str
    values: tuple[Any, ...] = ()  # a scale's numbers in rising order, or options, or labels
    required: bool = False
    when: str = "always"  # or "incorrect"

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC

    def is_asked(self, ruling: str) -> bool:
        """Of an answer with this decision, or with none ("")."""
        return self.when == "always" or ruling in ("incorrect", "")

    def continues(self, earlier: "Aspect") -> bool:
        """Whether marks made under another version mean the same. 3 of 4 is not 3 of 10."""
        return earlier.kind == self.kind and (self.kind != "scale" or earlier.values == self.values)

    def to_json(self) -> dict[str, Any]:
        """What is left at its default is left out, so a file comes back as it was written."""
        optional = {"values": list(self.values), "required": self.required}
        optional["when"] = self.when != "always" and self.when
        plain = {"name": self.name, "question": self.question, "kind": self.kind}
        return plain | {name: value for name, value in optional.items() if value}


def aspects_from(given: Any) -> tuple[Aspect, ...]:
    """From JSON. A fault is refused with the aspect's place and its cause."""
    if not isinstance(given, list):
        raise UserError("A scorecard is a list of aspects, each with a name, question and kind.")
    if len(given) > MOST_ASPECTS:
        raise UserError(f"A scorecard has at most {MOST_ASPECTS} aspects, not {len(given):,}.")
    aspects = []
    for place, fields in enumerate(given, 1):
        try:
            aspects.append(aspect_from(fields))
        except UserError as error:
            raise UserError(f"Aspect {place}: {error}") from None
    for name, count in Counter(column_key(aspect.name) for aspect in aspects).items():
        if count > 1:
            raise UserError(f"Two aspects are called {name!r}.")
    return tuple(aspects)


def aspect_from(fields: Any) -> Aspect:
    if not isinstance(fields, dict):
        raise UserError("It must be an object with a name, a question and a kind.")
    if strange := sorted(set(fields) - set(_FIELDS)):
        raise UserError(f"{strange[0]!r} is no field of an aspect. Use: {', '.join(_FIELDS)}.")
    name, kind = _name(fields.get("name")), _choice("kind", fields.get("kind"), tuple(KINDS))
    required = fields.get("required") or False
    if not isinstance(required, bool):
        raise UserError("`required` is true or false.")
    return Aspect(
        name,
        _text("question", fields.get("question") or name, LONGEST_QUESTION),
        kind,
        _values(kind, fields.get("values") or []),
        required,
        _choice("when", fields.get("when") or "always", ("always", "incorrect")),
    )


def column_key(name: str) -> str:
    """A column may spell an aspect's name in another case, or with spaces for underscores."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _name(given: Any) -> str:
    name = _text("name", given, 60)
    if not _NAME.fullmatch(name):
        raise UserError(f"{name!r} cannot be a name. Start with a letter, and use no punctuation.")
    if column_key(name) in _TAKEN:
        raise UserError(f"The name {name!r} is in use for something else. Choose another.")
    return name


def _text(what: str, given: Any, longest: int) -> str:
    if not isinstance(given, str) or not given.strip() or UNSTORABLE.search(given):
        raise UserError(f"It needs a {what}, as text.")
    if len(given) > longest:
        raise UserError(f"A {what} has at most {longest} characters.")
    return " ".join(given.split())


def _choice(what: str, given: Any, allowed: tuple[str, ...]) -> str:
    if given not in allowed:
        raise UserError(f"`{what}` is one of {', '.join(allowed)}; not {given!r}.")
    return str(given)


def _values(kind: str, given: Any) -> tuple[Any, ...]:
    if kind in ("yes_no", "text"):
        if given:
            raise UserError(f"An aspect of the kind {kind} has no values.")
        return ()
    least = 2 if kind in ("scale", "one_of") else 1
    if not isinstance(given, list) or not least <= len(given) <= MOST_VALUES:
        raise UserError(f"It needs a list of {least} to {MOST_VALUES} values.")
    values = sorted(map(_step, given)) if kind == "scale" else list(map(_option, given))
    if len({str(value).casefold() for value in values}) < len(values):
        raise UserError("One of its values is there twice.")
    return tuple(values)


def _step(given: Any) -> float:
    number = as_number(given)
    if number is None:
        raise UserError(f"A scale's values are numbers, not {given!r}. For words, use one_of.")
    return number


def _option(given: Any) -> str:
    is_number = isinstance(given, int | float) and not isinstance(given, bool)
    return _text("value", str(given) if is_number else given, LONGEST_VALUE)


def as_number(given: Any) -> float | None:
    """A whole number stays one, however it was written."""
    try:
        number = float(given.replace(",", ".") if isinstance(given, str) else given)
    except (TypeError, ValueError, OverflowError):
        return None
    if isinstance(given, bool) or not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number
