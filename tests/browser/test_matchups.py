from playwright.sync_api import expect

from review.reviewing.matchups.figures import preference_of
from tests.browser.driving import assert_accessible
from tests.review.reviewing.matchups.making import drawn, runs_of


def key(page, name, left):
    page.keyboard.press(name)
    expect(page.locator("#left")).to_contain_text(f"{left} pair")
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def arrow_to(page, name):
    on_the_left = page.locator("#left-answer .prose").inner_text().startswith(name)
    return "ArrowLeft" if on_the_left else "ArrowRight"


def test_a_reviewer_says_which_is_better_by_keyboard_alone(page_of, reviewer):
    runs = runs_of(5, equal=[2])
    matchup, _ = drawn(5)
    page = page_of(reviewer)
    page.goto(f"{matchup.get_absolute_url()}choose/")
    expect(page.locator("#left")).to_have_text("4 pairs left")
    page.keyboard.press("r")
    assert_accessible(page)

    first = page.locator(".sides").inner_text(), page.locator("#question").inner_text()
    key(page, arrow_to(page, "old"), left=3)
    expect(page.get_by_text("Jane Austen")).to_be_visible()  # the reference stays unfolded
    key(page, "z", left=4)
    assert (page.locator(".sides").inner_text(), page.locator("#question").inner_text()) == first
    key(page, arrow_to(page, "new"), left=3)
    key(page, arrow_to(page, "new"), left=2)
    key(page, "t", left=1)
    key(page, "b", left=0)

    page.keyboard.press("Enter")
    expect(page.locator(".figure")).to_have_text("70.0%")
    assert_accessible(page)
    found = preference_of(*runs)
    assert [found[name] for name in ("wins", "losses", "ties", "equal", "both_bad")] == [
        2,
        0,
        3,
        1,
        1,
    ]
