import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from evaluation.llm.client import FAILURES_IN_A_ROW, Client, EndpointError
from evaluation.llm.endpoints import default_endpoint
from evaluation.llm.pacing import retry_after
from tests.llm_server import KEY, Action, LlmServer, drop, error, hang, say, throttle

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def client(llm):
    parameters = {"temperature": 0, "max_tokens": 50}
    with Client(default_endpoint(), "test-model", parameters, timeout=20) as client:
        yield client


def test_a_reply_holds_its_text_tokens_and_latency(llm, client):
    llm.script(say("Paris", delay=0.02))
    reply = client.ask(HELLO)
    assert (reply.text, reply.status, reply.finish_reason) == ("Paris", "ok", "stop")
    assert (reply.prompt_tokens, reply.completion_tokens) == (11, 3)
    assert reply.latency_ms >= 20
    assert llm.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_each_kind_of_reply_is_marked_and_asked_for_once(llm, client):
    parts = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Rome"}]
    cases = [
        (say("The capi", "length"), "truncated", "The capi"),
        (say(None, "content_filter"), "filtered", None),
        (say(None, refusal="I cannot help."), "filtered", None),
        (error(400, "Blocked.", code="content_filter"), "filtered", None),
        (error(403, "Your input was flagged by moderation."), "filtered", None),
        (error(400, "Over the context length; lower max_tokens."), "failed", None),
        (say(None, "tool_calls"), "failed", None),
        (say(""), "ok", ""),
        (say(parts), "ok", "Rome"),
        (say("a\0b\ud83d"), "ok", "ab\ufffd"),
    ]
    for action, status, text in cases:
        llm.script(action)
        reply = client.ask(HELLO)
        assert (reply.status, reply.text) == (status, text)
    assert len(llm.requests) == len(cases)
    assert client.rejected == []


def test_passing_faults_are_tried_again(llm, client):
    wrapped = Action(body={"error": {"code": 502, "message": "Upstream failed."}})
    llm.script(throttle(), drop(), error(503), Action(body="<html>"), wrapped, "Paris")
    assert client.ask(HELLO).text == "Paris"


def test_a_call_that_keeps_timing_out_is_marked_as_failed(llm):
    llm.answer = hang()
    with Client(default_endpoint(), "test-model", timeout=0.1) as client:
        reply = client.ask(HELLO)
    assert (reply.status, reply.error) == ("failed", "No reply within 0.1 s")


def test_a_pause_that_one_thread_is_asked_for_holds_for_the_others(llm, client):
    llm.script(throttle(900, "retry-after-ms"))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.ask, HELLO)
        while not llm.requests:
            time.sleep(0.01)
        time.sleep(0.4)
        assert client.ask(HELLO).ok
        assert first.result().ok
    assert all(later.at - llm.requests[0].at >= 0.9 for later in llm.requests[1:])


def test_a_throttled_call_keeps_its_place_for_as_long_as_others_get_through(llm, client):
    def after_another_call(request):
        client.ask(HELLO)
        return throttle(0)

    llm.script(*[after_another_call, "Another"] * 20, "Paris")
    assert client.ask(HELLO).text == "Paris"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "2"}, 2),
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        ({"retry-after": "Sun, 06 Nov 1994 08:49:37 GMT"}, 0),
        ({"retry-after": "6 Nov 1994 08:49:37 GMT", "date": "6 Nov 1994 08:49:30 GMT"}, 7),
        ({"retry-after": "nan"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_every_form(headers, seconds):
    assert retry_after(headers) == seconds


def test_rejected_parameters_are_left_out_from_then_on(llm, client):
    llm.rejects = {"temperature", "max_tokens", "response_format"}
    for _ in range(2):
        assert client.ask(HELLO, response_format={"type": "json_object"}).ok
    assert len(llm.requests) == 5
    assert llm.requests[-1].body == {
        "model": "test-model",
        "messages": HELLO,
        "max_completion_tokens": 50,
    }


def test_a_parameter_named_only_in_words_is_left_out(llm, client):
    llm.script(Action(422, {"detail": [{"loc": ["body", "temperature"], "msg": "Not allowed"}]}))
    assert client.ask(HELLO).ok
    assert client.rejected == ["temperature"]


def test_what_no_call_could_survive_stops_the_job_at_once(llm, client):
    cases = [
        (error(401, f"Bad key {KEY}, or sk-loo****cdef"), r"refused the key.*\[key\], or \[key\]"),
        (error(404, code="model_not_found"), "does not know this model"),
        (error(400, "Invalid model name passed in"), "does not know this model"),
        (Action(404, "Not Found"), "base URL is wrong"),
        (error(429, code="insufficient_quota"), "quota"),
        (throttle(7200), "pause of 120 minutes"),
    ]
    for action, words in cases:
        llm.script(action)
        with pytest.raises(EndpointError, match=words):
            client.ask(HELLO)
    assert len(llm.requests) == len(cases)


def test_a_dead_server_stops_the_job(llm, client):
    llm.close()
    with pytest.raises(EndpointError, match="cannot be reached"):
        client.ask(HELLO)


def test_a_server_that_fails_every_call_stops_the_job(llm, client):
    llm.answer = error(400, "No.")
    assert not any(client.ask(HELLO).ok for _ in range(FAILURES_IN_A_ROW - 1))
    with pytest.raises(EndpointError, match="in a row"):
        client.ask(HELLO)


def test_a_redirect_is_not_followed(llm, client):
    with LlmServer() as elsewhere:
        llm.script(Action(307, "", {"Location": f"{elsewhere.url}/chat/completions"}))
        with pytest.raises(EndpointError, match="redirect"):
            client.ask(HELLO)
        assert elsewhere.requests == []


def test_an_echoed_key_is_in_no_part_of_a_reply(llm, client):
    llm.script(f"Your key is {KEY}", error(400, "x" * 490 + KEY))
    for reply in (client.ask(HELLO), client.ask(HELLO)):
        assert KEY[:8] not in f"{reply} {reply.raw}"
