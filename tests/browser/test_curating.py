import re

import openpyxl
from playwright.sync_api import expect

from datasets.uploads import receiving
from evaluation.runs.models import Run
from tests.browser.driving import assert_accessible
from tests.making import verdict

ANSWERS = """id,question,novelist,prediction,category
1,Who wrote Emma?,Jane Austen,Jane Austen,books
2,Who wrote Emma?,Jane Austen,Jane Austen,books
3,Who wrote Middlemarch?,Charles Dickens,George Eliot,books
4,Who is the current poet laureate?,Simon Armitage,Ted Hughes,poems
5,Who wrote Ulysses?,James Joyce,Joyce,books
6,Who wrote Beowulf?,,Nobody knows,poems
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.locator("#dataset-tabs").get_by_role("link", name=name).first.click()


def upload(page, url, file):
    page.goto(url)
    page.locator("#files").set_input_files(file)
    press(page, "Preview")


def test_a_curators_day(page_of, curator, tmp_path, monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    page = page_of(curator)
    (file := tmp_path / "books.csv").write_text(ANSWERS)

    upload(page, "/runs/upload/", file)
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    page.get_by_label("Reference or key").select_option("novelist")
    expect(page.get_by_text("Row 7")).to_be_visible()
    assert_accessible(page)
    page.get_by_label(re.compile("Skip.*bad row")).check()
    press(page, "Import")
    expect(page.get_by_text("Imported and scored 5 answers")).to_be_visible()
    run = Run.ready.get()

    page.goto(run.dataset.get_absolute_url())
    page.get_by_label("Search").fill("laure")
    expect(page.get_by_text("1 of 5 match")).to_be_visible()
    page.get_by_label("Select every task").check()
    page.get_by_label("Reason").fill("It changes")
    assert_accessible(page)
    press(page, "Note on selected")
    expect(page.get_by_text("unpublished change", exact=True)).to_be_visible()

    open_tab(page, "Lint")
    press(page, "Exclude")
    expect(page.locator("#dataset-tabs .badge")).to_have_text("2")
    assert_accessible(page)

    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="A sheet to edit").click()
    download.value.save_as(sheet := tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(sheet)
    book.active["D4"] = "George Eliot"
    book.save(sheet)
    upload(page, "/datasets/upload/", sheet)
    press(page, "Add to the unpublished changes")
    expect(page.locator("ins", has_text="George Eliot")).to_be_visible()
    assert_accessible(page)

    press(page, "Publish")
    expect(page.get_by_text("Published version 2")).to_be_visible()
    assert [verdict(run, n).value for n in "1234"] == ["correct", "excluded"] * 2

    page.get_by_role("link", name="Who wrote Middlemarch?").click()
    expect(page.locator("del", has_text="Charles Dickens")).to_be_visible()
    assert_accessible(page)

    page.goto(f"/datasets/{run.dataset_id}/versions/")
    assert_accessible(page)
    press(page, "Roll back version 2")
    press(page, "Publish")
    expect(page.get_by_text("Published version 3")).to_be_visible()
    assert verdict(run, "3").value == "incorrect"

    monkeypatch.setattr(receiving, "MOST_BYTES", 10)  # a file past the limit is never sent
    page.goto("/runs/upload/")
    page.locator("#files").set_input_files(file)
    assert "An upload takes up to" in page.locator("#files").evaluate("e => e.validationMessage")
