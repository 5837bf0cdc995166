import re

from playwright.sync_api import expect

from evaluation.runs.models import Run
from tests.browser.driving import assert_accessible
from tests.browser.reviewing import press, saved, shown
from tests.making import command, verdict, write_jsonl

PASSAGES = ["Refunds are paid within 30 days of delivery.", "We ship within the EU only."]
REFUND = (
    "Refunds are paid **within 30 days** of delivery.\n\n1. Open your order.\n2. Choose *Return*."
)
WEEK = {"refund": REFUND, "ship": "We ship to every country, free of charge."}


def log(path, answers):
    before = [
        {"role": "user", "content": "I bought a kettle."},
        {"role": "assistant", "content": "How can I help with it?"},
    ]
    rows = [
        {
            "task_id": topic,
            "messages": [
                *before,
                {"role": "user", "content": f"How do you {topic} it?"},
                {"role": "assistant", "content": answer},
            ],
            "contexts": PASSAGES,
        }
        for topic, answer in answers.items()
    ]
    return write_jsonl(path, rows)


def upload(page, file, url="/runs/upload/"):
    page.goto(url)
    page.locator("#files").set_input_files(file)
    page.get_by_role("button", name="Preview", exact=True).click()
    page.get_by_label("These are logs").wait_for()
    page.wait_for_load_state()  # so that the tick reads the file again
    page.get_by_label("These are logs").check()
    page.locator("#id_logs[checked]").wait_for()  # as the new preview has it
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url(re.compile(r"/runs/\d+/"))
    return Run.ready.latest("pk")


def test_a_week_of_logs_becomes_the_golden_set_for_the_next(
    page_of, reviewer, curator, tmp_path, monkeypatch
):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    page = page_of(curator)
    week = upload(page, log(tmp_path / "week-1.jsonl", WEEK))
    assert command("summary", week.name)["undecided"] == 2

    desk = page_of(reviewer)
    desk.goto(f"/review/?run={week.pk}")
    assert shown(desk) == "ship"  # its passages do not support it
    desk.keyboard.press("w")
    desk.get_by_label("What it should have said").fill("We ship within the EU only.")
    desk.keyboard.press("Control+Enter")
    expect(desk.locator("#stage .case")).to_have_attribute("data-task-id", "refund")
    saved(desk)
    press(desk, "c")

    page.get_by_role("link", name="Inbox").click()
    expect(page.locator("#stage article")).to_be_visible()
    page.locator("#rows a", has_text="Refunds are paid").click()
    expect(page.locator("#stage strong", has_text="within 30 days")).to_be_visible()
    assert_accessible(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Approve all 3").click()
    expect(page.get_by_text("Approved 3 proposals.")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_role("button", name="Publish version 2").click()
    expect(page.get_by_text("Published version 2.")).to_be_visible()
    assert command("summary", week.name)["pass_rate"] is None
    assert [verdict(week, name).source for name in WEEK] == ["human", "human"]

    page.goto(week.dataset.tasks.get(task_id="ship").get_absolute_url())
    expect(page.get_by_text("I bought a kettle.")).to_be_visible()
    assert_accessible(page)
    page.goto(f"/datasets/{week.dataset_id}/about/")
    page.goto(f"/datasets/{week.dataset_id}/")

    better = {
        "refund": "We give no refunds.",
        "ship": "We ship within the EU only",
        "pay": "By card.",
    }
    file = log(tmp_path / "week-2.jsonl", better)
    later = upload(page, file, f"/runs/upload/?dataset={week.dataset_id}")
    assert [verdict(later, name).value for name in better] == ["incorrect", "correct", "undecided"]
    expect(page.get_by_text("50.0%").first).to_be_visible()
