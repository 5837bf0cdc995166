"""Reading an assistant's answers: Markdown, chats, passages, and logs with no reference."""

from playwright.sync_api import expect

from review.curation.proposals.models import Proposal
from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, saved, shown
from tests.capbench_site.prose.test_rendering import ANSWER
from tests.making import make_run, verdict
from tests.review.reviewing.queue.making import result
from tests.review.reviewing.queue.test_long_answers import chat_row

SPILLING = """() => [...document.querySelectorAll("main :is(button, .card, td), html")]
  .filter((one) => one.scrollWidth > one.clientWidth + 1
    || one.getBoundingClientRect().right > innerWidth)
  .filter((one) => !one.closest(".wide-block")).map((one) => one.outerHTML.slice(0, 80))"""


def test_a_chat_is_read_checked_against_its_passages_and_rewritten(page_of, reviewer):
    long_code = f"![cat](https://example.com/cat.png)\n\n{ANSWER}\n```python\n{'x = 1; ' * 30}\n```"
    run = make_run([chat_row(), chat_row("t1", long_code)], logs=True, similarity="lexical")
    page, loaded = page_of(reviewer), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(f"/review/results/{result(run, 't0').pk}/")
    expect(page.locator(".response strong")).to_have_text("14 days")
    page.keyboard.press("t")
    expect(page.locator(".turns strong")).to_have_text("any")
    expect(page.locator(".response")).to_be_in_viewport(ratio=1)
    page.keyboard.press("j")
    expect(page.locator(".retrieved mark")).to_contain_text(
        "Refunds 😀 are paid within 14 days of the return"
    )
    expect(page.locator(".retrieved mark")).to_be_in_viewport()
    page.keyboard.press("e")
    expect(page.locator(".response .at")).to_have_text("Every customer also gets a golden pony.")
    assert_accessible(page)
    page.keyboard.press("v")
    expect(page.locator(".response")).to_contain_text("within **14 days** of")

    page.keyboard.press("w")
    page.keyboard.press("Control+a")
    page.keyboard.type("Within 14 days.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Done")).to_be_visible()
    saved(page)
    assert verdict(run, "t0").value == "incorrect"
    assert Proposal.objects.get(kind="accept_answer").value == {"text": "Within 14 days."}

    page.set_viewport_size({"width": 320, "height": 700})
    page.get_by_role("link", name="Back to the result").click()
    page.locator(".response strong").click()
    expect(page.locator(".support mark")).to_be_in_viewport()
    assert page.evaluate(SPILLING) == []
    page.goto("/review/")
    assert shown(page) == "t1"
    assert page.evaluate(SPILLING) == []
    expect(page.locator(".response .heading")).to_be_in_viewport()
    expect(page.locator(".response pre").first).to_have_css("white-space", "pre")
    expect(page.locator(".response math")).to_have_count(2)
    press(page, "c")
    assert Proposal.objects.filter(kind="accept_answer").count() == 2
    assert not [address for address in loaded if "example.com" in address]
