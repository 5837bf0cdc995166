import json

import pandas
import pytest


def otlp(*spans):
    def typed(span):
        pairs = span["attributes"].items()
        return span | {"attributes": [{"key": k, "value": {"stringValue": v}} for k, v in pairs]}

    return {"resourceSpans": [{"scopeSpans": [{"spans": list(map(typed, spans))}]}]}


def span(id, attributes, parent="", trace="t1", **more):
    place = {"traceId": trace, "spanId": id, "parentSpanId": parent, "startTimeUnixNano": id}
    return {**place, "attributes": attributes, **more}


def said(role, text, **more):
    return {"role": role, "parts": [{"type": "text", "content": text}], **more}


def chat(asked, *replies):
    return {
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Be brief."}]),
        "gen_ai.input.messages": json.dumps(asked),
        "gen_ai.output.messages": json.dumps(replies),
        "gen_ai.request.model": "m",
        "gen_ai.usage.input_tokens": "12",
    }


@pytest.mark.parametrize("name", ["traces.json", "traces.jsonl"])
def test_a_loop_of_tool_calls_is_one_answer(read, name):
    question = said("user", "Weather?")
    call = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", "name": "weather"}]}
    result = {
        "role": "tool",
        "parts": [{"type": "tool_call_response", "id": "c", "response": "Rain"}],
    }
    first = otlp(span("2", chat([question, call, result], said("assistant", "Rainy")), "0"))
    second = otlp(
        span("1", chat([question], call), "0"),
        span(
            "3",
            chat([said("user", "Hi")], said("assistant", "He", finish_reason="length")),
            trace="t2",
        ),
        span("4", chat([said("user", "Ho")]), trace="t3", status={"code": 2, "message": "429"}),
        span("5", {"http.route": "/health"}, trace="t4"),
    )
    joined = {"resourceSpans": first["resourceSpans"] + second["resourceSpans"]}
    rows = list(read([first, second] if name.endswith("l") else joined, "run", name, logs=True))
    assert [(r.task_id, r.input_text, r.response, r.status) for r in rows] == [
        ("t1", "Weather?", "Rainy", "ok"),
        ("t2", "Hi", "He", "truncated"),
        ("t3", "Ho", None, "failed"),
    ]
    assert [message["content"] for message in rows[0].messages] == ["Be brief.", "Weather?"]
    assert [message["content"] for message in rows[0].steps] == [None, "Rain"]
    assert rows[0].extra == {"model": "m", "prompt_tokens": 12}


RAG = [
    {
        "openinference.span.kind": "CHAIN",
        "input.value": '{"query": "Refund?"}',
        "output.value": "30 days",
    },
    {"retrieval.documents.0.document.content": "Within 30 days.", "input.value": "Refund?"},
    {
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": "Within 30 days.\nRefund?",
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.contents.0.message_content.type": "text",
        "llm.output_messages.0.message.contents.0.message_content.text": "30 days",
    },
]


@pytest.mark.parametrize("way", ["otlp", "console", "phoenix"])
def test_openinference_gives_the_applications_question_and_its_passages(read, way):
    parents = [None, "0", "0"]
    if way == "otlp":
        content = json.dumps(otlp(*(span(str(n), RAG[n], parents[n]) for n in range(3))))
    elif way == "console":
        spans = (
            {"context": {"trace_id": "t1"}, "parent_id": parents[n], "attributes": RAG[n]}
            for n in range(3)
        )
        content = "\n".join(json.dumps(one, indent=4) for one in spans)
    else:
        documents = [{"document.content": "Within 30 days."}]
        attributes = pandas.DataFrame([RAG[0], {"retrieval.documents": documents}, RAG[2]])
        frame = attributes.add_prefix("attributes.").assign(parent_id=parents)
        content = frame.assign(**{"context.trace_id": "t1"}).to_csv()
    (row,) = read(content, "run", "spans", logs=True)
    assert (row.input_text, row.response, row.contexts) == (
        "Refund?",
        "30 days",
        ("Within 30 days.",),
    )
    assert row.messages == ()


def test_older_spellings_of_the_genai_convention_are_read(read):
    indexed = {
        "gen_ai.prompt.0.role": "user",
        "gen_ai.prompt.0.content": "Q",
        "gen_ai.completion.0.content": "A",
    }
    events = [
        {"name": "gen_ai.user.message", "attributes": {"content": "Q"}},
        {"name": "gen_ai.choice", "attributes": {"message": '{"content": "A"}'}},
    ]
    rows = read(
        otlp(span("1", indexed), span("2", {}, trace="t2", events=events)), "run", logs=True
    )
    assert [(row.input_text, row.response) for row in rows] == [("Q", "A")] * 2


def test_traces_without_content_say_what_to_turn_on(refusal):
    traces = otlp(span("1", {"gen_ai.request.model": "m"}))
    assert "capture of message content" in refusal(traces, "run", logs=True)
