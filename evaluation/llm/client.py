"""Asking one model at one endpoint, from any number of threads."""

import os
import threading
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from capbench_site.core.errors import UserError
from evaluation.llm.faults import Fault, Kind, blamed_parameter
from evaluation.llm.models import Endpoint
from evaluation.llm.pacing import Pace
from evaluation.llm.replies import Message, Reply
from evaluation.llm.transport import Transport

if TYPE_CHECKING:
    from tenacity import Retrying

TIMEOUT = 120.0
ATTEMPTS = {Kind.THROTTLED: 12, Kind.PASSING: 6, Kind.TIMED_OUT: 4, Kind.UNREACHABLE: 6}
ATTEMPTS_TO_FIRST_CONNECT = 3
FIRST_WAIT, LONGEST_WAIT = 0.2, 30.0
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


def without(parameters: Mapping[str, Any], rejected: Collection[str]) -> dict[str, Any]:
    # The token limit has two names; dropping it would lift the cap on what is spent.
    renamed = {RENAMED.get(n, n) if n in rejected else n: v for n, v in parameters.items()}
    return {name: value for name, value in renamed.items() if name not in rejected}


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

    @property
    def reply_limit(self) -> int:
        return int(self._parameters.get("max_tokens", 0))

    def stop(self) -> None:
        """Calls that are waiting to try again raise `Stopped`. Those under way finish."""
        self._pace.stop()

    def ask(self, messages: Sequence[Message], **more: Any) -> Reply:
        """`more` are parameters for this call alone. None takes one away."""
        while True:
            answers = self._answers
            outcome = self._retrying(answers)(self._attempt, messages, more)
            if isinstance(outcome, Reply):
                return outcome
            if not self._lost_its_turn(outcome, answers):
                return self._give_up(outcome)

    def _lost_its_turn(self, fault: Fault, answers: int) -> bool:
        """A throttled call starts afresh for as long as others get through."""
        return fault.kind == Kind.THROTTLED and answers != self._answers

    def _retrying(self, answers: int) -> "Retrying":
        from tenacity import Retrying, retry_if_result, wait_exponential, wait_random

        back_off = wait_exponential(FIRST_WAIT, LONGEST_WAIT) + wait_random(0, FIRST_WAIT)
        failures: Counter[Kind] = Counter()

        def is_spent(fault: Fault) -> bool:
            failures[fault.kind] += 1
            allowed = ATTEMPTS.get(fault.kind, 1) if self._reached else ATTEMPTS_TO_FIRST_CONNECT
            return failures[fault.kind] >= allowed or self._lost_its_turn(fault, answers)

        return Retrying(
            retry=retry_if_result(lambda outcome: isinstance(outcome, Fault)),
            wait=lambda state: self._wait_after(_fault_of(state), back_off(state)),
            stop=lambda state: is_spent(_fault_of(state)),
            sleep=self._pace.wait,
            retry_error_callback=_fault_of,
        )

    def _attempt(self, messages: Sequence[Message], more: Mapping[str, Any]) -> Reply | Fault:
        self._pace.wait()
        sent = self._accepted(more)
        outcome = self._transport.complete({**sent, "model": self.model, "messages": messages})
        with self._lock:
            if isinstance(outcome, Reply):
                self._reached, self._failures_in_a_row = True, 0
                self._answers += 1
                return outcome
            self._reached |= outcome.kind != Kind.UNREACHABLE
            if outcome.kind != Kind.REJECTED or not (name := blamed_parameter(outcome, sent)):
                return outcome
            self._rejected |= {name}
        return self._attempt(messages, more)

    def _accepted(self, more: Mapping[str, Any]) -> dict[str, Any]:
        wanted = {n: v for n, v in {**self._parameters, **more}.items() if v is not None}
        return without(wanted, self._rejected)

    def _wait_after(self, fault: Fault, back_off: float) -> float:
        if fault.retry_after is None:
            self._pace.hold_all(back_off if fault.kind == Kind.THROTTLED else 0)
            return back_off
        if fault.retry_after > LONGEST_PAUSE:
            minutes = round(fault.retry_after / 60)
            raise self._error(f"it asks for a pause of {minutes} minutes ({fault.message})")
        self._pace.hold_all(fault.retry_after)
        return back_off / 8  # only so that a pause of 0 s cannot use up every attempt at once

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
        return Reply(None, "failed", error=fault.message, fault=fault.kind)

    def _error(self, reason: str) -> EndpointError:
        return EndpointError(f"Cannot ask {self.model} at {self.endpoint.base_url}: {reason}.")


def _fault_of(state: Any) -> Fault:
    fault: Fault = state.outcome.result()
    return fault
