from playwright.sync_api import expect

from datasets.versions.drafts import draft_of
from review.curation.proposals.models import Proposal
from review.curation.proposals.proposing import Suggestion, propose_many
from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, shown
from tests.making import choice_row, decide, row, verdict
from tests.review.curation.proposals.making import proposed, run_of, state

QUESTION = "Who wrote The Pickwick Papers?"


def pickwick(response):
    return row("pickwick", response, "Charles Dickens", QUESTION)


def key(page, name, said):
    page.keyboard.press(name)
    expect(page.locator("#said")).to_contain_text(said)
    expect(page.locator("#inbox")).not_to_have_attribute("aria-busy", "true")


def card(page, text):
    expect(page.locator("#stage h2")).to_have_text(text)


def test_the_whole_circle_leaves_a_later_run_nothing_to_review(page_of, reviewer, curator):
    first = run_of(pickwick("Boz"), name="first")
    assert verdict(first, "pickwick").flag_names
    desk = page_of(reviewer)
    desk.goto(f"/review/?run={first.pk}")
    assert shown(desk) == "pickwick"
    press(desk, "c")
    waiting = run_of(pickwick("It was Boz."), name="waiting")
    assert verdict(waiting, "pickwick").queue == "open"

    page = page_of(curator)
    page.get_by_role("link", name="Inbox").click()
    card(page, "Boz")
    expect(page.locator("#stage")).to_contain_text("2 of 2 results would flip")
    assert_accessible(page)
    key(page, "a", "Approved 1")
    assert verdict(waiting, "pickwick").queue == "open"
    assert_accessible(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.keyboard.press("p")
    expect(page.get_by_text("Published version 2.")).to_be_visible()

    # In other words than the reviewer saw, so it is the golden set that learnt, and not reuse.
    later = run_of(pickwick("Boz wrote it."), name="later")
    for run in (waiting, later):
        settled = verdict(run, "pickwick")
        assert (settled.value, settled.source, settled.queue) == ("correct", "metric", "none")
    page.goto(f"/datasets/{first.dataset_id}/flywheel/")
    expect(page.locator(".figure").first).to_have_text("1")
    assert_accessible(page)


def test_keys_select_approve_undo_and_reject_with_no_page_load(page_of, curator):
    run = run_of(*(row(task_id, "x") for task_id in "abc"))
    texts = {"a": "Cassandra", "b": "JA", "c": "Aunt Jane"}
    lady, short, aunt = (proposed(run, task_id, text=text) for task_id, text in texts.items())
    page = page_of(curator)
    page.goto("/inbox/")
    page.evaluate("window.stayed = true")
    card(page, "Cassandra")
    page.keyboard.press("*")
    key(page, "a", "Approved 2. 1 held back")
    expect(page.locator("#stage .warning")).to_contain_text("very short")
    key(page, "z", "Reopened 2")
    assert not draft_of(run.dataset).exists()
    card(page, "Cassandra")
    page.keyboard.press("j")
    card(page, "JA")
    key(page, "r", "Rejected 1")
    card(page, "Aunt Jane")
    page.keyboard.press("e")
    page.keyboard.type("Aunt Jane Austen, rather")
    assert_accessible(page)
    key(page, "Enter", "Edited")
    key(page, "a", "Approved 1")
    assert [state(p) for p in (lady, short, aunt)] == ["open", "rejected", "drafted"]
    assert draft_of(run.dataset).get().value == {"text": "Aunt Jane Austen, rather"}
    assert page.evaluate("window.stayed")


def test_a_bad_task_becomes_a_corrected_key_after_a_failed_try_and_the_list_refills(
    page_of, reviewer, curator
):
    run, _ = (run_of(choice_row("a", "C"), row("b", "x")) for _ in range(2))
    page = page_of(curator)
    decide(reviewer, run, "a", "bad_task", note="The key is wrong.")
    page.goto(f"/datasets/{run.dataset_id}/suspects/")
    assert_accessible(page)
    page.get_by_role("link", name="In the inbox").click()
    card(page, "The key is wrong.")
    page.keyboard.press("1")
    key(page, "Enter", "Edited")
    card(page, "C. Saturn")

    page.route("**/inbox/settle/**", lambda route: route.abort())
    page.keyboard.press("a")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    card(page, "C. Saturn")
    assert state(Proposal.objects.get()) == "open"
    page.unroute("**/inbox/settle/**")
    key(page, "a", "Approved 1")
    assert Proposal.objects.get().change.kind == "correct_key"

    task = run.dataset.tasks.get(task_id="b")
    wrong = [Suggestion(task.pk, "known_wrong", {"text": f"Author {n}"}, "lint") for n in range(53)]
    propose_many(dataset=run.dataset, suggestions=wrong, by=None)
    page.goto("/inbox/")
    page.keyboard.press("*")
    key(page, "r", "Rejected 50")
    card(page, "Author 50")
