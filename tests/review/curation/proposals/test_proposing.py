import pytest

from capbench_site.core.errors import UserError
from datasets.tasks.selectors import state_of
from review.curation.proposals.models import Proposal
from review.curation.proposals.proposing import propose
from review.curation.proposals.settling import reject
from tests.making import choice_row, row
from tests.review.curation.proposals.making import proposed, run_of

pytestmark = pytest.mark.django_db


def test_equal_proposals_merge_and_keep_each_voice_once(reviewer):
    run = run_of(row("a", "x"))
    first = proposed(run, "a", text="A Lady", reason="Her byline")
    assert proposed(run, "a", text="A Lady", reason="Her byline") == first
    assert proposed(run, "a", source="reviewer", by=reviewer, text=" a  lady.") == first
    assert sorted(first.evidence.values_list("source", flat=True)) == ["judge", "reviewer"]
    assert state_of(first.task).accepted == ("Jane Austen",)


def test_an_option_and_its_letter_are_one_proposal():
    run = run_of(choice_row("a", "C"))
    by_text = proposed(run, "a", "correct_key", text="Saturn")
    assert by_text == proposed(run, "a", "correct_key", text="c")
    assert by_text.value == {"text": "C"}


def test_what_is_rejected_or_already_true_is_not_proposed(curator):
    run = run_of(row("a", "x"))
    reject(proposals=[proposed(run, "a", text="A Lady")], by=curator)
    assert proposed(run, "a", source="lint", text="A Lady") is None
    assert proposed(run, "a", text="jane austen") is None
    same = {"input_text": "Who wrote  book a?", "expected_output": "Someone"}
    assert proposed(run, "a", "add_task", **same) is None
    assert [proposal.state for proposal in Proposal.objects.all()] == ["rejected"]


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("rename", {}, "no kind"),
        ("accept_answer", {"text": " "}, "empty"),
        ("accept_answer", {"text": "a\x00"}, "NUL"),
        ("accept_answer", {"text": "a" * 300_000}, "longer than"),
        ("accept_answer", ["text"], "named fields"),
        ("add_fact_variant", {"text": "x", "fact": "first"}, "from 0"),
        ("known_wrong", {"text": "Jane Austen"}, "no accepted answer"),
        ("set_flag", {"flag": "ambiguous"}, "needs a reason"),
        ("edit", {"input_text": "Other?"}, "cannot be edited"),
        ("replace_task", {"task_id": "a", "question": "Q?", "answer": "x"}, "another question"),
    ],
)
def test_a_proposal_that_could_never_be_approved_is_refused(kind, value, message):
    task = run_of(row("a", "x")).dataset.tasks.get()
    with pytest.raises(UserError, match=message):
        propose(task=task, kind=kind, value=value, source="judge", by=None)
    assert not Proposal.objects.exists()
