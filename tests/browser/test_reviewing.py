from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, shown
from tests.making import make_run, row, verdict


def test_smoke(page_of, reviewer):
    run = make_run([row(f"t{i}", f"Miss Bronte {i}") for i in range(5)], similarity="lexical")
    page = page_of(reviewer)
    page.goto(f"/review/?run={run.pk}")
    a = press(page, "c")
    assert_accessible(page)
    assert verdict(run, a).value == "correct"
    page.keyboard.press("z")
    assert shown(page) == a
    for key in "xkbus":
        press(page, key)
    expect(page.get_by_text("You skipped 1")).to_be_visible()
