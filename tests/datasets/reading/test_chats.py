import csv
import io
import json

import pytest

from datasets.reading.ids import generated_id


def user(content):
    return {"role": "user", "content": content}


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


SYSTEM = {"role": "system", "content": "Be brief."}
CHAT = [SYSTEM, user("Tell me of the NBA."), assistant("A league."), user("How many teams?")]
FUNCTION = {"name": "look_up", "arguments": '{"league": "NBA"}'}
CALL = assistant(None, tool_calls=[{"id": "c1", "type": "function", "function": FUNCTION}])
RESULT = {"role": "tool", "content": "30", "tool_call_id": "c1"}


def as_csv(rows, spell):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows({k: v if type(v) is str else spell(v) for k, v in r.items()} for r in rows)
    return text.getvalue()


@pytest.mark.parametrize("spell", [None, json.dumps, repr])
def test_a_chat_and_its_passages_need_no_flag(read, spell):
    rows = [{"messages": CHAT, "contexts": ["It's 30.", "b"], "reference": "30", "response": "30"}]
    (row,) = read(as_csv(rows, spell) if spell else rows, "run")
    assert (row.input_text, row.messages) == ("How many teams?", tuple(CHAT))
    assert (row.contexts, row.context, row.extra) == (("It's 30.", "b"), "", {})


def test_an_id_covers_the_whole_conversation_and_a_lone_turn_keeps_its_old_one(read):
    other = [user("Tell me of the NHL."), *CHAT[2:]]
    chats = [CHAT, other, CHAT[-1:], CHAT]
    ids = [row.task_id for row in read([{"messages": chat, "answer": "x"} for chat in chats])]
    assert ids[2] == generated_id("How many teams?", ()) == "b1bc282be98eadf6"
    assert len({*ids[:3]}) == 3
    assert ids[3] == f"{ids[0]}-2"


def test_the_closing_turn_is_the_response_and_tool_calls_are_its_steps(read):
    (row,) = read([{"messages": [*CHAT, CALL, RESULT, assistant("30")]}], "run", logs=True)
    assert (row.messages, row.steps) == (tuple(CHAT), (CALL, RESULT))
    assert (row.response, row.expected_output, row.replied_in_messages) == ("30", "", True)


def test_the_closing_turn_of_a_task_is_its_reference(read):
    (row,) = read([{"messages": [*CHAT, assistant("30")]}])
    assert (row.expected_output, row.messages) == ("30", tuple(CHAT))


def test_a_closing_turn_beside_another_response_is_not_lost(read):
    rows = [{"messages": [*CHAT, assistant("30")], "response": said} for said in ("30", "31")]
    assert [row.steps for row in read(rows, "run", logs=True)] == [(), (assistant("30"),)]


def test_a_chat_with_no_reply_is_named_and_one_that_broke_off_is_a_failed_call(read, refusal):
    rows = [{"messages": [*CHAT, assistant("30")]}, {"messages": [*CHAT, CALL]}, {"messages": CHAT}]
    assert "row 3: there is no response" in refusal(rows, "run", logs=True)
    assert [row.status for row in read(rows[:2], "run", logs=True)] == ["ok", "failed"]


def test_parts_that_are_not_text_are_named(read):
    parts = [{"type": "text", "text": "What is it?"}, {"type": "image_url", "image_url": {}}]
    reading = read([{"messages": [user(parts)], "answer": "A cat"}])
    (row,) = reading
    assert (row.input_text, row.messages) == ("What is it?", (user("What is it?\n[image]"),))
    assert any("[image]" in note for note in reading.notes)


