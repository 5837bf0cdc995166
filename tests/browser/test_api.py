from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.homes import sqlite_pass
from tests.making import make_dataset, row


@sqlite_pass
def test_a_token_is_made_tried_in_the_reference_and_revoked(page_of, viewer):
    make_dataset([row("t0", None)], "Novels")
    page = page_of(viewer)
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto("/account/tokens/")
    page.get_by_label("What it is for").fill("Trying")
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("Your new token").input_value()
    assert_accessible(page)

    page.get_by_role("main").get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(secret)
    page.keyboard.press("Enter")
    page.locator(".modal-ux .btn-done").click()
    assert_accessible(page)
    page.get_by_text("List datasets").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Novels")

    page.goto("/account/tokens/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke Trying").click()
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert len(hosts) == 1
