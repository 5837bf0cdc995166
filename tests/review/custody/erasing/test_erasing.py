import json
import sqlite3
from contextlib import closing

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from capbench_site.config.home import cache_dir
from capbench_site.core.errors import UserError
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.running.housekeeping import chores_due
from capbench_site.trail.models import TrailEntry
from datasets.tasks.models import Dataset, Task
from datasets.versions.publishing import publish
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.curation.proposals.proposing import Suggestion, propose_many
from review.curation.proposals.settling import approve
from review.curation.suspects.models import SuspectRanking
from review.curation.suspects.ranking import ranking_of
from review.custody.erasing import erasing, ordering
from review.ledger.deciding.recording import undo
from review.ledger.verdicts.firsts import first_reviews
from review.ledger.verdicts.models import Tally, Verdict
from review.reviewing.audits.models import Audit
from tests.datasets.uploads.uploading import Uploading
from tests.evaluation.scoring.test_statements import marked
from tests.llm_server import llm  # noqa: F401
from tests.making import change, command, decide, log_row, make_run, row, run_jobs, verdict
from tests.review.reviewing.audits.making import audit_of
from tests.review.reviewing.judge.making import judge, ruling

# ruff: noqa: F811
pytestmark = pytest.mark.django_db(transaction=True)

PRIVATE = "zzprivateword"
TRACE = PRIVATE[4:]  # the search index stores only how a word differs from the one before


@pytest.fixture(autouse=True)
def own_caches_and_no_zeroing(monkeypatch, tmp_path):
    monkeypatch.setenv("CAPBENCH_HOME", str(tmp_path))
    if connection.vendor == "sqlite":  # as most builds are; Debian's zeroes what is deleted
        connection.cursor().execute("PRAGMA secure_delete=OFF")


def traces():
    """The tables and files that hold the private word."""
    found = set()
    for model in apps.get_models():
        for values in model._base_manager.values_list():
            texts = (bytes(v) if isinstance(v, memoryview) else v for v in values)
            if TRACE in str(list(texts)).lower():
                found.add(model.__name__)
    files = [*settings.HOME.glob("*.sqlite3*"), *cache_dir().rglob("*.*")]
    files = [path for path in files if not path.name.endswith("-shm")]
    return found | {path.suffix for path in files if TRACE.encode() in path.read_bytes().lower()}


def vectors():
    (path,) = cache_dir().glob("embeddings/*.sqlite3")
    with closing(sqlite3.connect(path)) as cache:
        return cache.execute("SELECT count(*) FROM vectors").fetchone()[0]


def pair(count=12):
    """Two runs that answer t0 alike. The first says private things elsewhere."""
    shared = row("t0", "A lady of Chawton")
    private = [row(f"t{n}", f"Mrs {PRIVATE} {n}") for n in range(1, count)]
    plain = [row(f"t{n}", "Charles Dickens") for n in range(1, count)]
    return (
        make_run([shared, *private], f"of {PRIVATE}", similarity="lexical"),
        make_run([shared, *plain], "other", similarity="lexical"),
    )


