import zipfile

from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.review.reporting.reports.making import varied_run, verify


def test_from_the_dashboard_to_a_signed_report(page_of, new_page, administrator, tmp_path):
    run, page = varied_run(administrator, least_accuracy=0.5), page_of(administrator)
    page.goto(f"/runs/{run.pk}/")
    headline = page.locator("#headline").inner_text()
    assert_accessible(page)
    page.get_by_role("list", name="Accuracy by category").get_by_role("link", name="poems").click()
    expect(page.get_by_text("20 of 60 match")).to_be_visible()

    page.go_back()
    page.get_by_role("link", name="Sign the run off").click()
    page.get_by_label("Note").fill("For the release.")
    page.get_by_role("button", name=f"Sign off at {headline}").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the signed report").click()
    assert_accessible(page)
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    assert verify(tmp_path, "--trail") == ""

    page.get_by_role("link", name="This run’s activity log").click()
    page.get_by_label("What").select_option("run.signed_off")
    expect(page.locator("#entries tbody tr")).to_have_count(1)

    page, asked = new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "summary.html").as_uri())
    expect(page.locator("#headline")).to_have_text(headline)
    expect(page.locator(".ratings")).to_have_css("display", "grid")  # its policy lets its styles in
    expect(page.locator("#standing")).to_contain_text("Signed off by administrator")
    assert asked == [page.url]
    assert_accessible(page)
