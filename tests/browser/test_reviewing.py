"""A reviewer's day, and all that may go wrong in it."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from review.curation.proposals.models import Proposal
from review.ledger.decisions.models import Decision
from review.reviewing.queue.models import Lease
from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, saved, shown
from tests.making import PASSWORD, choice_row, decide, make_run, row, verdict
from tests.review.reviewing.queue.making import make_blind, result, wrong_run


@pytest.fixture
def screen(page_of, reviewer):
    def open_screen(path="/review/", **options):
        page = page_of(reviewer, **options)
        page.goto(path)
        shown(page)
        return page

    return open_screen


def decided():
    standing = Decision.objects.filter(successor=None).exclude(decision="undone")
    return dict(standing.values_list("task__task_id", "decision"))


def test_a_reviewer_works_through_the_queue_by_keyboard_with_no_page_load(transactional_db, screen):
    run = wrong_run(6)
    run.dataset.guidelines = "Pen names count."
    run.dataset.save()
    make_blind(result(run, "t5"))
    page, loads = screen(f"/review/?run={run.pk}"), []
    page.on("load", loads.append)
    expect(page.locator("#progress")).to_contain_text("1 blind case left")
    assert run.name not in page.content().partition('id="ruling"')[0]
    assert press(page, "c") == "t5"

    page.keyboard.press("g")
    page.keyboard.press("5")
    page.keyboard.press("n")
    page.keyboard.type("such a book cxs")
    page.keyboard.press("Enter")
    assert_accessible(page)
    assert press(page, "k") == "t0"
    made = Decision.objects.latest("pk")
    assert (made.critical, made.reasons, made.note) == (True, ["hallucination"], "such a book cxs")
    assert made.seconds > 0
    expect(page.get_by_text("Pen names count.")).to_be_visible()
    expect(page.get_by_label("Note", exact=True)).to_have_value("")

    assert press(page, "z") == "t1"
    expect(page.get_by_label("Note", exact=True)).to_have_value("such a book cxs")
    assert [press(page, key) for key in "xsbuc"] == ["t0", "t1", "t2", "t3", "t4"]
    page.get_by_role("button", name="Bring back the skipped").press("Enter")
    assert press(page, "x") == "t1"
    expect(page.get_by_role("heading", name="Nothing is left to review")).to_be_visible()

    expect(page.locator("#tally")).to_have_text("You decided 6")

    page.keyboard.press("h")
    expect(page.locator(".past")).to_have_count(6)
    assert_accessible(page)
    page.get_by_role("button", name="Decide again").first.press("Enter")
    assert press(page, "c") == "t1"
    assert decided() == {
        **dict.fromkeys(["t1", "t4", "t5"], "correct"),
        **{"t0": "incorrect", "t2": "bad_task", "t3": "unsure"},
    }
    assert loads == []


def test_held_keys_combinations_double_clicks_and_dialogs_decide_nothing_more(
    transactional_db, screen
):
    run = wrong_run(6)
    page = screen()
    for combination in ("Control+c", "Meta+c", "Alt+x", "Shift+X", "?", "c", "Escape"):
        page.keyboard.press(combination)
    assert shown(page) == "t0"
    for _ in range(3):  # the second and third are repeats
        page.keyboard.down("x")
    page.keyboard.up("x")
    page.get_by_role("button", name="Correct", exact=True).dblclick()
    page.keyboard.press("Space")
    saved(page)
    page.locator("body").dispatch_event("keydown", {"key": "ч", "code": "KeyX"})  # a Russian layout
    saved(page)
    assert decided() == {"t0": "incorrect", "t1": "correct", "t2": "incorrect"}

    make_blind(result(run, "t5"))  # it is loaded already, with its score, and must be loaded again
    assert [press(page, "c") for _ in range(2)] == ["t3", "t4"]
    assert shown(page) == "t5"
    expect(page.locator("#stage")).not_to_contain_text("Metric")


def test_no_decision_is_lost_to_a_dropped_network_a_reload_or_an_ended_sign_in(
    transactional_db, screen, reviewer
):
    wrong_run(6)
    page = screen()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route(re.compile("/review/decide/"), lose_the_reply)
    page.keyboard.press("c")
    page.keyboard.press("x")
    assert shown(page) == "t2"  # it was loaded ahead
    expect(page.locator("#connection")).to_contain_text("2 decisions are kept")
    page.unroute_all(behavior="wait")
    page.reload()
    saved(page)
    assert Decision.objects.count() == 2

    Session.objects.all().delete()
    Lease.objects.all().delete()
    assert shown(page) == "t2"
    page.keyboard.press("c")
    page.locator("#connection").get_by_role("link", name="Sign in").click()
    page.get_by_label("Username").fill(reviewer.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    assert shown(page) == "t3"
    assert decided() == {"t0": "correct", "t1": "incorrect", "t2": "correct"}

    page.reload()
    assert press(page, "z") == "t3"
    assert shown(page) == "t2"
    assert "t2" not in decided()


def test_evidence_deep_in_a_long_answer_is_in_view_and_words_can_be_proposed(
    transactional_db, screen
):
    filler = "Many books were printed in those years.\n" * 60
    run = make_run([row("t0", f"{filler}It was Miss Austen.\n{filler}")], similarity="lexical")
    page = screen(f"/review/results/{result(run, 't0').pk}/")
    mark = page.locator(".response mark")
    expect(mark).to_be_in_viewport()
    page.get_by_role("button", name="The answer starts above").click()
    expect(page.get_by_text("The answer starts above")).to_be_hidden()
    page.keyboard.press("e")
    expect(mark).to_be_in_viewport()
    mark.dblclick()
    press(page, "a")
    page.evaluate("getSelection().removeAllRanges()")
    page.keyboard.press("a")
    page.keyboard.type("Miss Austen\n")
    expect(page.get_by_role("status")).to_have_text("Proposed “Miss Austen”")
    for key in ("a", "Control+Home", "Control+Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Proposed “Many”")
    proposed = {one.value["text"] for one in Proposal.objects.all()}
    assert proposed == {"Austen", "Miss Austen", "Many"}
    press(page, "c")
    expect(page.get_by_role("link", name="Back to the result")).to_be_visible()
    assert verdict(run, "t0").source == "human"


def test_it_works_by_touch_on_a_dark_phone_with_right_to_left_text(transactional_db, screen):
    arabic = row("t0", "كتبها طه حسين.", "نجيب محفوظ", "من كتب الثلاثية؟", category="أدب")
    make_run([arabic, choice_row("t1", "C")], similarity="lexical")
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = screen(color_scheme="dark", **phone)
    page.get_by_role("button", name="Filters").tap()
    page.get_by_label("Category").select_option("أدب")
    page.get_by_role("button", name="Apply").tap()
    page.wait_for_url(re.compile("category=%"))
    expect(page.locator(".response")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Note").tap()
    assert_accessible(page)
    incorrect = page.get_by_role("button", name="Incorrect")
    expect(incorrect).to_be_in_viewport(ratio=1)
    incorrect.tap()
    saved(page)
    assert decided() == {"t0": "incorrect"}


def test_deciding_again_keeps_the_remarks_and_its_undo_restores_the_first(
    transactional_db, page_of, curator, reviewer
):
    run, page = wrong_run(2), page_of(curator)
    decide(reviewer, run, "t1", "unsure")
    for path, task_id in (("/review/", "t0"), ("/review/?queue=escalated", "t1")):
        page.goto(path)
        assert shown(page) == task_id
        page.keyboard.type("5nmade up\n")
        press(page, "x")
        page.keyboard.press("h")
        page.get_by_role("button", name="Decide again").first.click()
        expect(page.get_by_label("Note", exact=True)).to_have_value("made up")
        press(page, "c")
        again = Decision.objects.latest("pk")
        assert (again.decision, again.note, again.reasons) == (
            "correct",
            "made up",
            ["hallucination"],
        )
        page.keyboard.press("z")
        saved(page)
        expect(page.locator("#said")).to_contain_text("earlier decision stands")
        assert (verdict(run, task_id).value, verdict(run, task_id).source) == ("incorrect", "human")
        press(page, "z")
        assert verdict(run, task_id).source == "metric"


def test_undo_takes_back_the_last_thing_done_whatever_became_of_its_saving(
    transactional_db, screen, reviewer
):
    run, deciding = wrong_run(6), re.compile("/review/decide/")
    page = screen()
    press(page, "c")

    page.route(deciding, lambda route: route.abort())
    page.keyboard.press("x")
    page.reload()
    expect(page.locator("#connection")).to_contain_text("1 decision is kept")
    page.unroute_all(behavior="wait")
    saved(page)
    assert press(page, "z") == "t2"
    assert (shown(page), decided()) == ("t1", {"t0": "correct"})

    press(page, "s")
    page.reload()
    assert press(page, "z") == "t2"
    assert (shown(page), decided()) == ("t1", {"t0": "correct"})

    def fail_to_save(key):
        page.route(deciding, lambda route: route.fulfill(status=500))
        page.keyboard.press(key)
        while "failed to save" not in page.locator("#connection").text_content():
            page.evaluate("dispatchEvent(new Event('online'))")  # rather than wait for each try
        page.unroute_all(behavior="wait")

    fail_to_save("x")
    page.keyboard.press("z")
    assert press(page, "c") == "t1"
    assert shown(page) == "t2"
    fail_to_save("x")
    decide(reviewer, run, "t2", "correct")  # on another device
    page.reload()
    saved(page)
    expect(page.locator("#refusal")).to_contain_text("t2: A decision was not saved")
    assert decided() == dict.fromkeys(["t0", "t1", "t2"], "correct")
    page.get_by_role("button", name="Dismiss").click()

    assert shown(page) == "t3"
    page.route(deciding, lambda route: route.abort())
    page.keyboard.press("x")
    page.goto("/datasets/")
    expect(page.locator("#connection")).to_contain_text("1 decision is kept")
    page.unroute_all(behavior="wait")
    page.goto("/runs/")
    expect(page.locator("#refusal")).to_be_hidden()
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('outbox'))")
    assert decided()["t3"] == "incorrect"