def test_nothing_of_an_erased_run_is_left_anywhere(llm, reviewer, administrator, signed_in):
    run, other = pair()
    client = signed_in(administrator)
    decide(reviewer, run, "t0", "correct", note=PRIVATE)
    decide(reviewer, run, "t1", "correct", note=f"That is {PRIVATE}")
    decide(reviewer, run, "t2", "bad_task", note=f"It names {PRIVATE}")
    decide(reviewer, other, "t2", "bad_task", note="Unclear")
    approve(proposals=Proposal.objects.all(), by=administrator)
    ranked = Suggestion(verdict(run, "t3").task_id, "correct_key", {"text": PRIVATE}, "suspects")
    propose_many(dataset=run.dataset, suggestions=[ranked], by=None)
    llm.answer = ruling("incorrect", reason=f"Not {PRIVATE}")
    judge(run, "--limit", 2, share=1)
    audit_of(run, size=4)
    ranking_of(run.dataset)
    SuspectRanking.objects.update(suspects=[{"reason": f"Two runs agree on {PRIVATE}"}])
    command("sign_off", run.name, "--note", PRIVATE)
    llm.answer = marked("TP").replace('"text": "', f'"text": "{PRIVATE} ')
    command("rescore", run.name, "--profile", "answer_correctness", "--llm-model", "marker")
    upload = Uploading(client, "/runs/upload/", {f"{PRIVATE}.csv": f"id,response\nt1,{PRIVATE}\n"})
    running.start("refresh_run", title=f"About {PRIVATE}", run_pk=run.pk)
    refused = {"arguments": {"file_pk": 0, "name": PRIVATE}, "state": "failed", "error": PRIVATE}
    Job.objects.create(kind="api_run", title=PRIVATE, **refused)
    assert verdict(other, "t0").source == "reused"
    assert traces() >= {
        *("Run", "Result", "Decision", "Judgement", "Score", "SearchWords", "Proposal", "Evidence"),
        *(
            "SignOff",
            "Change",
            "SuspectRanking",
            "Job",
            "Upload",
            "StoredFile",
            "FilePiece",
            ".json",
        ),
    }

    url = f"/runs/{run.pk}/erase/"
    assert "1 verdict in other runs" in client.get(url).text
    assert client.post(url, {"name": "other"}).status_code == 400
    job_url = client.post(url, {"name": run.name}).url
    assert client.get(run.get_absolute_url()).status_code == 404  # at once
    assert client.get(url).status_code == 404
    Job.objects.filter(kind="refresh_run").update(state="running")  # its worker died
    run_jobs()
    assert "The run is erased" in client.get(job_url, follow=True).text

    assert traces() == set()
    assert (verdict(other, "t0").source, verdict(other, "t0").value) == ("human", "correct")
    assert not Verdict.objects.filter(blind=True).exists()
    assert sum(Tally.objects.values_list("count", flat=True)) == 12
    assert not Audit.objects.exists()
    assert Proposal.objects.get().evidence.get().reason == "Unclear"
    assert client.get(upload.url).status_code == 404
    entry = TrailEntry.objects.get(action="run.erased")
    assert (entry.actor, entry.details) == ("administrator", {"runs": [run.pk]})
    command("verify")


def test_an_erased_dataset_takes_its_runs_and_leaves_the_rest(reviewer, administrator, signed_in):
    kept = make_run([row("t0", "Austen")], "kept", "plain", similarity="lexical")
    decide(reviewer, kept, "t0", "correct")
    rows = [row(f"t{n}", "Nobody", PRIVATE, f"Who is {PRIVATE} {n}?") for n in range(5)]
    run = make_run([r | {"category": PRIVATE} for r in rows], "gone", PRIVATE)
    decide(reviewer, run, "t0", "correct")
    approve(proposals=Proposal.objects.filter(dataset=run.dataset), by=administrator)
    publish(dataset=run.dataset, note=PRIVATE, by=administrator)
    audit_of(run, size=2)
    client = signed_in(administrator)
    client.get(f"/datasets/{run.dataset_id}/?q=who")
    command("lint", PRIVATE)
    run_jobs()
    assert traces() >= {"Task", "Revision", "Version", "TaskWords", "Tally"}
    assert vectors()

    with pytest.raises(CommandError, match=r"tasks: 5, runs: 1.*Add --yes"):
        command("erase", "--dataset", PRIVATE)
    assert command("erase", "--dataset", PRIVATE, "--yes")["decisions"] == 1
    assert traces() == set()
    assert not vectors()
    assert (Dataset.objects.get(), Run.objects.get()) == (kept.dataset, kept)
    assert verdict(kept, "t0").source == "human"
    assert TrailEntry.objects.get(action="dataset.erased").details["runs"] == [run.pk]
    command("verify")


def test_an_erasure_that_breaks_off_goes_on_from_there(monkeypatch, reviewer, signed_in, tmp_path):
    run, other = pair()
    decide(reviewer, run, "t0", "correct")
    audit_of(run, other, size=6)
    turns, purge = iter([True, False]), erasing.purge

    def until_the_disk_fills(rows):
        if not next(turns, True):
            raise UserError("The disk is full.")
        purge(rows)

    monkeypatch.setattr(erasing, "RESULTS_A_WRITE", 5)
    monkeypatch.setattr(erasing, "purge", until_the_disk_fills)
    with pytest.raises(CommandError, match=r"not finished.*--resume"):
        command("erase", "--run", run.name, "--yes")
    assert run.results.count() == 7
    client = signed_in(reviewer)
    for page in ("/", "/review/", other.get_absolute_url(), f"/runs/{other.pk}/audits/"):
        answer = client.get(page)
        assert (page, answer.status_code, TRACE in answer.text) == (page, 200, False)

    command("verify")

    assert command("erase", "--resume") == {"resumed": 1}
    assert traces() == set()
    assert Audit.objects.get().parts.get().run == other
    command("report", other.name, "--out", tmp_path / "report")
    command("verify", tmp_path / "report")
    assert make_run([row("t0", "Austen")], run.name, similarity="lexical").pk != run.pk


