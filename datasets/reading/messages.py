"""Text out of chat messages, and what a model's reply says about itself."""

from typing import Any

from .cells import dig

_STATUS_OF_FINISH = {
    "length": "truncated",
    "max_tokens": "truncated",
    "max_output_tokens": "truncated",
    "model_length": "truncated",
    "content_filter": "filtered",
}


def status_of(finish_reason: Any) -> str:
    return _STATUS_OF_FINISH.get(str(finish_reason).lower(), "ok")


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and dig(value, 0, "role") is not None


def content_text(content: Any) -> Any:
    """Content is a string or a list of parts. Reasoning and images are not the answer."""
    if not isinstance(content, list):
        return content
    texts = (
        part if isinstance(part, str) else dig(part, "text")
        for part in content
        if dig(part, "type") not in ("reasoning", "thinking")
    )
    return "\n".join(text for text in texts if isinstance(text, str))


def last_said(messages: list[Any], role: str) -> Any:
    said = [message for message in messages if dig(message, "role") == role]
    return content_text(dig(said, -1, "content"))


def question_text(value: Any) -> Any:
    """A question may be a conversation: then it is the user's last turn."""
    return last_said(value, "user") if is_chat(value) else value
