"""What model runs, judges, drafting and statement marking all ask through."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from evaluation.llm.client import Client
from evaluation.llm.faults import Kind
from evaluation.llm.replies import Message, Reply
from evaluation.llm.spending import Budget, prompt_tokens

_ABOUT_THE_REPLY = re.compile(
    r"max_(completion_|new_)?tokens|in the (completion|output)|output tok"
)
_WINDOW = re.compile(r"context length (?:is|of) (?:only )?(\d+)")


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
        self._wants_json, self._takes_schema = bool(schema), False
        self._crowded_from = math.inf  # the size of prompt that leaves no room for a whole reply

    def ask(self, messages: Sequence[Message], reply_tokens: int = 0) -> Reply:
        """`reply_tokens` is what a usual reply takes. Raises `OutOfTokens` or `EndpointError`."""
        size = prompt_tokens(messages)
        ask = partial(self._ask, size=size) if self._wants_json else self._client.ask
        return self._budget.spend(partial(ask, messages), size, reply_tokens)

    def _ask(self, messages: Sequence[Message], size: int) -> Reply:
        capped = size < self._crowded_from
        reply = self._for_json(messages, **({} if capped else {"max_tokens": None}))
        if capped and reply.fault == Kind.TOO_LONG and _ABOUT_THE_REPLY.search(reply.error):
            # The window has less room than our limit on a reply, so it is itself the limit.
            window = _WINDOW.search(reply.error)
            is_small = window is not None and int(window[1]) <= self._client.reply_limit
            self._crowded_from = min(self._crowded_from, 0 if is_small else size)
            return self._for_json(messages, max_tokens=None)
        return reply

    def _for_json(self, messages: Sequence[Message], **more: Any) -> Reply:
        wanted = self._format
        reply = self._client.ask(messages, response_format=wanted, **more)
        self._takes_schema |= bool(wanted and reply.raw)
        refused = reply.fault == Kind.REJECTED or reply.error.startswith("HTTP 501")
        if wanted and refused and not self._takes_schema:
            # The client drops a parameter that the server names. Some servers name none.
            reply = self._client.ask(messages, **more)
            if reply.raw:
                self._format = None
        return reply
