"""Splits a reply into its objects and the prose around them, in one pass. Reasoning is dropped."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from .objects import Broken, Fields, Unreadable, object_at

LONGEST_REPLY = 1_000_000

_TAG = r"(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_CLOSES = rf"</{_TAG}\s?>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>"
_OPENS = rf"<{_TAG}\s?>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>"
_CLOSE = re.compile(_CLOSES, re.I)
_NEXT = re.compile(rf"(?P<object>\{{)|(?P<closes>{_CLOSES})|(?P<opens>{_OPENS})", re.I)


@dataclass(frozen=True)
class Found:
    fields: Fields
    source: str
    before: str  # the prose since the last object


@dataclass
class Scan:
    objects: list[Found] = field(default_factory=list)
    after: str = ""

    @property
    def prose(self) -> str:
        return "\n".join([*(found.before for found in self.objects), self.after])


def scan(content: str | None, finish_reason: str | None = "stop") -> Scan:
    if finish_reason == "content_filter":
        raise Unreadable("The server filtered the reply.")
    if content and len(content) > LONGEST_REPLY:
        raise Unreadable(f"The reply is longer than {LONGEST_REPLY:,} characters.")
    if finish_reason == "length":
        # A server that enforces a schema may pad a finished object with blanks up to its limit.
        with suppress(Unreadable):
            found = _scan(content or "")
            if len(found.objects) == 1 and not found.prose.strip():
                return found
        raise Unreadable("The reply was cut off by the token limit.")
    found = _scan(_unwrapped(content or ""))
    if not found.objects and not found.after.strip():
        empty = not (content or "").strip()
        raise Unreadable("The reply is empty." if empty else "The reply holds only reasoning.")
    return found


def only_object(content: str | None, finish_reason: str | None, *keys: str) -> Fields:
    """The one object that has any of these keys."""
    objects = [found.fields for found in scan(content, finish_reason).objects]
    objects += [inner for one in objects if isinstance(inner := one.get("properties"), Fields)]
    wanted = [fields for fields in objects if not fields.keys().isdisjoint(keys)]
    if not wanted:
        raise Unreadable(f"The reply holds no finished JSON object with “{keys[0]}”.")
    if any(fields != wanted[0] or fields.clashes for fields in wanted):
        raise Unreadable("The reply holds two answers that differ.")
    return wanted[0]


def _unwrapped(content: str) -> str:
    """Some gateways encode the whole reply as a JSON string once more."""
    if content.startswith('"{'):
        with suppress(ValueError):
            return str(json.loads(content))
    return content


def _scan(text: str) -> Scan:
    objects: list[Found] = []
    prose: list[str] = []
    at = 0
    while mark := _NEXT.search(text, at):
        prose.append(text[at : mark.start()])
        if mark["closes"]:  # the block opened in the prompt
            objects, prose, at = [], [], mark.end()
        elif mark["opens"]:
            if not (close := _CLOSE.search(text, mark.end())):
                raise Unreadable("The reply's reasoning never ends.")
            at = close.end()
        else:
            try:
                fields, at = object_at(text, mark.start())
            except Broken as broken:
                # Going on from where it broke keeps this linear, and its insides unread.
                at = broken.at
                if _CLOSE.search(text, mark.start(), at):
                    raise Unreadable("The reply holds a broken JSON object.") from None
                prose.append(text[mark.start() : at])
            else:
                objects.append(Found(fields, text[mark.start() : at], "".join(prose)))
                prose = []
    return Scan(objects, "".join([*prose, text[at:]]))