ARGUMENTS = {"league": "NBA"}
SPELLINGS = {
    "Anthropic": [
        user("Q"),
        assistant([{"type": "tool_use", "id": "c1", "name": "look_up", "input": ARGUMENTS}]),
        user([{"type": "tool_result", "tool_use_id": "c1", "content": "30"}]),
        assistant([{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "A"}]),
    ],
    "Responses": [
        user([{"type": "input_text", "text": "Q"}]),
        {"type": "function_call", "call_id": "c1", **FUNCTION},
        {"type": "function_call_output", "call_id": "c1", "output": "30"},
        assistant([{"type": "output_text", "text": "A"}]),
    ],
    "Gemini": [
        {"role": "user", "parts": [{"text": "Q"}]},
        {
            "role": "model",
            "parts": [{"functionCall": {"id": "c1", "name": "look_up", "args": ARGUMENTS}}],
        },
        {"role": "user", "parts": [{"functionResponse": {"id": "c1", "response": "30"}}]},
        {"role": "model", "parts": [{"text": "A"}]},
    ],
    "LangChain": [
        {"type": "human", "content": "Q"},
        {"type": "ai", "tool_calls": [{"id": "c1", "name": "look_up", "args": ARGUMENTS}]},
        {"type": "tool", "content": "30", "tool_call_id": "c1"},
        {"type": "ai", "content": "A"},
    ],
}


@pytest.mark.parametrize("maker", SPELLINGS)
def test_every_makers_messages_come_out_in_one_shape(read, maker):
    (row,) = read([{"messages": SPELLINGS[maker]}], "run", logs=True)
    assert (row.messages, row.steps, row.response) == ((user("Q"),), (CALL, RESULT), "A")


@pytest.mark.parametrize(
    "row",
    [
        {
            "conversations": [
                {"from": f, "value": v}
                for f, v in zip(["human", "gpt", "human"], "PRQ", strict=True)
            ]
        },
        {"question": "Q", "chat_history": [user("P"), assistant("R")]},
        {"question": "Q", "history": [["P", "R"]]},
        {"input": [user("P"), assistant("R"), user("Q")]},
    ],
)
def test_earlier_turns_are_kept_wherever_a_file_has_them(read, row):
    (found,) = read([row | {"answer": "a"}])
    assert found.messages == (user("P"), assistant("R"), user("Q"))


def test_a_runs_own_wording_of_the_question_makes_no_other_task(read):
    prompt = [SYSTEM, user("Use these passages: …\nQ")]
    (row,) = read([{"question": "Q", "messages": prompt, "response": "A"}], "run", logs=True)
    assert (row.task_id, row.messages, row.extra) == (
        generated_id("Q", ()),
        (),
        {"prompt": tuple(prompt)},
    )


@pytest.mark.parametrize(
    ("chat", "cause"),
    [
        ([SYSTEM], "no message is the user's"),
        ([user("Q"), {"role": "narrator", "content": "x"}], "the role 'narrator'"),
        ([user("Q"), "text"], "a message must have a role"),
        ("[{", "not a list of roles"),
    ],
)
def test_a_broken_chat_names_its_row(refusal, chat, cause):
    message = refusal([{"messages": one, "answer": "a"} for one in (CHAT, chat)])
    assert "row 2: " in message
    assert cause in message


def test_passages_stay_in_the_metadata_where_the_first_release_had_them(read):
    row = {"user_input": "Q", "reference": "a", "response": "a", "retrieved_contexts": ["p"]}
    (found,) = read([row], "run")
    assert (found.contexts, found.extra) == (("p",), {"retrieved_contexts": ["p"]})


def test_a_passages_source_is_kept_beside_its_text(read):
    passages = [{"page_content": "p", "metadata": {"url": "u"}}]
    (row,) = read([{"question": "Q", "answer": "A", "contexts": passages}], "run", logs=True)
    assert (row.response, row.expected_output, row.contexts) == ("A", "", ("p",))
    assert row.extra == {"contexts_about": [{"metadata": {"url": "u"}}]}


def test_without_the_flag_a_log_is_refused_and_the_flag_is_named(refusal):
    assert "--logs" in refusal([{"question": "Q", "response": "A"}], "run")
    assert "--logs" in refusal([{"question": "Q", "reference": "", "response": "A"}], "run")
