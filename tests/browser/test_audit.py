import openpyxl
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, shown
from tests.review.reviewing.audits.making import quiz, truth


def test_an_administrator_prices_draws_and_finishes_an_audit(page_of, administrator, tmp_path):
    run, page = quiz(100), page_of(administrator)
    page.goto(f"/runs/{run.pk}/audits/")
    page.get_by_role("link", name="Plan an audit").click()
    page.get_by_label("Size, in tasks").fill("30")
    page.get_by_label("Least accuracy").fill("50")
    expect(page.locator("#cost")).to_contain_text("30 of 100 tasks")
    expect(page.locator("#cost")).to_contain_text("10 minutes")
    assert_accessible(page)
    page.get_by_role("button", name="Draw the audit").click()
    page.get_by_role("link", name="Judge the next case").click()

    said = truth(run)
    for _ in range(3):
        press(page, "c" if said[shown(page)] == "correct" else "x")
    page.goto(f"/runs/{run.pk}/audits/")
    expect(page.get_by_role("heading", name="3 of 30 judged")).to_be_visible()
    expect(page.get_by_text("not yet known")).to_be_visible()
    assert_accessible(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the blind sheet").click()
    download.value.save_as(path := tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(path)
    header, *rows = book["Cases"].rows
    for cells in rows:
        cells[[cell.value for cell in header].index("decision")].value = said[cells[0].value]
    book.save(path)
    page.get_by_label("The filled-in sheet").set_input_files(path)
    page.get_by_label("Who filled it in").fill("expert")
    page.get_by_role("button", name="Upload the sheet").click()
    expect(page.locator("#findings")).to_contain_text("from 30 judged")
    expect(page.get_by_text("met", exact=True)).to_be_visible()
    assert_accessible(page)
