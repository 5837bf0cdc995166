"""Asking one model at one endpoint, from any number of threads."""

import os
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from capbench_site.core.errors import UserError
from evaluation.llm.faults import Fault, Kind, blamed_parameter
from evaluation.llm.models import Endpoint
from evaluation.llm.pacing import Pace, back_off
from evaluation.llm.replies import Message, Reply
from evaluation.llm.transport import Transport

TIMEOUT = 120.0
ATTEMPTS = {Kind.THROTTLED: 12, Kind.PASSING: 6, Kind.TIMED_OUT: 4, Kind.UNREACHABLE: 6}
ATTEMPTS_TO_FIRST_CONNECT = 3
LONGEST_PAUSE = 900
FAILURES_IN_A_ROW = 16
RENAMED = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class EndpointError(UserError):
    """No call to this endpoint and model can succeed for now, so the whole job stops."""


class KeepsFailing(EndpointError):
    """Many calls in a row failed, for no reason that the endpoint calls lasting."""


def default_timeout() -> float:
    given = os.environ.get("CAPBENCH_MODEL_TIMEOUT", "").strip()
    try:
        return float(given or TIMEOUT)
    except ValueError:
        raise UserError("CAPBENCH_MODEL_TIMEOUT must be a number of seconds.") from None


class Client:
    """`ask` returns a reply, marked where the call failed, or raises `EndpointError`."""

    def __init__(
        self,
        endpoint: Endpoint,
        model: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
    ) -> None:
        timeout = default_timeout() if timeout is None else timeout
        if not 0 < timeout <= 86_400:
            raise UserError("The time-out must be more than 0 seconds, and at most a day.")
        self.endpoint, self.model = endpoint, model
        self._parameters = dict(parameters or {})
        self._transport = Transport(endpoint, timeout)
        self._pace = Pace()
        self._lock = threading.Lock()
        self._rejected: frozenset[str] = frozenset()
        self._reached = False
        self._answers = 0
        self._failures_in_a_row = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._transport.close()

    @property
    def rejected(self) -> list[str]:
        """The parameters that the model refused, and that are no longer sent."""
        return sorted(self._rejected)

    def stop(self) -> None:
        """Calls that are waiting to try again raise `Stopped`. Those under way finish."""
        self._pace.stop()

    def ask(
        self, messages: Sequence[Message], response_format: Mapping[str, Any] | None = None
    ) -> Reply:
        failures: Counter[Kind] = Counter()
        wait, answers = 0.0, self._answers
        while True:
            self._pace.wait(wait)
            sent = self._accepted(response_format)
            request = {**sent, "model": self.model, "messages": list(messages)}
            outcome = self._transport.complete(request)
            if isinstance(outcome, Reply):
                with self._lock:
                    self._reached, self._failures_in_a_row = True, 0
                    self._answers += 1
                return outcome
            self._reached = self._reached or outcome.kind != Kind.UNREACHABLE
            if outcome.kind == Kind.REJECTED and (name := blamed_parameter(outcome, sent)):
                with self._lock:
                    self._rejected |= {name}
                wait = 0.0
                continue
            if answers != self._answers:  # others get through, so this one only lost its turn
                answers, failures[Kind.THROTTLED] = self._answers, 0
            failures[outcome.kind] += 1
            allowed = ATTEMPTS.get(outcome.kind, 1) if self._reached else ATTEMPTS_TO_FIRST_CONNECT
            if failures[outcome.kind] >= allowed:
                return self._give_up(outcome)
            wait = self._wait_after(outcome, failures[outcome.kind])

    def _accepted(self, response_format: Mapping[str, Any] | None) -> dict[str, Any]:
        wanted = dict(self._parameters)
        if response_format:
            wanted["response_format"] = dict(response_format)
        rejected = self._rejected
        # The token limit has two names; dropping it would lift the cap on what is spent.
        renamed = {RENAMED.get(n, n) if n in rejected else n: v for n, v in wanted.items()}
        return {name: value for name, value in renamed.items() if name not in rejected}

    def _wait_after(self, fault: Fault, failures: int) -> float:
        if fault.retry_after is not None:
            if fault.retry_after > LONGEST_PAUSE:
                minutes = round(fault.retry_after / 60)
                raise self._error(f"it asks for a pause of {minutes} minutes ({fault.message})")
            self._pace.hold_all(fault.retry_after)
            return back_off(max(1, failures - 3))
        if fault.kind == Kind.THROTTLED:
            self._pace.hold_all(back_off(failures))
        return back_off(failures)

    def _give_up(self, fault: Fault) -> Reply:
        if fault.kind == Kind.FATAL:
            raise self._error(fault.message)
        if fault.kind == Kind.UNREACHABLE:
            raise self._error(f"it cannot be reached ({fault.message})")
        if fault.kind == Kind.FILTERED:
            return Reply(None, "filtered", error=fault.message)
        if fault.kind != Kind.TOO_LONG:
            with self._lock:
                self._failures_in_a_row += 1
                if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                    reason = f"{FAILURES_IN_A_ROW} calls in a row failed ({fault.message})"
                    raise KeepsFailing(*self._error(reason).args)
        return Reply(None, "failed", error=fault.message)

    def _error(self, reason: str) -> EndpointError:
        return EndpointError(f"Cannot ask {self.model} at {self.endpoint.base_url}: {reason}.")
