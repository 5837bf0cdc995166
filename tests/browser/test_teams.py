"""A curator's day with a team, and an administrator's with its people."""

from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press
from tests.making import decide, person, run_jobs, verdict
from tests.review.reviewing.queue.making import work_through, wrong_run


def test_a_curator_splits_the_work_and_resolves_a_disagreement(page_of, curator, reviewer):
    run, other = wrong_run(2), person("reviewer", "other")
    page = page_of(curator)
    page.goto(f"/runs/{run.pk}/team/")
    page.get_by_label("Reviews of a case").fill("2")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This run asks for 2 reviews")).to_be_visible()
    run_jobs()
    for name in ("reviewer", "other"):
        page.get_by_label(name, exact=True).check()
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("heading", name="Assignments")).to_be_visible()

    work_through(reviewer, "incorrect")
    decide(other, run, "t0", "incorrect")
    decide(other, run, "t1", "correct", note="a pen name, surely")
    page.reload()
    expect(page.get_by_text("50% of them unanimous")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Resolve them").click()
    expect(page.get_by_text("a pen name, surely")).to_be_visible()
    assert_accessible(page)
    assert press(page, "x") == "t1"
    expect(page.get_by_role("heading", name="Nothing is left to resolve")).to_be_visible()
    assert verdict(run, "t1").origin.by == curator


def test_an_administrator_invites_promotes_and_deactivates(page_of, new_page, administrator):
    run, page, guest = wrong_run(2), page_of(administrator), new_page()
    page.goto("/people/")
    page.get_by_label("Name").fill("guest")
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("One-time link for guest").input_value()
    assert_accessible(page)

    guest.goto(link)
    assert_accessible(guest)
    for label in ("New password", "The same again"):
        guest.get_by_label(label).fill("seven green kettles")
    guest.keyboard.press("Enter")
    decided = press(guest, "c")

    page.get_by_label("Role of guest", exact=True).select_option("curator")
    page.get_by_role("button", name="Save the role of guest").click()
    expect(page.get_by_text("guest now has the curator role.")).to_be_visible()
    page.get_by_role("button", name="Deactivate").click()
    expect(page.get_by_text("guest is deactivated.")).to_be_visible()
    guest.reload()
    expect(guest.get_by_role("heading", name="Sign in")).to_be_visible()
    assert verdict(run, decided).origin.author == "guest"
