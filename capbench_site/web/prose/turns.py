"""The turns of a chat, as a person reads them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

SPEAKERS = {"system": "System prompt", "developer": "System prompt", "tool": "Tool’s reply"}


@dataclass(frozen=True, slots=True)
class Turn:
    """It holds no id of a call, whose spelling would tell whose model made it."""

    role: str  # a message's, or "call"
    speaker: str
    text: str


def turns_of(messages: Sequence[Mapping[str, Any]]) -> Iterator[Turn]:
    for message in messages:
        role, calls = str(message.get("role")), message.get("tool_calls") or ()
        if message.get("content") or not calls:
            speaker = SPEAKERS.get(role) or role.capitalize()
            yield Turn(role, speaker, str(message.get("content") or ""))
        for call in calls:
            function = call.get("function") or {}
            yield Turn(
                "call", "Tool call", f"{function.get('name')}({function.get('arguments', '')})"
            )
