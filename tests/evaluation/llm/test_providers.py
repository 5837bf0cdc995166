"""Replies as particular providers send them."""

import json
import re

import pytest
from django.core.management import CommandError

from evaluation.llm.client import Client
from evaluation.llm.endpoints import default_endpoint
from evaluation.llm.probing import probe
from evaluation.scoring.encoders.endpoint import EndpointEncoder
from tests.evaluation.asking.quiz import make_quiz, rightly, run_model
from tests.evaluation.scoring.test_statements import marked
from tests.llm_server import Action, error, say
from tests.making import make_run, read_jsonl, row, verdict
from tests.review.reviewing.judge.making import flagged_run, judge, ruling

HELLO = [{"role": "user", "content": "Hello"}]
MARKING = {"profile": "answer_correctness", "similarity": "lexical", "llm_model": "marker"}


@pytest.fixture(autouse=True)
def cheap(monkeypatch, tmp_path):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    monkeypatch.setattr("evaluation.scores.statement_llm.cache_dir", lambda: tmp_path)


@pytest.fixture
def client(llm):
    with Client(default_endpoint(), "test-model") as client:
        yield client


def using(text, finish_reason="stop", **usage):
    action = say(text, finish_reason)
    action.body["usage"] = usage
    return action


def test_only_a_known_ending_is_a_whole_answer(llm, client):
    endings = {
        "ok": ["stop", "STOP", "eos", "eos_token", "end_turn", "COMPLETE", None],
        "filtered": ["content_filter: RECITATION", "sensitive", "guardrail_intervened", "SPII"],
        "truncated": ["length", "MAX_TOKENS", "model_length", "model_context_window_exceeded"],
        "failed": ["MALFORMED_FUNCTION_CALL", "OTHER", "repetition", "something new"],
    }
    for status, reasons in endings.items():
        for reason in reasons:
            llm.script(say("It is", reason))
            assert client.ask(HELLO).status == status, reason


def test_an_answer_that_the_server_broke_off_is_asked_for_again(llm, client):
    llm.script(say("It", "abort"), say("It", "insufficient_system_resource"), "It is Paris")
    assert client.ask(HELLO).text == "It is Paris"


def test_reasoning_that_only_the_total_shows_counts_against_the_limit(db, llm):
    llm.answer = using(ruling(), prompt_tokens=400, completion_tokens=30, total_tokens=3430)
    now = judge(flagged_run(16), "--token-limit", 10_000)["now"]
    assert (now["tokens"], now["stopped_at_limit"], len(llm.requests)) == (6860, True, 2)


def small_window(reply, words):
    return lambda r: error(400, words) if "max_tokens" in r.body else reply


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 4500 tokens "
        "(404 in the messages, 4096 in the completion).",
        "max_tokens=4096 cannot be greater than max_model_len=2048.",
    ],
)
def test_a_small_window_is_the_limit_on_a_reply(db, llm, words):
    llm.answer = small_window(ruling(), words)
    assert judge(flagged_run(4), "--concurrency", 1)["judged"] == 4
    assert len(llm.requests) == 5
    assert "response_format" in llm.requests[-1].body
    llm.answer = small_window(marked("TP"), words)
    assert verdict(make_run([row("t", "A lady")], dataset="d", **MARKING), "t").value == "correct"


def test_a_judge_whose_every_call_fails_says_why_and_asks_each_once(db, llm, capsys):
    llm.answer = error(400, "The prompt is too long.")
    with pytest.raises(CommandError) as failure:
        judge(flagged_run(3))
    assert (failure.value.returncode, len(llm.requests)) == (1, 3)
    assert "every call failed. The first: HTTP 400: The prompt is" in capsys.readouterr().err


def test_a_reply_that_was_cut_off_is_asked_for_again_with_more_room(db, llm):
    run, llm.answer = flagged_run(1), ruling()
    llm.script(say('{"reason": "Wel', "length"))
    assert [judge(run, "--max-tokens", n)["judged"] for n in (50, 50, 500)] == [0, 0, 1]
    assert len(llm.requests) == 2
    llm.answer = marked("TP")
    llm.script(say('{"statements": [', "length"))
    runs = [make_run([row("t", "A lady")], dataset="d", **MARKING) for _ in "12"]
    assert [verdict(run, "t").value for run in runs] == ["unscored", "correct"]


@pytest.mark.parametrize(
    ("text", "read", "whole"),
    [
        ("some more words " * 2000, 2050, False),
        ("some more words " * 1500, 4096, False),
        ("some more words " * 2000, 3000, False),
        ("北京是首都。" * 3000, 4096, False),
        ("some more words " * 2000, 6020, True),
        ("北京是首都。" * 3000, 9100, True),
        ("some more words " * 2000, 11, True),  # a server that does not really count
        ("7 " * 2040, 4096, True),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_prompt_whose_start_was_dropped_is_a_failed_call(llm, client, text, read, whole):
    llm.answer = using("Paris", prompt_tokens=read, completion_tokens=3)
    reply = client.ask([{"role": "user", "content": text}])
    assert (reply.answered, "dropped its start" in reply.error) == (whole, not whole)


@pytest.mark.parametrize("status", [401, 403])
def test_a_key_that_may_not_list_models_is_not_called_wrong(llm, status):
    llm.list_models = lambda request: error(status, "Missing scopes: api.model.read.")
    assert probe(default_endpoint(), "test-model").level == "warning"


def test_a_long_chinese_text_is_cut_to_what_an_embedding_model_takes(llm):
    def embed(request):
        if any(len(text.encode()) > 8192 for text in request.body["input"]):
            return error(400, "This model's maximum context length is 8192 tokens.")
        return Action(body={"data": [{"index": 0, "embedding": [1.0, 0.0]}]})

    llm.complete = embed
    assert EndpointEncoder("embedder")(["鬱" * 8000]).shape == (1, 2)


def test_a_ruling_in_the_words_of_its_schema_is_a_ruling(db, llm):
    llm.answer = json.dumps({"type": "object", "properties": json.loads(ruling())})
    assert judge(flagged_run(1))["judged"] == 1


def test_batch_input_leaves_out_what_the_model_would_reject(db, llm, tmp_path, capsys):
    def settings(model):
        run_model("--max-tokens", 9, "--batch-input", tmp_path / "a.jsonl", name="b", model=model)
        body = read_jsonl(tmp_path / "a.jsonl")[0]["body"]
        return {name: value for name, value in body.items() if name not in ("model", "messages")}

    make_quiz(1)
    for model in ("o3-mini", "gpt-5.1", "openai/gpt-5-nano"):
        assert settings(model) == {"max_completion_tokens": 9}
    assert re.search("rejects max_tokens, temperature", capsys.readouterr().err)
    for model in ("gpt-4o", "gpt-35-turbo", "gpt-5-chat-latest", "ours"):
        assert settings(model) == {"max_tokens": 9, "temperature": 0}
    llm.answer, llm.rejects = rightly, {"temperature"}
    run_model(model="ours")
    assert settings("ours") == {"max_tokens": 9}
