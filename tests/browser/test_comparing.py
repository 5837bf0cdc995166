from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.review.reporting.comparing.making import run_of


def test_a_viewer_compares_three_runs(page_of, viewer):
    old = run_of("+" * 18 + "--", "old")
    run_of("-" * 12 + "+" * 7 + "-", "worse")
    run_of("+" * 19 + "-", "alike")
    page = page_of(viewer)
    page.goto(f"/datasets/{old.dataset_id}/runs/")
    assert_accessible(page)
    page.get_by_role("link", name="Compare", exact=True).click()
    for name in ("old", "worse", "alike"):
        page.get_by_label(name, exact=True).check()
    assert_accessible(page)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#details")).to_contain_text("worse is worse than old, by 55.0 points")
    assert_accessible(page)

    for tab, text in [
        ("Regressions and fixes", "Read as A. Mars"),
        ("Task by task", "All fail · 1"),
        ("Leaderboard", "tied 1"),
    ]:
        page.get_by_role("link", name=tab).click()
        expect(page.locator("main")).to_contain_text(text)
        assert_accessible(page)
