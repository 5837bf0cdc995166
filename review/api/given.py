"""What a request may hold. Nothing is guessed: a misspelt filter must not match everything."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

from rest_framework import serializers

from capbench_site.core.errors import UserError
from capbench_site.core.text import UNSTORABLE

LARGEST_ID = 2**63 - 1
LARGEST_NUMBER = 2**31 - 1
DEEPEST = 32
MOST_AT_ONCE = 1000

_JSON_TYPES: list[tuple[Any, tuple[type, ...], str]] = [
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField | serializers.FloatField, (int, float), "a number"),
    (serializers.CharField | serializers.ChoiceField, (str,), "a string"),
    (serializers.ListField, (list,), "a list"),
]


class Given(serializers.Serializer):
    example: ClassVar[dict[str, Any]] = {}  # of a body, for the reference

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            faults = {name: [why] for name in data if (why := self._misfit(name, data[name]))}
            if faults:
                raise serializers.ValidationError(faults)
        return super().to_internal_value(data)

    def _misfit(self, name: str, value: Any) -> str:
        if name not in self.fields:
            return f"Unknown. Known: {', '.join(self.fields) or 'none'}."
        return _misfit(self.fields[name], value, as_text=self.context.get("as_text", False))


def _misfit(field: Any, value: Any, *, as_text: bool) -> str:
    """DRF alone would take "1" for 1, and 1 for true. An address or a form has only text."""
    if value is None and field.allow_null:
        return ""
    for kind, types, words in _JSON_TYPES:
        if isinstance(field, kind) and type(value) not in types:
            spelled = as_text and (types != (bool,) or str(value).lower() in ("true", "false"))
            return "" if spelled else f"Must be {words}."
    if isinstance(field, serializers.ListField):
        return next(filter(None, (_misfit(field.child, v, as_text=as_text) for v in value)), "")
    return ""


class Text(serializers.CharField):
    def __init__(self, max_length: int, **options: Any) -> None:
        options.setdefault("allow_blank", options.get("default") == "")
        super().__init__(max_length=max_length, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        check_storable(text, self.field_name or "A list")
        return text


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": LARGEST_ID, **options})


class Amount(serializers.FloatField):
    def __init__(self, max_value: float = 1, **options: Any) -> None:
        super().__init__(min_value=0, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


class Object(serializers.DictField):
    """Any JSON object that both databases can store."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        value = super().to_internal_value(data)
        check_storable(value, self.field_name or "An object")
        return value


def several(child: serializers.Field, most: int = MOST_AT_ONCE, **options: Any) -> Any:
    return serializers.ListField(child=child, **{"min_length": 1, "max_length": most, **options})


def check_storable(value: Any, name: str, depth: int = 0) -> None:
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise UserError(f"{name} holds a NUL or half of a character.")
    if isinstance(value, int | float) and not abs(value) <= LARGEST_ID:
        raise UserError(f"{name} holds a number that is too large. Send it as a string.")
    if isinstance(value, dict | list):
        if depth == DEEPEST:
            raise UserError(f"{name} is nested more than {DEEPEST} levels deep.")
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            check_storable(inner, name, depth + 1)
