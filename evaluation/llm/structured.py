"""Asking for JSON: by schema where the server has structured output, and by words where not."""

from collections.abc import Mapping, Sequence
from typing import Any

from evaluation.llm.client import Client
from evaluation.llm.replies import Message, Reply


def was_answered(reply: Reply) -> bool:
    """Whether the model replied, however badly. Such a reply is paid for, and kept for reuse."""
    return reply.status != "failed" or bool(reply.raw)


class Structured:
    def __init__(self, client: Client, name: str, schema: Mapping[str, Any]) -> None:
        self._client = client
        self._format = {
            "type": "json_schema",
            "json_schema": {"name": name, "strict": True, "schema": schema},
        }
        self._supported: bool | None = None

    def ask(self, messages: Sequence[Message]) -> Reply:
        if self._supported is False:
            return self._client.ask(messages)
        reply = self._client.ask(messages, self._format)
        if was_answered(reply):
            self._supported = True
        elif not self._supported and reply.error.startswith(("HTTP 400", "HTTP 422", "HTTP 501")):
            # The client drops a parameter that the server names. Some servers name none.
            reply = self._client.ask(messages)
            if was_answered(reply):
                self._supported = False
        return reply
