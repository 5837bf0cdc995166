"""Counting what calls cost, and holding them to a limit."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.tasks.conversations import text_of
from evaluation.llm.replies import Message, Reply

LIMIT = "CAPBENCH_TOKEN_LIMIT"


class OutOfTokens(UserError):
    """The next call would pass the limit, and none is under way."""


@dataclass
class Spending:
    requests: int = 0
    tokens: int = 0
    stopped_at_limit: bool = False
    failed_calls: int = 0
    failures: int = 0  # those, and replies that could not be read
    first_error: str = ""

    def count(self, failure: str) -> None:
        self.failures += bool(failure)
        self.first_error = self.first_error or failure

    @property
    def all_failed(self) -> bool:
        return 0 < self.requests == self.failed_calls

    def report(self, progress: Progress, *, fruitless: bool) -> None:
        """For a job, which must not end in a green notice if nothing came of it."""
        if self.first_error and fruitless:
            raise UserError(f"Every request failed. The first: {self.first_error}")
        if self.first_error:
            progress.warn(f"The first failure: {self.first_error}")

    def __str__(self) -> str:
        limit = " It stopped at the token limit." if self.stopped_at_limit else ""
        spent = f"Requests: {self.requests:,}, of {self.tokens:,} tokens"
        return f"Failures: {self.failures:,}. {spent}.{limit}"


def default_limit() -> int | None:
    given = os.environ.get(LIMIT, "").strip()
    if given and not given.isdecimal():
        raise UserError(f"{LIMIT} must be a whole number of tokens.")
    return int(given) if given else None


def prompt_tokens(messages: Sequence[Message]) -> int:
    """A guess that needs no tokenizer: English runs at about four bytes a token."""
    return sum(len(text_of(message).encode()) * 2 // 7 for message in messages)


class Budget:
    """Shared by the threads of one command or job."""

    def __init__(self, limit: int | None = None, spending: Spending | None = None) -> None:
        if limit is not None and limit < 0:
            raise UserError("The token limit must be a number, 0 or more.")
        self._limit = default_limit() if limit is None else limit
        self.spending = spending or Spending()
        self._line, self._changed = threading.Lock(), threading.Condition()
        self._reserved = 0
        self._most_beyond: int | None = None  # that a call has cost, beyond its prompt's guess

    def spend(self, call: Callable[[], Reply], prompt: int, reply_tokens: int) -> Reply:
        """`prompt` and `reply_tokens` are guesses, which stand in where no usage is reported."""
        reserved, reply = self._reserve(prompt, reply_tokens), None
        try:
            reply = call()
            return reply
        finally:
            with self._changed:
                self._reserved -= reserved
                if reply:
                    self._charge(reply, prompt)
                self._changed.notify_all()

    def _reserve(self, prompt: int, reply_tokens: int) -> int:
        # Under a limit the first call goes alone: a model that reasons spends many times the guess.
        with self._line, self._changed:
            while self._limit is not None:
                wanted = prompt + max(reply_tokens, self._most_beyond or 0, 1)
                fits = self.spending.tokens + self._reserved + wanted <= self._limit
                if fits and (self._most_beyond is not None or not self._reserved):
                    self._reserved += wanted
                    return wanted
                if not self._reserved:
                    self.spending.stopped_at_limit = True
                    raise OutOfTokens(
                        f"Stopped at the limit of {self._limit:,} tokens, with "
                        f"{self.spending.tokens:,} spent. Replies are kept: run it again to go on."
                    )
                self._changed.wait()
        return 0

    def _charge(self, reply: Reply, prompt: int) -> None:
        self.spending.requests += 1
        if not reply.answered:
            self.spending.failed_calls += 1
            self.spending.first_error = self.spending.first_error or reply.error
        if reply.raw:
            written = reply.completion_tokens or len(reply.text or "") // 3
            self.spending.tokens += (cost := (reply.prompt_tokens or prompt) + written)
            self._most_beyond = max(self._most_beyond or 0, cost - prompt)
