from playwright.sync_api import expect

from review.ledger.scorecards.cards import card_of
from tests.homes import sqlite_pass
from tests.making import make_dataset, row


@sqlite_pass
def test_a_curator_writes_a_scorecard_by_keyboard_and_sees_it_as_reviewers_will(page_of, curator):
    dataset = make_dataset([row("a", "")])
    page = page_of(curator)
    page.goto(f"/datasets/{dataset.pk}/scorecard/")
    page.get_by_role("button", name="Faithfulness").press("Enter")
    expect(page.get_by_label("Question 1")).to_be_focused()
    page.get_by_role("button", name="Add a question").press("Enter")
    expect(page.get_by_label("Question 2")).to_be_focused()
    page.wait_for_load_state()
    for text in ("Which team should see it?", "team", "One"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.type("billing, legal")
    preview = page.locator("#preview")
    expect(preview).to_contain_text("legal")
    expect(preview).to_contain_text("passages support")
    assert card_of(dataset.pk).version == 0
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as version 1.")).to_be_visible()
    assert [aspect.kind for aspect in card_of(dataset.pk).aspects] == ["scale", "one_of"]
