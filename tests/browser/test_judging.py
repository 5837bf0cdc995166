from playwright.sync_api import expect

from review.curation.proposals.models import Proposal
from review.ledger.marks.recording import Marks, record_marks
from review.ledger.scorecards.cards import set_scorecard
from tests.browser.driving import assert_accessible
from tests.llm_server import llm  # noqa: F401
from tests.making import decide, verdict
from tests.review.curation.drafting.making import DOCUMENT, triplet, triplets
from tests.review.reviewing.judge.making import flagged_run, ruling
from tests.review.reviewing.judge.test_marking import FAITH
from tests.review.reviewing.judge.test_pairs import prefers_new
from tests.review.reviewing.matchups.making import drawn, imported, runs_of

# ruff: noqa: F811


def start(page, form, check=lambda page: None):
    form.get_by_role("button", name="See the cost").click()
    expect(page.get_by_text("Nothing has been sent yet.")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Start").click()


def test_a_curator_asks_a_judge_checks_it_and_tries_a_new_rubric(llm, curator, reviewer, page_of):
    llm.answer = lambda request: ruling(
        "incorrect" if "Be strict." in request.prompt else "correct"
    )
    run, page = flagged_run(3), page_of(curator)
    page.goto(f"/runs/{run.pk}/judge/")
    page.get_by_label("Share checked blind").fill("1")
    page.get_by_role("button", name="Save the policy").click()
    expect(page.get_by_text("The policy is saved.")).to_be_visible()
    page.get_by_label("Model").fill("wise")
    start(page, page, check=assert_accessible)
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
    expect(page.get_by_text("The rubric is prompt 2")).to_be_visible()
    assert_accessible(page)
    start(page, page)
    expect(page.locator(".figure")).to_have_text(["66.7%", "33.3%"])
    assert_accessible(page)
    assert len(llm.requests) == 6  # the old prompt's replies were reused

    page.get_by_role("link", name="wise (prompt 1)").click()
    page.get_by_label("Use case 1 as an example").press("Space")
    page.get_by_role("button", name="Add to the rubric of quiz").press("Enter")
    expect(page.get_by_label("Keep example 1")).to_be_checked()
    assert_accessible(page)
    start(page, page)
    expect(page.get_by_text("On the same 2 results")).to_be_visible()


def test_a_judge_marks_a_scorecard_and_compares_two_runs(llm, curator, page_of, tmp_path):
    old, _ = runs_of(4)
    matchup, task_ids = drawn(4)
    imported(tmp_path, {task_ids[0]: "old", task_ids[1]: "new"})
    card = set_scorecard(dataset=old.dataset, aspects=[FAITH], by=None)
    entries = [Marks(verdict(old, f"t{n}").pk, {"faithfulness": n + 1}) for n in range(4)]
    record_marks(run=old, card=card, entries=entries, by=curator, actor=None)
    llm.answer, page = ruling(marks={"faithfulness": 3}), page_of(curator)
    page.goto(f"/runs/{old.pk}/judge/")
    page.get_by_label("Model").fill("wise")
    start(page, page)
    expect(page.get_by_text("more blind checks")).to_be_visible()
    page.get_by_role("link", name="wise (prompt 1)").click()
    expect(page.get_by_role("row", name="faithfulness")).to_contain_text("25.0%")
    assert_accessible(page)

    llm.answer = prefers_new
    page.goto(f"/matchups/{matchup.pk}/judge/")
    page.get_by_label("Model").fill("wise")
    start(page, page)
    expect(page.locator(".figure")).to_have_text(["100.0%", "50.0%", "0"])
    assert_accessible(page)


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
