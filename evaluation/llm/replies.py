"""What came of one call."""

from dataclasses import dataclass, field
from typing import Any

from datasets.reading.completions import Completion
from evaluation.llm.faults import Kind
from evaluation.scoring.replies import Unreadable

Message = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Reply(Completion):
    latency_ms: int | None = None  # of the attempt that answered; waiting is left out
    raw: dict[str, Any] = field(default_factory=dict, repr=False)
    fault: Kind | None = None  # of a call that failed
    contexts: tuple[str, ...] = ()  # the passages that a user's own function retrieved

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def readable(self) -> tuple[str | None, str]:
        """Its text, and why that ends in OpenAI's own word. Raises `Unreadable` for no reply."""
        if self.status in ("failed", "filtered"):
            raise Unreadable(self.error or "The call failed.")
        return self.text, "length" if self.status == "truncated" else "stop"

    @property
    def answered(self) -> bool:
        """Whether the model replied, however badly. Such a reply is kept for reuse."""
        return self.status != "failed" or (bool(self.raw) and self.text is None and not self.fault)
