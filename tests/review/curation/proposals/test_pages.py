import pytest
from django.core.management import CommandError

from datasets.versions.drafts import draft_of
from review.curation.proposals.models import Proposal
from tests.making import choice_row, command, decide, row, run_jobs, verdict
from tests.review.curation.proposals.making import proposed, run_of, state

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def test_the_inbox_is_for_curators(signed_in, reviewer):
    run = run_of(row("a", "x"))
    proposal, client = proposed(run, "a", text="A Lady"), signed_in(reviewer)
    for path in ("/inbox/", "/inbox/cards/", f"/datasets/{run.dataset_id}/suspects/"):
        assert client.get(path).status_code == 403
    assert (
        client.post("/inbox/settle/", {"action": "approve", "id": proposal.pk}).status_code == 403
    )


def test_every_kind_has_a_card_and_peoples_text_stays_text(signed_in, curator):
    run = run_of(row("a", "<img src=x>", facts="Austen"))
    new = {"input_text": "<img src=q>?", "expected_output": "x", "choices": ["x", "<img src=o>"]}
    values = {
        "accept_answer": {"text": "<img src=a>"},
        "known_wrong": {"text": "Dickens"},
        "correct_key": {"text": "Eliot"},
        "add_fact_variant": {"text": "A Lady"},
        "set_flag": {"flag": "source_answer_confidence", "value": "low"},
        "edit": {"facts": "Jane<AND>Austen"},
        "add_task": new,
        "replace_task": new,
    }
    ids = [proposed(run, "a", kind, reason="<img src=r>", **v).pk for kind, v in values.items()]
    client = signed_in(curator)
    cards, page = client.get("/inbox/cards/", {"id": ids}).text, client.get("/inbox/").text
    assert cards.count("<article") == page.count("<li data-id") == len(Proposal.Kind)
    assert "<img src=a" not in page
    assert "<img" not in cards


def test_a_proposal_can_be_turned_and_restored(signed_in, reviewer, curator):
    run = run_of(choice_row("a", "C"))
    decide(reviewer, run, "a", "bad_task")
    client, url = signed_in(curator), f"/inbox/{Proposal.objects.get().pk}/amend/"
    form = {
        "kind": "replace_task",
        "question": "Largest?",
        "choices": "Mars\r\nJupiter",
        "answer": "B",
    }
    assert "Replace the task" in client.post(url, form).text
    assert Proposal.objects.get().value["choices"] == ["Mars", "Jupiter"]
    refused = client.post(url, {"kind": "correct_key", "text": "Z"}, headers=HTMX)
    assert (refused.status_code, "options, A to D" in refused.text) == (400, True)
    client.post(url, {"restore": "yes"})
    assert (Proposal.objects.get().kind, Proposal.objects.get().original) == ("set_flag", {})


def test_editing_a_drafted_task_keeps_which_model_wrote_it(signed_in, curator):
    new = {"input_text": "Who?", "expected_output": "Boz", "metadata": {"drafted_by": "m"}}
    proposal = proposed(run_of(row("a", "x")), "a", "add_task", **new)
    form = {"kind": "add_task", "question": "Who wrote it?", "answer": "Dickens"}
    signed_in(curator).post(f"/inbox/{proposal.pk}/amend/", form)
    value = Proposal.objects.get().value
    assert (value["metadata"], value["references"]) == ({"drafted_by": "m"}, ["Dickens"])


@pytest.mark.parametrize(
    ("query", "status"),
    [("state=lost", 400), ("kind=x", 400), ("dataset=²&proposal=-1&page=x", 200), ("page=9", 200)],
)
def test_a_strange_address_is_no_server_error(signed_in, curator, query, status):
    assert signed_in(curator).get(f"/inbox/?{query}").status_code == status


def test_lint_findings_that_name_a_mend_become_proposals_once(signed_in, curator):
    run = run_of({**choice_row("a", "D"), "choices": ["Mars", "Jupiter", "Saturn", "Jupiter"]})
    for _ in range(2):
        signed_in(curator).post(f"/datasets/{run.dataset_id}/proposals/gather/", {"source": "lint"})
        run_jobs()
    proposal = Proposal.objects.get()
    assert (proposal.value, proposal.evidence.get().source) == ({"text": "D"}, "lint")


def test_commands_list_approve_reject_and_publish():
    run = run_of(row("a", "Cassandra"), row("b", "x"), row("c", "x"))
    good, short = proposed(run, "a", text="Cassandra"), proposed(run, "b", text="JA")
    bad = proposed(run, "c", text="Dickens")
    listed = command("proposals", "quiz")["proposals"]
    assert [flip["run"] for flip in listed[0]["effect"]["flips"]] == [run.name]
    assert command("reject", "quiz", bad.pk) == {"rejected": [bad.pk]}
    with pytest.raises(CommandError, match="already rejected"):
        command("approve", "quiz", good.pk, bad.pk)
    assert not draft_of(run.dataset).exists()
    done = command("approve", "quiz", "--all", "--publish")
    assert done == {"approved": [good.pk], "held": [short.pk], "draft": 0, "version": 2}
    assert (verdict(run, "a").value, state(good)) == ("correct", "published")
