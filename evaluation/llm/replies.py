"""What came of one call, and how a chat completion is read."""

from dataclasses import dataclass, field
from typing import Any, Literal

from evaluation.llm.faults import Kind

Status = Literal["ok", "failed", "truncated", "filtered"]
Message = dict[str, Any]

TRUNCATED = {"length", "max_tokens", "model_length"}
FILTERED = {"content_filter", "safety", "recitation", "refusal", "prohibited_content"}


@dataclass(frozen=True)
class Reply:
    text: str | None
    status: Status = "ok"
    finish_reason: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    latency_ms: int | None = None  # of the attempt that answered; waiting is left out
    raw: dict[str, Any] = field(default_factory=dict, repr=False)
    error: str = ""
    fault: Kind | None = None  # of a call that failed

    @property
    def answered(self) -> bool:
        """Whether the model replied, however badly. Such a reply is kept for reuse."""
        return self.status != "failed" or (bool(self.raw) and not self.fault)

    @property
    def ok(self) -> bool:
        return self.status == "ok"


def read_completion(body: Any, latency_ms: int) -> Reply | None:
    """None where the body is no chat completion."""
    try:
        choice = body["choices"][0]
        message = choice.get("message") or {}
        text, refusal = _text_of(message.get("content")), message.get("refusal")
    except (KeyError, IndexError, TypeError, AttributeError):
        return None
    reason = str(choice.get("finish_reason") or "")
    status: Status = "ok"
    error = ""
    if reason.lower() == "error":
        return None
    if reason.lower() in FILTERED or (refusal and not text):
        status, error = "filtered", str(refusal or "The provider's filter withheld the answer.")
    elif reason.lower() in TRUNCATED:
        status, error = "truncated", "The answer was cut off at the token limit."
    elif text is None:
        status, error = "failed", "The reply holds no text."
    prompt, completion = (_tokens(body, f"{side}_tokens") for side in ("prompt", "completion"))
    return Reply(text, status, reason, prompt, completion, latency_ms, body, error)


def _text_of(content: Any) -> str | None:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return None if content is None else str(content)


def _tokens(body: dict[str, Any], name: str) -> int | None:
    usage = body.get("usage")
    count = usage.get(name) if isinstance(usage, dict) else None
    return int(count) if isinstance(count, int | float) and 0 <= count < 2**31 else None
