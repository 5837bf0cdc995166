"""The whole path, as users run it: real commands, server and browser, on real answers."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import assert_accessible, sign_in
from tests.browser.reviewing import press
from tests.making import read_jsonl, write_jsonl
from tests.shared import shared

KEYS = {"correct": "c", "incorrect": "x"}


def test_decisions_by_keyboard_stand_in_the_export_and_move_the_rate_by_just_that_much(
    home, new_page
):
    answers = read_jsonl(shared("data/evouna/nq-gpt4.jsonl"))[:200]
    before = home.run("import_run", write_jsonl(home.path / "in.jsonl", answers), "--name", "gpt4")
    server, page = home.serve("--no-worker"), new_page()
    sign_in(page, **server)
    page.get_by_role("link", name="gpt4", exact=True).first.click()
    page.get_by_role("main").get_by_role("link", name="Review", exact=True).click()
    page.evaluate("window.neverReloaded = true")
    decided = {}
    for _ in range(7):  # each overturns the metric, and an odd number of them cannot cancel
        failed = "Failed, with a score" in page.locator("#stage .case").inner_text()
        ruling = "correct" if failed else "incorrect"
        decided[press(page, KEYS[ruling])] = ruling
    assert page.evaluate("window.neverReloaded")

    page.goto(f"{server['url']}runs/1/")
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON Lines", exact=True).click()
    rows = read_jsonl(download.value.path())

    by_people = {row["task_id"]: row for row in rows if row["verdict_source"] == "human"}
    assert len(rows) == 200
    assert len(decided) == 7
    assert {task_id: row["verdict"] for task_id, row in by_people.items()} == decided
    assert all(row["decisions"][0]["by"] == "admin" for row in by_people.values())
    moved = sum((row["verdict"] == "correct") - row["passed"] for row in by_people.values())
    after = home.run("summary", "gpt4")
    assert moved != 0
    assert after["pass_rate"] == before["pass_rate"]
    assert after["adjudicated_rate"] == pytest.approx(
        before["adjudicated_rate"] + moved / len(rows)
    )


def test_the_demo_opens_on_runs_whose_results_can_be_searched_and_explained(home, new_page):
    server, page = home.serve("--no-worker", command="demo"), new_page()
    sign_in(page, **server)
    assert_accessible(page)
    page.get_by_role("link", name="sample-chatty").click()
    page.get_by_role("navigation", name="This run").get_by_role("link", name="Results").click()
    page.get_by_label("Search").fill("wuthering")
    expect(page.locator("#results tbody tr")).to_have_count(1)
    assert "q=wuthering" in page.url
    assert_accessible(page)
    page.get_by_role("link", name="Who wrote Wuthering Heights?").click()
    expect(page.locator("mark").last).to_contain_text("Bront")
    assert_accessible(page)
