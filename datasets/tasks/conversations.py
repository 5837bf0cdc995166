"""The turns before a question, and when two conversations are the same."""

from collections.abc import Mapping, Sequence
from typing import Any

from capbench_site.core.canonical import digest

Message = Mapping[str, Any]  # in OpenAI's shape, as the reader gives it


def conversation_key(messages: Sequence[Message]) -> str:
    """Empty where nothing came before the question. Spacing and the ids of calls do not count."""
    return digest([_gist(message) for message in messages])[:24] if len(messages) > 1 else ""


def only_instructed(messages: Sequence[Message]) -> bool:
    """Whether nothing but a system prompt came before the question."""
    return all(message.get("role") in ("system", "developer") for message in messages[:-1])


def text_of(message: Message) -> str:
    """What it says, and then each call that it makes."""
    calls = (call.get("function") or {} for call in message.get("tool_calls") or ())
    called = (f"{call.get('name')}({call.get('arguments') or ''})" for call in calls)
    return "\n".join(filter(None, [str(message.get("content") or ""), *called]))


def _gist(message: Message) -> list[Any]:
    return [message.get("role"), text_of(message).split()]
