"""Chat messages, however their makers spell them, in OpenAI's shape."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .cells import dig, items, members
from .completions import read_completion
from .faults import BadRow, quoted
from .fields import bare

Message = dict[str, Any]

_BROKEN_OFF = ("abort", "aborted", "error", "insufficient_system_resource")
_SPEAKERS = {
    "system": "system",
    "developer": "developer",
    "user": "user human customer prompter",
    "assistant": "assistant ai gpt bot model agent chatbot",
    "tool": "tool function observation ipython",
}
_ROLES = {name: role for role, names in _SPEAKERS.items() for name in names.split()}
_ROLE_KEYS = ("role", "from", "speaker", "sender", "author", "type")
_CONTENT_KEYS = ("content", "parts", "contents", "value", "text", "prompt", "message")
_CALLS = ("tool_use", "tool_call", "function_call")
_RESULTS = ("tool_result", "tool_call_response", "function_call_output")
_REASONING = ("reasoning", "thinking", "redacted_thinking")


def status_of(finish_reason: Any) -> str:
    """As for a live call, but a file's column may hold any word, which must not unscore a row."""
    reason = str(finish_reason)[:100].lower()
    reply = read_completion({"choices": [{"text": "", "finish_reason": reason}]})
    return reply.status if reply and (reply.status != "failed" or reason in _BROKEN_OFF) else "ok"


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and is_message(value[0])


def is_message(value: Any) -> bool:
    if not isinstance(value, dict) or _role_key(value) is None:
        return False
    return any(key in value for key in (*_CONTENT_KEYS, "tool_calls"))


def is_reply(value: Any) -> bool:
    """A message or a chat with the assistant in it, and not data that happens to have a `role`."""
    messages = [message for message in items(value) or [value] if is_message(message)]
    return any(_ROLES.get(bare(str(m[_role_key(m)]))) == "assistant" for m in messages)


def content_text(content: Any) -> Any:
    """Content is a string or a list of parts. Reasoning and images are not the answer."""
    if not isinstance(content, list):
        return content
    return "\n".join(text for text in map(_text_of, content) if text is not None)


def last_said(chat: list[Any], role: str) -> Any:
    said = [message for message in messages_of(chat) if message["role"] == role]
    return dig(said, -1, "content")


def messages_of(chat: list[Any], unseen: Callable[[str], None] | None = None) -> list[Message]:
    """With `unseen`, a part that is not text is told to it, and leaves a line such as `[image]`."""
    return [message for given in chat for message in _messages(given, unseen)]


def _messages(given: Any, unseen: Callable[[str], None] | None) -> Iterator[Message]:
    """One, or more where it carries the results of tools."""
    if not isinstance(given, dict):
        raise BadRow(f"a message must have a role and content, but one is {quoted(given)}.")
    role_key = _role_key(given)
    if role_key is None and _kind(given) in (*_CALLS, *_RESULTS, *_REASONING):
        given, role_key = {"role": "assistant", "content": [given]}, "role"
    role = _ROLES.get(bare(str(given.get(role_key or ""))))
    if role is None:
        speaker = quoted(given.get(role_key or "role", ""))
        raise BadRow(f"a message has the role {speaker}. Use {', '.join(_SPEAKERS)}.")
    key = next((key for key in _CONTENT_KEYS if given.get(key) is not None), "content")
    message = {"role": role, "content": given.get(key)}
    message |= {
        n: v for n, v in given.items() if n not in (role_key, key, *message) and v is not None
    }
    calls, results = items(message.pop("tool_calls", None)), []
    if isinstance(message["content"], list | dict):
        parts = items(message["content"]) if key != "content" or role != "tool" else []
        parts = parts or _as_parts(message["content"])
        calls = [*calls, *(part for part in parts if _kind(part) in _CALLS)]
        results = [_result(part) for part in parts if _kind(part) in _RESULTS]
        message["content"] = "\n".join(_lines(parts, unseen)) or None
    yield from results
    if calls:
        message["tool_calls"] = [_call(call) for call in calls]
    if message["content"] is not None:
        yield message | {"content": str(message["content"])}
    elif calls or not results:
        yield message if calls else message | {"content": ""}


def _as_parts(content: Any) -> list[Any]:
    """A tool may answer with data of any shape."""
    parts = content if isinstance(content, list) else [content]
    known = all(_text_of(part) is not None or _kind(part) for part in parts)
    return parts if known else [_json(content)]


def _lines(parts: list[Any], unseen: Callable[[str], None] | None) -> Iterator[str]:
    for part in parts:
        if (text := _text_of(part)) is not None:
            yield text
        elif unseen and (kind := _kind(part)) not in (*_CALLS, *_RESULTS, *_REASONING):
            kind = str(dig(part, "modality") or kind or "attachment")[:30]
            unseen(kind := kind.removeprefix("input_").removesuffix("_url"))
            yield f"[{kind}]"


def _role_key(given: Message) -> str | None:
    if given.get("role") is not None:
        return "role"
    return next((key for key in _ROLE_KEYS if bare(str(given.get(key))[:20]) in _ROLES), None)


def _kind(part: Any) -> str:
    if dig(part, "functionCall") or dig(part, "functionResponse"):  # Gemini's have no type
        return "function_call" if "functionCall" in part else "tool_result"
    return str(dig(part, "type") or "")


def _text_of(part: Any) -> str | None:
    if _kind(part) in _REASONING or dig(part, "thought"):
        return None
    text = part if isinstance(part, str) else _first(part, "text", "refusal")
    text = dig(part, "content") if text is None and _kind(part) == "text" else text
    return text if isinstance(text, str) else None


def _call(call: Any) -> Message:
    function = _first(call, "function", "functionCall")
    about = function if isinstance(function, dict) else call
    arguments = _first(about, "arguments", "input", "args")
    return {
        "id": str(_first(call, "call_id", "id") or dig(about, "id") or ""),
        "type": "function",
        "function": {
            "name": str(dig(about, "name") or function or ""),
            "arguments": arguments if isinstance(arguments, str) else _json(arguments or {}),
        },
    }


def _result(part: Message) -> Message:
    part = members(part.get("functionResponse")) or part
    said = _first(part, "content", "output", "response", "result")
    return {
        "role": "tool",
        "content": content_text(_as_parts("" if said is None else said)),
        "tool_call_id": str(_first(part, "tool_use_id", "call_id", "id") or ""),
    }


def _first(value: Any, *keys: str) -> Any:
    return next((found for key in keys if (found := dig(value, key)) is not None), None)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
