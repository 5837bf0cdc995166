"""Races, with real transactions and a second connection."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connection

from capbench_site.core.locks import held
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.versions.drafts import Edit, draft_changes
from datasets.versions.publishing import publish
from evaluation.runs.models import Run
from review.custody.erasing import ordering, storage
from review.ledger.deciding import jobs
from review.ledger.exports import exporting, records
from review.ledger.verdicts import scorings
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.moments import Unsettled, one_moment_of
from tests.making import command, decide, make_run, read_jsonl, row, run_jobs, verdict, write_jsonl

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(records, "BATCH", 2)
    monkeypatch.setattr(scorings, "BATCH", 2)
    return make_run([row(f"t{n}", "Jane Austen") for n in range(6)], "r", similarity="lexical")


def elsewhere(work, *arguments):
    def and_close():
        try:
            return work(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other:
        return other.submit(and_close).result(60)


def half_way_through_an_export(monkeypatch, work):
    def interrupted(run, rows=exporting.result_rows):
        for number, found in enumerate(rows(run)):
            if number == 1:
                elsewhere(work)
            yield found

    monkeypatch.setattr(exporting, "result_rows", interrupted)


def exported(tmp_path):
    command("export", "r", "--out", tmp_path / "rows.jsonl")
    return read_jsonl(tmp_path / "rows.jsonl")


def exclude_all(dataset):
    flag = {"flag": "exclude_from_score", "reason": "Leaked"}
    edits = [Edit(task, "set_flag", flag) for task in dataset.tasks.all()]
    draft_changes(dataset=dataset, edits=edits, by=None)
    publish(dataset=dataset, by=None)


def test_a_download_is_whole_though_its_run_is_erased_meanwhile(
    run, monkeypatch, administrator, signed_in
):
    monkeypatch.setattr(storage, "compact", lambda: None)  # it would wait for this very reader
    half_way_through_an_export(monkeypatch, lambda: command("erase", "--run", "r", "--yes"))
    response = signed_in(administrator).get(f"/runs/{run.pk}/export.json")
    content = b"".join(response.streaming_content)
    assert (len(json.loads(content)), int(response["Content-Length"])) == (6, len(content))
    assert not Run.objects.exists()


def test_an_export_of_a_run_that_is_being_erased_fails_and_writes_nothing(run, tmp_path):
    ordering.erase_run(run=run, by=None)
    with pytest.raises(Exception, match="has been erased"):
        exporting.write_run(run=run, path=tmp_path / "rows.csv")
    assert not list(tmp_path.iterdir())


def test_an_export_holds_one_scoring_though_another_lands_meanwhile(run, monkeypatch, tmp_path):
    profile = verdict(run, "t0").profile
    half_way_through_an_export(
        monkeypatch, lambda: command("rescore", "r", "--profile", "long_reference_qa")
    )
    assert {found["profile"] for found in exported(tmp_path)} == {profile}
    assert verdict(run, "t5").profile == "long_reference_qa"


def test_a_reader_waits_for_a_scoring_that_has_reached_half_of_the_verdicts(run, monkeypatch):
    half_way, go_on, keep = threading.Event(), threading.Event(), scorings.unsettled

    def slowly(run_pk, version, scores):
        if scores[0].result__position == 2:
            half_way.set()
            go_on.wait(0.5)
        return keep(run_pk, version, scores)

    monkeypatch.setattr(scorings, "unsettled", slowly)
    with ThreadPoolExecutor(1) as other:
        other.submit(elsewhere, command, "rescore", "r", "--profile", "long_reference_qa")
        assert half_way.wait(30)
        with one_moment_of([run]):
            profiles = set(Verdict.objects.values_list("profile", flat=True))
    assert profiles == {run.scoring.profile} == {"long_reference_qa"}


def test_a_reader_finishes_a_publish_or_says_that_another_is_still_at_it(run):
    exclude_all(run.dataset)
    with held(f"job:{Job.objects.get(kind='apply_version').pk}"), pytest.raises(Unsettled):
        elsewhere(lambda: one_moment_of([run], patience=0).__enter__())
    with one_moment_of([run]):
        assert set(Verdict.objects.values_list("value", flat=True)) == {"excluded"}
    assert run.scoring.version.number == 2


@pytest.mark.django_db
def test_a_follow_up_does_not_wait_for_the_job_that_it_follows(run):
    job = running.start("refresh_run", run_pk=run.pk)
    with held(f"job:{job.pk}"), one_moment_of([run], patience=0):
        assert Job.objects.get(pk=job.pk).attempts == 0


def test_a_file_of_decisions_is_whole_after_a_crash_and_keeps_nobody_waiting(
    run, reviewer, monkeypatch, tmp_path
):
    said = [{"task_id": f"t{n}", "decision": "incorrect"} for n in range(5)]
    path, batches = write_jsonl(tmp_path / "said.jsonl", said), jobs.batches

    def one_batch(pks, size):
        yield pks[:2]
        elsewhere(decide, reviewer, run, "t5", "incorrect")
        raise KeyboardInterrupt

    monkeypatch.setattr(jobs, "batches", one_batch)
    with pytest.raises((KeyboardInterrupt, CommandError)):
        command("import_decisions", path, "--run", "r", "--reviewer", "expert")
    assert Verdict.objects.filter(source="human").count() == 3
    monkeypatch.setattr(jobs, "batches", batches)
    assert {found["verdict"] for found in exported(tmp_path)} == {"incorrect"}
    run_jobs()
    assert command("verify")["decisions"] == 6
