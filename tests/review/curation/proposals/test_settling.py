import pytest

from capbench_site.core.errors import UserError
from datasets.tasks.selectors import state_of
from datasets.versions.drafts import discard_changes, draft_of
from review.curation.proposals.bulk import approve_safe
from review.curation.proposals.models import Proposal
from review.curation.proposals.settling import amend, approve, reopen
from tests.making import change, choice_row, command, decide, row, verdict
from tests.review.curation.proposals.making import proposed, published, run_of, state

pytestmark = pytest.mark.django_db


def test_publishing_scores_again_closes_the_queue_and_keeps_the_old_score(reviewer, curator):
    first, other = run_of(row("a", "Aunt Cassandra")), run_of(row("a", "It was Aunt Cassandra."))
    old = verdict(other, "a").score
    decide(reviewer, first, "a", "correct")
    approve(proposals=Proposal.objects.all(), by=curator)
    assert (verdict(other, "a").value, verdict(other, "a").queue) == ("incorrect", "open")
    published(first.dataset)
    assert (verdict(other, "a").value, verdict(other, "a").queue) == ("correct", "none")
    assert verdict(first, "a").source == "human"
    old.refresh_from_db()
    assert (old.passed, Proposal.objects.get().state) == (False, "published")


def test_only_a_curator_approves_and_a_second_click_adds_nothing(reviewer, curator):
    run = run_of(row("a", "x"))
    proposal = proposed(run, "a", text="A Lady")
    with pytest.raises(UserError, match="Only a curator"):
        approve(proposals=[proposal], by=reviewer)
    assert approve(proposals=[proposal], by=curator) == [proposal]
    assert approve(proposals=[proposal], by=curator) == []
    assert draft_of(run.dataset).count() == 1


def test_discarding_its_change_opens_a_proposal_again(curator):
    run = run_of(row("a", "x"))
    (proposal,) = approve(proposals=[proposed(run, "a", text="A Lady")], by=curator)
    discard_changes(dataset=run.dataset, changes=draft_of(run.dataset), by=curator)
    assert state(proposal) == "open"


def test_a_bad_task_turned_into_a_corrected_key_sends_the_case_back_to_reviewers(reviewer, curator):
    run = run_of(choice_row("a", "C"))
    decide(reviewer, run, "a", "bad_task")
    turned = amend(
        proposal=Proposal.objects.get(), kind="correct_key", value={"text": "C"}, by=curator
    )
    approve(proposals=[turned], by=curator)
    published(run.dataset)
    assert (verdict(run, "a").value, verdict(run, "a").queue) == ("correct", "open")
    assert turned.evidence.get().by == reviewer


def test_a_replacement_adds_a_task_and_excludes_the_old_and_is_undone_whole(curator):
    run = run_of(row("a", "x", category="Books"))
    new = {"input_text": "Who wrote Emma?", "expected_output": "Jane Austen"}
    proposal = proposed(run, "a", "replace_task", **new)
    approve(proposals=[proposal], by=curator)
    reopen(proposals=[proposal], by=curator)
    assert (draft_of(run.dataset).count(), state(proposal)) == (0, "open")
    approve(proposals=[proposal], by=curator)
    published(run.dataset)
    added = state_of(run.dataset.tasks.get(since=2))
    assert (added.category, added.metadata["replaces"]) == ("Books", "a")
    assert verdict(run, "a").value == "excluded"
    with pytest.raises(UserError, match="is published"):
        reopen(proposals=[proposal], by=curator)


def test_a_version_closes_the_proposals_that_it_overtakes(reviewer):
    run = run_of(row("a", "x"))
    decide(reviewer, run, "a", "bad_task")
    same, other = proposed(run, "a", text="A Lady"), proposed(run, "a", text="Aunt Jane")
    change(run.dataset, "a", "accept_answer", text="A Lady")
    doubt = Proposal.objects.get(kind="set_flag")
    assert [state(p) for p in (doubt, same, other)] == ["overtaken", "overtaken", "open"]


def test_competing_keys_are_never_approved_together(curator):
    run = run_of(choice_row("a", "C"))
    both = [proposed(run, "a", "correct_key", text=letter) for letter in "CD"]
    with pytest.raises(UserError, match="one at a time"):
        approve(proposals=both, by=curator)
    assert approve_safe(proposals=both, by=curator).held == both
    assert not draft_of(run.dataset).exists()


def test_approval_in_bulk_holds_back_warnings_and_contradictions(reviewer, curator):
    run = run_of(row("fine", "x"), row("short", "x"), row("ruled", "Dickens"))
    decide(reviewer, run, "ruled", "incorrect")
    texts = {"fine": "Aunt Jane", "short": "JA", "ruled": "Dickens"}
    fine, *risky = (proposed(run, task_id, text=text) for task_id, text in texts.items())
    done = approve_safe(proposals=[fine, *risky], by=curator)
    assert (done.approved, done.held) == ([fine], risky)


def test_a_second_draft_of_one_question_is_held_and_the_rest_approved(curator):
    run = run_of(row("a", "x"))
    new = [
        proposed(run, "a", "add_task", input_text=question, expected_output=answer)
        for question, answer in [("Who?", "Boz"), ("Who?", "Dickens"), ("When?", "1836")]
    ]
    done = approve_safe(proposals=new, by=curator)
    assert (done.approved, done.held) == ([new[0], new[2]], [new[1]])


def test_a_proposal_whose_version_is_rolled_back_says_so(curator):
    run = run_of(row("a", "x"), row("b", "x"))
    both = [
        proposed(run, "a", text="A Lady"),
        proposed(run, "b", "add_task", input_text="Who?", expected_output="Boz"),
    ]
    approve(proposals=both, by=curator)
    published(run.dataset)
    for number, expected in [(2, "rolled_back"), (3, "published")]:
        command("rollback", "quiz", number)
        published(run.dataset)
        assert [state(proposal) for proposal in both] == [expected] * 2


def test_a_proposal_that_was_edited_since_it_was_shown_is_not_approved(curator, signed_in):
    shown = proposed(run_of(row("a", "x")), "a", text="A Lady")
    amend(proposal=shown, kind="accept_answer", value={"text": "Dickens"}, by=curator)
    given = {"action": "approve", "id": shown.pk, "stamps": shown.stamp}
    assert signed_in(curator).post("/inbox/settle/", given).status_code == 400
    assert state(shown) == "open"
