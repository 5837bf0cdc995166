from playwright.sync_api import expect

from evaluation.runs.models import Run
from tests.browser.driving import assert_accessible
from tests.making import choice_row, write_jsonl


def test_samples_are_uploaded_labelled_and_summed_up(page_of, curator, worker, tmp_path):
    page = page_of(curator)
    rows = [
        choice_row(f"t{t}", "AB"[t * s % 7 == 1], sample=s, contexts=["Jupiter is big.", "x"])
        for t in range(6)
        for s in (1, 2, 3)
    ]
    rows += [choice_row("open", "B", key="", sample=s) for s in (1, 2, 3)]
    page.goto("/runs/upload/")
    page.locator("#files").set_input_files(write_jsonl(tmp_path / "bot.jsonl", rows))
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.get_by_text("3 bad rows", exact=True)).to_be_visible()
    page.get_by_label("These are logs").check()
    expect(page.get_by_text("3 bad rows", exact=True)).to_be_hidden()
    page.get_by_text("Model, date, tags and more").click()
    page.get_by_label("System").fill("support bot")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported and scored 3 runs")).to_be_visible()

    page.goto(Run.ready.first().get_absolute_url())
    page.get_by_role("link", name="Samples", exact=True).click()
    expect(page.get_by_text("3 samples of 6 tasks")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Labels", exact=True).click()
    page.get_by_label("Archived").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The labels are saved")).to_be_visible()
    assert set(Run.objects.values_list("system", "archived")) == {("support bot", True)}
