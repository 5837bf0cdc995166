"""What a provider's reply holds. A live call and a line of Batch output are read alike."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from .cells import dig, items

Status = Literal["ok", "failed", "truncated", "filtered"]

# Only a reason that is known to mean "whole" counts as that: providers keep adding others.
_WHOLE = re.compile(
    r"|none|stop(_sequence|_token|_word|ped)?|eos(_token)?|eot|end(_turn|_of_turn|_of_text)?"
    r"|endoftext|complete(d)?|finish(ed)?|normal|tool_(calls?|use)|function_call"
)
_TRUNCATED = re.compile(r"length|max_\w*tokens|token_limit|context_window")
_FILTERED = re.compile(
    r"filter|safety|recitation|refusal|prohibited|blocklist|spii|sensitive|guardrail|toxic"
)


@dataclass(frozen=True)
class Completion:
    text: str | None
    status: Status = "ok"
    finish_reason: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None  # reasoning included
    error: str = ""


def read_completion(body: Any) -> Completion | None:
    """From Chat Completions, Completions or Responses. None where the body is none of them."""
    if isinstance(choice := dig(body, "choices", 0), dict):
        content, refusal = dig(choice, "message", "content"), dig(choice, "message", "refusal")
        content, reason = (
            choice.get("text") if content is None else content,
            choice.get("finish_reason"),
        )
    elif isinstance(output := dig(body, "output"), list):
        said = (item for item in output if dig(item, "type") == "message")
        content, refusal = [part for item in said for part in items(dig(item, "content"))], None
        reason = dig(body, "incomplete_details", "reason") or body.get("status")
    else:
        return None
    refusal = refusal or next(filter(None, (dig(part, "refusal") for part in items(content))), None)
    text, reason = _text(content), str(reason or "")
    status, error = _ending(reason, text, refusal)
    return Completion(text, status, reason, *_usage(body.get("usage")), error)


def _text(content: Any) -> str | None:
    if not isinstance(content, list):
        return None if content is None else str(content)
    parts = [part for part in content if dig(part, "type") in (None, "text", "output_text")]
    return "".join(str(dig(part, "text") or "") for part in parts) if parts else None


def _ending(reason: str, text: str | None, refusal: Any) -> tuple[Status, str]:
    word = reason.strip().lower().replace("-", "_")
    if refusal and not text:
        return "filtered", str(refusal)
    if _FILTERED.search(word):
        return "filtered", f"The provider's filter withheld the answer ({reason[:80]})."
    if _TRUNCATED.search(word):
        return "truncated", "The answer was cut off at the token limit."
    if not _WHOLE.fullmatch(word):
        return "failed", f"The answer may not be whole: it ended with “{reason[:80]}”."
    return ("failed", "The reply holds no text.") if text is None else ("ok", "")


def _usage(usage: Any) -> tuple[int | None, int | None]:
    prompt = _count(usage, "prompt_tokens", "input_tokens")
    written, total = (
        _count(usage, "completion_tokens", "output_tokens"),
        _count(usage, "total_tokens"),
    )
    if total:  # Gemini and xAI count reasoning in the total alone
        written = max(written or 0, total - (prompt or 0))
    return prompt, written


def _count(usage: Any, *names: str) -> int | None:
    given = (dig(usage, name) for name in names)
    return next((int(n) for n in given if isinstance(n, int | float) and 0 <= n < 2**31), None)