def test_what_is_also_true_of_a_surviving_answer_survives_without_its_words(reviewer, curator):
    rows = [row(f"t{n}", f"A lady of Chawton, {n}") for n in range(12)]
    run, other = (make_run(rows, name, similarity="lexical") for name in ("gone", "kept"))
    audit_of(run, other, size=12)
    decide(curator, other, "t0", "incorrect")
    first = decide(reviewer, run, "t1", "incorrect", note=PRIVATE)
    for n in range(12):
        decide(reviewer, run, f"t{n}", "correct", better_answer=PRIVATE, reasons=["wordy"])
    decide(curator, run, "t0", "correct", resolve=True)
    before = command("summary", "kept")
    assert (before["audited"]["judged"], before["adjudicated_rate"]) == (12, 1)

    assert command("erase", "--run", "gone", "--yes")["kept_decisions"] == 14
    after = command("summary", "kept")
    assert (after["audited"], after["adjudicated_rate"]) == (before["audited"], 1)
    (said,) = first_reviews(other.dataset, [verdict(other, "t1")]).popitem()[1]
    assert (said.decision, said.blind, said.at) == ("incorrect", True, first.at)
    assert traces() == set()
    assert command("verify")["ok"]
    undo(decision=verdict(other, "t1").origin, by=reviewer)
    assert (verdict(other, "t1").value, verdict(other, "t1").source) == ("incorrect", "human")


def test_a_log_takes_the_open_tasks_that_only_it_brought(reviewer, curator):
    def log(name, *task_ids):
        rows = [log_row(task_id, "Austen") for task_id in task_ids]
        return make_run(rows, name, logs=True, similarity="lexical")

    first = log("first", PRIVATE, "asked-twice", "promoted")
    log("second", "asked-twice", "own")
    decide(reviewer, first, PRIVATE, "incorrect", better_answer=PRIVATE)
    change(first.dataset, "promoted", "accept_answer", text="Austen")
    assert command("erase", "--run", "first", "--yes")["open_tasks"] == 1
    assert set(Task.objects.values_list("task_id", flat=True)) == {"asked-twice", "promoted", "own"}
    assert traces() == set()
    assert command("summary", "second")["results"] == 2
    command("erase", "--run", "second", "--yes")
    assert Task.objects.get().task_id == "promoted"
    assert command("verify")["ok"]


def test_a_confirmation_is_refused_once_there_is_more_to_lose(reviewer, administrator, signed_in):
    run, _ = pair(2)
    client, url = signed_in(administrator), f"/runs/{run.pk}/erase/"
    stamp = client.get(url).context["form"]["stamp"].value()
    decide(reviewer, run, "t1", "correct")
    refused = client.post(url, {"name": run.name, "stamp": stamp})
    assert (refused.status_code, "has changed" in refused.text) == (400, True)
    stamp = refused.context["form"]["stamp"].value()
    assert client.post(url, {"name": run.name, "stamp": stamp}).status_code == 302


def test_what_was_published_stays_and_is_told_of(reviewer, curator):
    run, _ = pair(2)
    decide(reviewer, run, "t0", "correct", note=PRIVATE)
    approve(proposals=Proposal.objects.all(), by=curator)
    publish(dataset=run.dataset, by=curator)
    with pytest.raises(UserError, match="Only an administrator"):
        ordering.erase_run(run=run, by=curator)
    assert command("erase", "--run", run.name, "--yes")["published_changes"] == 1
    assert "Chawton" in json.dumps(run.dataset.revisions.get().fields)
    assert traces() == set()


def test_a_file_that_a_job_is_working_on_is_spared():
    run, other = pair(2)
    busy, _ = (store.store(name="sheet.csv", content=[b"x"], by=None) for _ in range(2))
    running.start("import_sheet", run_pk=other.pk, file_pk=busy.pk, reviewer="reviewer-1")
    command("erase", "--run", run.name, "--yes")
    assert StoredFile.objects.get() == busy


def test_another_machine_empties_its_own_caches_once(monkeypatch, tmp_path):
    command("erase", "--run", pair(2)[0].name, "--yes")
    monkeypatch.setenv("CAPBENCH_HOME", str(tmp_path / "elsewhere"))
    reply = cache_dir() / "statements" / "abc" / "def.json"
    reply.parent.mkdir(parents=True)
    for still_there in (False, True):
        reply.write_text("{}")
        chores_due.send(None)
        assert reply.exists() == still_there
