from playwright.sync_api import expect

from review.curation.proposals.models import Proposal
from tests.browser.driving import assert_accessible
from tests.llm_server import llm  # noqa: F401
from tests.making import decide
from tests.review.curation.drafting.making import DOCUMENT, triplet, triplets
from tests.review.reviewing.judge.making import flagged_run, ruling

# ruff: noqa: F811


def start(page, form):
    form.get_by_role("button", name="See the cost").click()
    expect(page.get_by_text("Nothing has been sent yet.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Start").click()


def test_a_curator_asks_a_judge_checks_it_and_tries_a_new_rubric(llm, curator, reviewer, page_of):
    llm.answer = lambda request: ruling(
        "incorrect" if "Be strict." in request.prompt else "correct"
    )
    run, page = flagged_run(3), page_of(curator)
    page.goto(f"/runs/{run.pk}/judge/")
    page.get_by_label("Share checked blind").fill("1")
    page.get_by_role("button", name="Save the policy").click()
    page.get_by_label("Model").fill("wise")
    start(page, page)
    expect(page.get_by_text("3 of these results wait for a person")).to_be_visible()
    expect(page.get_by_text("It is the same person.")).to_have_count(0)

    for task_id, decision in (("t0", "correct"), ("t1", "incorrect"), ("t2", "incorrect")):
        decide(reviewer, run, task_id, decision)
    page.reload()
    assert_accessible(page)
    page.get_by_role("link", name="wise (prompt 1)").click()
    expect(page.locator(".figure").first).to_have_text("33.3%")
    assert_accessible(page)

    page.goto("/judges/")
    page.get_by_label("Rubric").fill("Be strict.")
    page.get_by_role("button", name="Save as a new version").click()
    assert_accessible(page)
    start(page, page)
    expect(page.locator(".figure")).to_have_text(["66.7%", "33.3%"])
    assert_accessible(page)
    assert len(llm.requests) == 6  # the old prompt's replies were reused


def test_a_curator_drafts_tasks_from_a_document(llm, curator, page_of):
    llm.answer = triplets(triplet(), triplet(passage="It has a golden funnel."))
    run, page = flagged_run(1), page_of(curator)
    page.goto(f"/datasets/{run.dataset_id}/drafting/")
    form = page.get_by_role("form", name="Draft tasks from a document")
    file = {"name": "ferries.md", "mimeType": "text/markdown", "buffer": DOCUMENT.encode()}
    form.get_by_label("Document", exact=True).set_input_files(file)
    form.get_by_label("Model").fill("writer")
    start(page, form)
    expect(page.get_by_text("Its passage is not in the document.")).to_be_visible()
    assert_accessible(page)
    assert Proposal.objects.get().value["metadata"]["drafted_by"] == "writer"
