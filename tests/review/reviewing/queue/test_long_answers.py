import re

import pytest

from tests.making import log_row, make_run, row, verdict
from tests.review.api.calling import Api
from tests.review.reviewing.queue.making import make_blind, result, send

PASSAGES = [
    "Shipping is free above 50 euros.",
    "\nRefunds 😀 are paid within 14 days of the return.",
]
ANSWER = (
    "Refunds are paid within **14 days** of the return. Every customer also gets a golden pony."
)
CALL = {"id": "toolu_1", "type": "function", "function": {"name": "find", "arguments": "refunds"}}


def chat_row(task_id="t0", response=ANSWER, **fields):
    messages = [
        {"role": "system", "content": "Be <brief>."},
        {"role": "user", "content": f"Can I return order {task_id}?"},
        {"role": "assistant", "content": "Yes, **any** order."},
        {"role": "user", "content": "How long will it take?"},
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "toolu_1", "content": "two hits"},
        {"role": "assistant", "content": response},
    ]
    return {"task_id": task_id, "messages": messages, "contexts": PASSAGES, **fields}


@pytest.fixture
def logs(db):
    rows = [chat_row(metadata={"customer": "Acme"}, trace="https://example.com/t/1", cost=3)]
    run = make_run(rows, logs=True, similarity="lexical")
    run.dataset.shown_columns = ["customer", "trace"]
    run.dataset.save()
    return run


def test_the_screen_the_result_page_and_the_api_show_the_whole_case(logs, reviewer, signed_in):
    client = signed_in(reviewer)
    pages = [send(client, "load", want=1), client.get(result(logs, "t0").get_absolute_url())]
    for text in (page.text for page in pages):
        for part in ("Be &lt;brief&gt;.", "Can I return order", "find(refunds)", "two hits"):
            assert part in text
        assert all(part in text for part in (PASSAGES[0], "Acme", 'href="https://example.com/t/1"'))
        assert re.search('<mark class="unsupported"[^>]*>Every customer', text)
        assert 'data-state="supported" data-support="1 ' in text
    assert "<dt>cost" not in pages[0].text
    assert "<strong>" in client.get(f"/tasks/{result(logs, 't0').task_id}/turns/").text
    table = client.get(f"/runs/{logs.pk}/results/?verdict=undecided").text
    assert all(part in table for part in ("Groundedness", "badge undecided", "after 3 turns"))

    case = Api(reviewer).post("queue/next/")["case"]
    assert (len(case["messages"]), case["contexts"], case["references"]) == (4, PASSAGES, [])
    assert (case["answer"], case["steps"][0]) == (ANSWER, {"role": "call", "text": "find(refunds)"})
    assert [one["state"] for one in case["aids"]["grounding"]] == ["supported", "unsupported"]


def test_a_blind_case_has_its_passages_but_no_groundedness_and_no_column_of_its_own(
    logs, reviewer, signed_in
):
    make_blind(result(logs, "t0"))
    text = send(signed_in(reviewer), "load", want=1).text
    assert all(part in text for part in (PASSAGES[0], "Acme", "golden pony", "find(refunds)"))
    assert not re.search("<mark|data-state|upport|Groundedness|example.com|toolu", text)
    reply = Api(reviewer).send("post", "queue/next/", {})
    assert reply.json()["case"]["columns"] == {"customer": "Acme"}
    assert not re.search("grounding|example.com|toolu", reply.text)


def test_a_column_that_one_run_has_of_its_own_is_hidden_for_all_alike(reviewer):
    runs = [make_run([log_row("t0", "A", metadata={"by": by})], logs=True) for by in "ab"]
    runs[0].dataset.shown_columns = ["by"]
    runs[0].dataset.save()
    make_blind(result(runs[0], "t0"))
    assert Api(reviewer).post("queue/next/")["case"]["columns"] == {}


def test_against_a_long_reference_only_the_points_that_are_lacking_stand_out(reviewer, signed_in):
    same = (
        "The museum is open on every day of the week, from the morning until late in the evening. "
    )
    missed, contradicted = "Children go in free of charge at all times.", "Dogs are not allowed in."
    answer = f"{same}Dogs are welcome."
    run = make_run([row("t0", answer, f"{same}{missed} {contradicted}")], similarity="lexical")
    score = verdict(run, "t0").score
    score.explanation["flags"] = {}
    score.explanation["points"] = [
        {"text": same.strip(), "state": "covered", "start": 0, "end": len(same)},
        {"text": missed, "state": "missed", "start": None, "end": None},
        {"text": contradicted, "state": "contradicted", "start": len(same), "end": len(answer)},
    ]
    score.save()
    text = send(signed_in(reviewer), "reopen", result=score.result_id).text
    assert re.findall('<mark class="(\\w+)" title[^>]*>(.*?)<', text) == [
        ("missed", missed),
        ("contradicted", contradicted),
        ("contradicted", "Dogs are welcome."),
    ]
    assert "<mark>" not in text
