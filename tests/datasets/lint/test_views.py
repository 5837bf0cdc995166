import pytest
from django.core.management import CommandError

from datasets.lint import reports, views
from datasets.lint.models import LintReport
from datasets.versions.drafts import draft_of
from tests.datasets.uploads.uploading import work
from tests.making import change, command, make_dataset, row, run_jobs


@pytest.fixture
def dataset(db):
    copies = [row(n, "", question="Who wrote Emma?") for n in "123"]
    return make_dataset([*copies, row("4", "", question="Who is the current laureate?")])


@pytest.fixture
def client(curator, signed_in):
    return signed_in(curator)


def test_a_version_is_linted_once(dataset, monkeypatch):
    assert reports.findings_of(dataset).count() == 3
    with monkeypatch.context() as patch:
        patch.setattr(reports, "lint", None)
        assert reports.findings_of(dataset).count() == 3
    change(dataset, "4", "set_flag", flag="time_sensitive", reason="It moves")
    assert reports.findings_of(dataset).count() == 2
    assert LintReport.objects.count() == 1


def test_the_page_drafts_one_mend_or_all_of_a_check(dataset, client):
    url = f"/datasets/{dataset.pk}/lint/"
    assert "It repeats task 1." in client.get(url).text
    stale = reports.findings_of(dataset).get(check_name="stale_wording")
    client.post(f"{url}mend/", {"version": 1, "finding": stale.pk})
    for _ in range(2):
        client.post(f"{url}mend/", {"version": 1, "finding": "all", "check": "duplicate"})
    assert [drafted.task.task_id for drafted in draft_of(dataset)] == ["4", "2", "3"]
    command("publish", "quiz")
    assert "Nothing found" in client.get(url).text
    assert client.post(f"{url}mend/", {"version": 1, "finding": stale.pk}).status_code == 400


def test_a_large_dataset_is_linted_by_the_worker(dataset, client, monkeypatch):
    monkeypatch.setattr(views, "LINTED_AT_ONCE", 1)
    assert "being linted" in client.get(url := f"/datasets/{dataset.pk}/lint/").text
    run_jobs()
    assert "It repeats task 1." in client.get(url).text


def test_a_job_that_failed_is_shown_and_not_started_over_and_over(dataset, client, monkeypatch):
    monkeypatch.setattr(views, "LINTED_AT_ONCE", 1)
    monkeypatch.setattr(reports, "lint", None)
    client.get(url := f"/datasets/{dataset.pk}/lint/")
    work()
    assert "could not be prepared" in client.get(url).text


def test_the_command_reports_mends_and_gates(dataset):
    assert command("lint", "quiz", "--fail-on", "error")["counts"] == {
        "duplicate": 2,
        "stale_wording": 1,
    }
    with pytest.raises(CommandError):
        command("lint", "quiz", "--fail-on", "warning")
    assert command("lint", "quiz", "--check", "duplicate", "--mend")["drafted"] == 2
