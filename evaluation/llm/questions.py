"""Asking a model many questions, within a limit of tokens, and none of them twice."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db.models import Q

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from capbench_site.core.progress import Progress
from evaluation.llm.asker import Asker
from evaluation.llm.client import Client
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.keys import key_of
from evaluation.llm.models import Endpoint
from evaluation.llm.replies import Message, Reply
from evaluation.llm.runner import CONCURRENCY, ask_all, check_concurrency
from evaluation.llm.spending import Budget, OutOfTokens, Spending, default_limit, prompt_tokens
from evaluation.llm.windows import LEAST_WINDOW

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Asking:
    """Whom to ask, and how much. Plain values, so that a job can carry them."""

    model: str
    endpoint: str = ""
    limit: int | None = None
    token_limit: int | None = None
    max_tokens: int = 4096  # of one reply, reasoning included
    concurrency: int = CONCURRENCY
    retry_failures: bool = False  # ask again where a reply could not be read
    price_in: float | None = None  # of a million tokens
    price_out: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", clean_name(self.model, "model"))
        if self.token_limit is None:
            object.__setattr__(self, "token_limit", default_limit())
        check_concurrency(self.concurrency)
        for name in ("limit", "token_limit", "max_tokens", "price_in", "price_out"):
            if (value := getattr(self, name)) is not None and not 0 <= value < 2**53:
                raise UserError(f"The {name.replace('_', ' ')} must be a number, 0 or more.")

    @property
    def final(self) -> Q:
        """The stored replies that are not asked for again. One that was cut off is, given room."""
        if self.retry_failures:
            return Q(failure="")
        cramped = Q(status="truncated", max_tokens__lt=self.max_tokens)
        return Q(failure="") | (Q(answered=True) & ~cramped)

    def check_endpoint(self) -> None:
        key_of(find_endpoint(self.endpoint))

    def client(self, endpoint: Endpoint | None = None) -> Client:
        parameters = {"temperature": 0, "max_tokens": self.max_tokens}
        return Client(endpoint or find_endpoint(self.endpoint), self.model, parameters)


@dataclass(frozen=True)
class Question(Generic[T]):
    about: T
    model: str
    messages: list[Message]
    reply_tokens: int  # what a usual reply takes

    @cached_property
    def key(self) -> str:
        return digest([self.model, self.messages])


@dataclass
class Estimate:
    asking: Asking
    cases: int = 0
    requests: int = 0  # the other cases have a reply already
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def reused(self) -> int:
        return self.cases - self.requests

    @property
    def price(self) -> float | None:
        rates = self.asking.price_in, self.asking.price_out
        total = (rates[0] or 0) * self.prompt_tokens + (rates[1] or 0) * self.completion_tokens
        return None if rates == (None, None) else total / 1e6

    def admits(self, question: Question[Any], *, free: bool) -> bool:
        """Counts the question in, unless that would pass a limit."""
        limit, token_limit = self.asking.limit, self.asking.token_limit
        if limit is not None and self.cases >= limit:
            return False
        if not free:
            prompt, reply = prompt_tokens(question.messages), question.reply_tokens
            if token_limit is not None and self.tokens + prompt + reply > token_limit:
                return False
            self.requests += 1
            self.prompt_tokens += prompt
            self.completion_tokens += reply
        self.cases += 1
        return True

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("cases", "requests", "tokens", "price")}

    def __str__(self) -> str:
        price = "" if self.price is None else f", costing about {self.price:,.2f}"
        return (
            f"Cases: {self.cases:,}. Requests to {self.asking.model}: {self.requests:,}, "
            f"of about {self.tokens:,} tokens in all{price}."
        )


def stored_fields(question: Question[Any], reply: Reply, asking: Asking) -> dict[str, Any]:
    names = ("text", "status", "finish_reason", "prompt_tokens", "completion_tokens")
    fields = {name: getattr(reply, name) for name in names}
    # One that stopped short of our limit met the server's, which may since have been raised.
    written = reply.completion_tokens or 0
    filled = written + (reply.prompt_tokens or 0) >= LEAST_WINDOW
    short = reply.status == "truncated" and filled and written < 0.95 * asking.max_tokens
    fields["max_tokens"] = written if short else asking.max_tokens
    return {**fields, "key": question.key, "answered": reply.answered, "reused": False}


def ask_questions(
    questions: Iterable[Question[T]],
    asking: Asking,
    schema: Mapping[str, Any],
    save: Callable[[Question[T], Reply], object],
    spending: Spending,
    progress: Progress,
) -> None:
    """One request for each, until the next would pass the token limit."""
    with asking.client() as client, suppress(OutOfTokens):
        asker = Asker(client, Budget(asking.token_limit, spending), schema)
        ask_all(
            questions,
            ask=lambda question: asker.ask(question.messages, question.reply_tokens),
            save=save,
            stop=client.stop,
            concurrency=asking.concurrency,
            progress=progress,
        )
