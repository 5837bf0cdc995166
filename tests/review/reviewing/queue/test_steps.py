import re

import pytest
from django.utils import timezone

from review.curation.proposals.models import Proposal
from review.ledger.decisions.models import Decision
from review.reviewing.queue.models import Lease
from tests.making import decide, make_run, person, row, verdict
from tests.review.reviewing.queue.making import (
    ask_for,
    make_blind,
    result,
    ruling,
    send,
    take,
    wrong_run,
)


@pytest.fixture
def client(reviewer, signed_in):
    return signed_in(reviewer)


def test_a_decision_keeps_all_that_was_said_and_counts_once(client):
    run = wrong_run(2)
    sent = ruling(result(run, "t0").pk, "incorrect", critical="true", seconds=4.2, version=1)
    sent |= {"reasons": ["hallucination", "format"], "note": "made\r\nup\x00"}
    assert [send(client, "decide", **sent, want=1).status_code for _ in range(2)] == [200, 200]
    made = Decision.objects.get()
    assert (made.critical, made.note, made.seconds) == (True, "made\nup", 4.2)
    assert made.reasons == ["format", "hallucination"]


@pytest.mark.parametrize(
    "fault",
    [
        {"decision": "undone"},
        {"critical": "true"},
        {"token": "x"},
        {"result": 10**30},
        {"result": 10**6},
        {"seconds": "nan"},
        {"reasons": "whim"},
        {"note": "x" * 10_001},
        {"resolve": "true"},
        {"holding": "1,,2"},
        {"want": 1000},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_a_faulty_decision_is_refused_in_words_and_keeps_its_lease(client, reviewer, fault):
    wrong_run(1)
    response = send(client, "decide", **ruling(take(reviewer).pk) | fault)
    assert (response.status_code, response["Content-Type"][:10]) == (400, "text/plain")
    assert not Decision.objects.exists()
    assert take(person("reviewer", "other")) is None


def test_a_waiting_decision_is_not_stored_under_the_next_name_to_sign_in(client, curator):
    sent = ruling(result(wrong_run(1), "t0").pk, by=curator.pk)
    assert send(client, "decide", **sent).status_code == 401
    assert not Decision.objects.exists()


def test_only_the_right_roles_get_in(client, viewer, signed_in):
    assert signed_in(viewer).get("/review/").status_code == 403
    assert send(signed_in(viewer), "load", want=1).status_code == 403
    assert client.get("/review/?queue=escalated").status_code == 403
    assert client.get("/review/?run=999999").status_code == 404
    assert client.get("/review/?run=first").status_code == 400


def test_a_second_reviewer_does_not_see_the_first_even_as_a_curator(reviewer, curator, signed_in):
    run, client = wrong_run(1), signed_in(curator)
    ask_for(run, 2)
    case = decide(reviewer, run, "t0", "correct", note="my reasoning").result
    for response in (send(client, "load", want=1), send(client, "reopen", result=case.pk)):
        assert "Miss Bronte" in response.text
        assert "my reasoning" not in response.text
        assert "data-resolve" not in response.text


def test_a_curator_who_opens_a_decided_result_resolves_it(reviewer, curator, signed_in):
    case = decide(reviewer, wrong_run(1), "t0", "correct", note="my reasoning").result
    text = send(signed_in(curator), "reopen", result=case.pk).text
    assert "my reasoning" in text
    assert "data-resolve" in text


def test_the_screen_learns_which_loaded_cases_were_decided_meanwhile(client, reviewer, curator):
    run = wrong_run(2)
    send(client, "load", want=2)
    gone, kept = decide(curator, run, "t0", "correct").result, result(run, "t1")
    assert f'data-lost="{gone.pk}"' in send(client, "load", holding=f"{gone.pk},{kept.pk}").text


def test_after_a_break_the_cases_in_hand_are_leased_again_unless_taken(client, curator):
    run, other = wrong_run(2), person("reviewer", "other")
    send(client, "load", want=2)
    Lease.objects.update(until=timezone.now())
    taken, kept = take(other), result(run, "t1")
    assert f'data-lost="{taken.pk}"' in send(client, "load", holding=f"{taken.pk},{kept.pk}").text
    assert take(curator) is None


def test_reasoning_is_folded_evidence_is_marked_and_text_stays_text(client):
    response = "<think>Jane who?</think>\n\n<b hx-get='/'>Jane</b> Eyre"
    make_run([row("t0", response)], similarity="lexical")
    case = send(client, "load", want=1).context["cases"][0]
    assert case.texts.reasoning == "<think>Jane who?</think>"
    assert re.findall("<mark>(.*?)</mark>", case.texts.answer.source) == ["Jane"]
    assert "<b hx-get" not in send(client, "load", want=1).text


def test_statements_are_shown_with_their_marks_in_words(client):
    score = verdict(wrong_run(1), "t0").score
    score.explanation["statements"] = [
        {"text": "Austen wrote it", "mark": "FN", "reason": "absent"}
    ]
    score.save()
    text = send(client, "load", want=1).text
    assert all(words in text for words in ("Austen wrote it", "missing", "absent"))


def test_words_are_proposed_unless_they_are_accepted_already(client):
    pk = result(wrong_run(1), "t0").pk
    assert send(client, "propose", result=pk, text="Bronte").status_code == 200
    assert "accepted already" in send(client, "propose", result=pk, text="Jane Austen").text
    assert Proposal.objects.get().value == {"text": "Bronte"}


def test_the_detail_that_differs_is_marked_on_both_sides_unless_the_case_is_blind(client):
    rule = "Submit each <claim> within {} days of the purchase, and attach the shop's receipt."
    run = make_run([row("t0", rule.format(60), rule.format(30))], similarity="lexical")
    text = send(client, "load", want=1).text
    assert re.findall('<mark class="differs">(.*?)</mark>', text) == ["30", "60"]
    assert "<claim>" not in text
    make_blind(result(run, "t0"))
    assert "<mark" not in send(client, "load", want=1).text
