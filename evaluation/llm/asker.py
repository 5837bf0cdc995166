"""What model runs, judges, drafting and statement marking all ask through."""

from collections.abc import Mapping, Sequence
from typing import Any

from evaluation.llm.client import Client
from evaluation.llm.faults import Kind
from evaluation.llm.replies import Message, Reply
from evaluation.llm.spending import Budget, prompt_tokens


class Asker:
    """Asks within a budget. With a schema it asks for JSON: by words, where that is refused."""

    def __init__(
        self,
        client: Client,
        budget: Budget,
        schema: Mapping[str, Any] | None = None,
        name: str = "reply",
    ) -> None:
        self._client, self._budget = client, budget
        named = {"name": name, "strict": True, "schema": schema}
        self._format = {"type": "json_schema", "json_schema": named} if schema else None
        self._takes_schema = False

    def ask(self, messages: Sequence[Message], reply_tokens: int = 0) -> Reply:
        """`reply_tokens` is what a usual reply takes. Raises `OutOfTokens` or `EndpointError`."""
        size = prompt_tokens(messages)
        return self._budget.spend(lambda: self._ask(messages), size, reply_tokens)

    def _ask(self, messages: Sequence[Message]) -> Reply:
        if not self._format:
            return self._client.ask(messages)
        reply = self._client.ask(messages, response_format=self._format)
        self._takes_schema |= reply.answered
        if not self._takes_schema and (reply.fault == Kind.REJECTED or "HTTP 501" in reply.error):
            # The client drops a parameter that the server names. Some servers name none.
            reply = self._client.ask(messages)
            if reply.answered:
                self._format = None
        return reply
