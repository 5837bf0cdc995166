"""One request to one endpoint, with nothing in it or in its reply that should not be there."""

import json
import ssl
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from capbench_site.core.text import storable
from datasets.reading.completions import read_completion
from evaluation.llm import keys
from evaluation.llm.faults import Fault, Kind, fault_of
from evaluation.llm.models import Endpoint
from evaluation.llm.pacing import retry_after
from evaluation.llm.replies import Reply
from evaluation.llm.windows import was_cut

CONNECT_TIMEOUT = 10.0
BROKEN_OFF = ("error", "abort", "insufficient_system_resource", "network_error")
CUT = (
    "The server read only {:,} tokens of a longer prompt, and dropped its start. Give the model a "
    "larger context window (for Ollama, set OLLAMA_CONTEXT_LENGTH)."
)
PLAIN_HEADERS = frozenset(
    ["host", "accept", "accept-encoding", "user-agent", "content-type", "content-length"]
)


class Transport:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        import openai

        self._key = keys.key_of(endpoint)
        self._is_default = endpoint.is_default
        self._timeout = timeout
        is_plain = endpoint.base_url.startswith("http:")
        self._openai = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=self._key or "none",  # given none, the package would take OPENAI_API_KEY
            max_retries=0,
            timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_TIMEOUT)),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                event_hooks={"request": [self._own_headers_only]},
                # Certificates are slow to load, so plain HTTP gets a context that trusts none.
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else True,
            ),
        )

    def _own_headers_only(self, request: Any) -> None:
        """The package adds headers from OPENAI_* variables, meant for the default endpoint."""
        if self._is_default:
            return
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def complete(self, request: dict[str, Any]) -> Reply | Fault:
        began = time.monotonic()
        text = self._send(lambda: self._openai.post("/chat/completions", cast_to=str, body=request))
        if isinstance(text, Fault):
            return text
        latency_ms = round((time.monotonic() - began) * 1000)
        body = _parsed(keys.hide_in_answer(text, self._key))
        if (read := read_completion(body)) is None:
            return self._fault(200, text, None)
        if read.finish_reason.lower() in BROKEN_OFF:
            said = f"The server broke off its answer ({read.finish_reason})"
            return self._fault(200, text, None) if "error" in body else Fault(Kind.PASSING, said)
        reply = Reply(**vars(read), latency_ms=latency_ms, raw=body)
        if was_cut(request["messages"], reply):
            error = CUT.format(reply.prompt_tokens)
            return replace(reply, text=None, status="failed", error=error, fault=Kind.TOO_LONG)
        return reply

    def models(self) -> list[str] | Fault:
        text = self._send(lambda: self._openai.get("/models", cast_to=str))
        if isinstance(text, Fault):
            return text
        try:
            listing = _parsed(keys.hide_in_answer(text, self._key))
            return sorted(str(model["id"]) for model in listing["data"])
        except (KeyError, TypeError):
            return Fault(Kind.REJECTED, "Its reply is no list of models")

    def _send(self, call: Callable[[], str]) -> str | Fault:
        import openai

        try:
            return call()
        except openai.APIStatusError as error:
            response = error.response
            return self._fault(response.status_code, response.text, retry_after(response.headers))
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            words = storable(keys.hide_in_error(str(cause), self._key))[:300]
            if type(cause).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                return Fault(Kind.UNREACHABLE, words)
            if isinstance(error, openai.APITimeoutError):
                return Fault(Kind.TIMED_OUT, f"No reply within {self._timeout:g} s")
            return Fault(Kind.PASSING, f"The connection was lost: {words}")

    def _fault(self, status: int, text: str, wait: float | None) -> Fault:
        body = each_text(_parsed(text), lambda part: keys.hide_in_error(part, self._key))
        return fault_of(status, body, wait)

    def close(self) -> None:
        self._openai.close()


def _parsed(text: str) -> Any:
    try:
        return each_text(json.loads(text, parse_constant=lambda _: None), storable)
    except (ValueError, RecursionError):
        return storable(text)


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(name): each_text(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
