import json

import pytest

from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import each_task
from datasets.versions.publishing import publish
from review.curation.drafting.authorship import own_tasks_warning
from review.curation.proposals.models import Proposal
from review.curation.proposals.settling import approve
from tests.making import choice_row, command, make_dataset, make_run, row
from tests.review.curation.drafting.making import DOCUMENT, PASSAGE, triplet, triplets, write_pdf
from tests.review.reviewing.judge.making import block

pytestmark = pytest.mark.django_db


@pytest.fixture
def draft(tmp_path):
    make_dataset([row("t", "")])
    (tmp_path / "ferries.txt").write_text(DOCUMENT)

    def draft(path=tmp_path / "ferries.txt"):
        return command("draft_tasks", path, "--dataset", "quiz", "--model", "writer", "--words", 8)

    return draft


def approve_all(curator):
    proposals = list(Proposal.objects.all())
    approve(proposals=proposals, by=curator)
    with running.with_follow_ups(SILENT):
        publish(dataset=proposals[0].dataset, by=curator)
    proposals[0].dataset.refresh_from_db()
    return [state for _, state in each_task(proposals[0].dataset)]


def test_a_draft_enters_through_the_inbox_and_its_author_is_warned_of(llm, draft, curator):
    llm.answer = f"```json\n{triplets(triplet())}\n```"
    assert (draft()["proposed"], draft()["requests"]) == (1, 0)
    proposal = Proposal.objects.get()
    assert proposal.dataset.tasks.count() == 1
    assert proposal.evidence.get().passage == PASSAGE
    task = approve_all(curator)[1]
    assert (task.facts, task.metadata["drafted_by"]) == ("240 passengers<OR>240 people", "writer")
    answers = [{"task_id": task.task_id, "response": "240 people"}]
    own, other = (
        make_run(answers, model=m, similarity="lexical") for m in ("acme/writer", "reader")
    )
    assert "writer drafted 1 of this run's tasks" in own_tasks_warning(own)
    assert own_tasks_warning(other) == ""
    assert own_tasks_warning(make_run([row("t", "No")], model="writer", similarity="lexical")) == ""


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"passage": "The Velm ferry carries 340 passengers."}, "not in the document"),
        ({"passage": "..."}, "not in the document"),
        ({"answer": "It carries 240 passengers on each of its many trips."}, "longer than 8"),
        ({"answer": "It carries 240 passengers and 12 cars."}, "gives 12"),
        ({"answer": "Quite a few."}, "not in the answer"),
        ({"answer": "Holm Yard.", "facts": ["Holm Yard"]}, "not in the passage"),
        ({"facts": []}, "no fact"),
        ({"facts": 7}, "no fact"),
        ({"question": "According to the text, how many go aboard?"}, "points at the document"),
        ({"question": "Does the Velm ferry carry 240 passengers?"}, "gives every fact away"),
        ({"question": None}, "lacks"),
    ],
)
def test_a_draft_that_fails_a_check_is_dropped_with_the_reason(llm, draft, changes, why):
    llm.answer = triplets(triplet(**changes))
    (left_out,) = draft()["left_out"]
    assert why in left_out["why"]
    assert not Proposal.objects.exists()


def test_lint_warnings_reach_the_curator(llm, draft):
    llm.answer = triplets(triplet(question="How many does the Velm ferry currently carry?"))
    draft()
    assert "Lint:" in Proposal.objects.get().evidence.get().reason


def test_a_passage_is_found_across_a_pdfs_broken_lines(llm, draft, tmp_path):
    llm.answer = triplets(triplet())
    pdf = write_pdf(tmp_path / "a.pdf", PASSAGE.replace("passengers ", "passen-\ngers\n"))
    assert draft(pdf)["proposed"] == 1
    assert Proposal.objects.get().value["metadata"]["document"] == "a.pdf, page 1"


def test_facts_and_variants_are_drafted_for_existing_tasks(llm, curator):
    replies = {
        "new": [["Austen", "Austin"]],
        "has": [["Austen", "Miss Austen", "A Lady"], ["Emma"]],
        "invented": [["Dickens"]],
        "Jane": [["Jane"]],
    }
    llm.answer = lambda request: json.dumps({"facts": replies[block(request, "QUESTION")]})
    rows = [row(n, "No", question=n, facts="Austen" * (n == "has")) for n in replies]
    run = make_run([*rows, choice_row("mc", "A")], model="writer", similarity="lexical")
    outcome = command("draft_facts", "quiz", "--model", "writer")
    assert (outcome["requests"], outcome["proposed"], outcome["dropped"]) == (4, 2, 3)
    assert own_tasks_warning(run) == ""
    facts = [task.facts for task in approve_all(curator)]
    assert facts == ["Austen<OR>Austin", "Austen<OR>A Lady", "", "", ""]
    assert "drafted 2 of" in own_tasks_warning(run)


def test_a_document_alone_starts_a_dataset(llm, curator, tmp_path):
    llm.answer = triplets(triplet())
    (tmp_path / "ferries.md").write_text(DOCUMENT)
    asked = ("draft_tasks", tmp_path / "ferries.md", "--dataset", "ferries", "--model", "writer")
    command(*asked, "--dry-run")
    assert (Dataset.objects.count(), llm.requests) == (0, [])
    assert command(*asked)["proposed"] == 1
    assert not Dataset.published.get().tasks.exists()
    assert [task.expected_output for task in approve_all(curator)] == ["It carries 240 passengers."]


def test_a_dataset_that_is_started_empty_shows_on_every_tab(signed_in, curator):
    client = signed_in(curator)
    drafting = client.post("/datasets/start/", {"name": "ferries"}).url
    for tab in ("", "runs/", "lint/", "suspects/", "draft/", "versions/", "flywheel/", "drafting/"):
        assert client.get(drafting.removesuffix("drafting/") + tab).status_code == 200
    assert "That dataset exists" in client.post("/datasets/start/", {"name": "ferries"}).text
