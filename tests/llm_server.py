"""A real HTTP server on loopback that speaks OpenAI's protocol, and misbehaves on request.

from tests.llm_server import llm, error   # `llm` is a fixture

llm.answer = lambda request: "Paris"      # text, or any action below
llm.script(throttle(1), drop(), "Rome")   # for the next requests, in order
llm.requests[0].prompt
"""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-loopback-0123456789abcdef"


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float = field(default_factory=time.monotonic)
    answered: bool = False  # it got a completion, so a real provider would have charged for it

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


@dataclass(frozen=True)
class Action:
    status: int = 200  # 0 closes the connection with no reply
    body: object = None
    headers: dict = field(default_factory=dict)
    delay: float = 0


def say(text, finish_reason="stop", delay=0, **message):
    choice = {"message": {"role": "assistant", "content": text, **message}}
    body = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "choices": [{"index": 0, "finish_reason": finish_reason, **choice}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 14},
    }
    return Action(body=body, delay=delay)


def error(status, message="Something went wrong.", headers=None, **fields):
    return Action(status, {"error": {"message": message, **fields}}, headers or {})


def throttle(retry_after=None, header="Retry-After"):
    headers = {} if retry_after is None else {header: str(retry_after)}
    return error(429, "Rate limit reached.", headers, code="rate_limit_exceeded")


def drop():
    return Action(status=0)


def hang(seconds=30):
    return replace(drop(), delay=seconds)


class LlmServer:
    def __init__(self, answer="An answer."):
        self.answer = answer  # text, an action, or a function from a request to either
        self.key = None  # when set, any other key is refused, and echoed as real servers do
        self.models = None  # when set, any other model is unknown
        self.rejects = set()  # parameters
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._script = deque()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.llm = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def script(self, *actions):
        self._script.extend(actions)

    @property
    def answered(self):
        return [request for request in self.requests if request.answered]

    def close(self):
        if not self._closed.is_set():
            self._closed.set()
            self._http.shutdown()
            self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def complete(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            action = self._refusal(request)
            if action is None:
                action = self._script.popleft() if self._script else self.answer
        try:
            action = action(request) if callable(action) else action
            action = action if isinstance(action, Action) else say(action)
            if self._closed.wait(action.delay):
                return drop()
            request.answered = action.status == 200
            return action
        finally:
            with self._lock:
                self._at_once -= 1

    def list_models(self, request):
        listed = [{"id": name, "object": "model"} for name in self.models or ["test-model"]]
        return self._refusal(request) or Action(body={"object": "list", "data": listed})

    def _refusal(self, request):
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not request.path.startswith(("/v1/chat/completions", "/v1/models")):
            return Action(404, "Not Found")
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}.", code="invalid_api_key")
        model = request.body.get("model")
        if model and self.models and model not in self.models:
            return error(404, f"The model `{model}` does not exist.", code="model_not_found")
        if name := min(self.rejects & request.body.keys(), default=None):
            words = f"Unsupported parameter: '{name}' is not supported with this model."
            return error(400, words, param=name, code="unsupported_parameter")
        return None


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError, json.JSONDecodeError):  # the client was killed, or left
            super().handle()

    def do_GET(self):
        self._send(self.server.llm.list_models(self._request({})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.llm.complete(self._request(body)))

    def _request(self, body):
        return Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)

    def _send(self, action):
        if not action.status:
            self.close_connection = True
            return
        is_text = isinstance(action.body, str)
        content = (action.body if is_text else json.dumps(action.body)).encode()
        self.send_response(action.status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        self.send_header("Content-Length", str(len(content)))
        for name, value in action.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def llm(monkeypatch):
    """The default endpoint of this process, with short back-off. Give `llm.env` to others."""
    monkeypatch.setattr("evaluation.llm.client.FIRST_WAIT", 0.001)
    with LlmServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
