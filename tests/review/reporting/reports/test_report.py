import hashlib
import html
import io
import json
import re
import sys
import threading
import zipfile

import pytest
from django.core.management import CommandError
from django.db import connection
from markdown_it import MarkdownIt

from capbench_site.core import scratch
from capbench_site.core.progress import Progress
from datasets.versions.drafts import Edit, draft_changes
from datasets.versions.publishing import publish
from review.curation.drafting.models import Authorship
from review.reporting.dashboard.headline import ratings_of
from review.reporting.reports import views, writing
from review.reporting.reports.folders import write_report
from review.reporting.reports.signing import sign_off
from review.reporting.runs.summary import summarise
from review.reporting.runs.wording import describe
from tests.llm_server import llm  # noqa: F401
from tests.making import command, decide, make_run, read_jsonl, row, run_jobs
from tests.review.reporting.reports.making import AWKWARD, report, table, varied_run, verify
from tests.review.reviewing.audits.making import audit_of, judge, quiz
from tests.review.reviewing.judge import making as judging


def words_of(page):
    page = re.sub(r"<style>.*</style>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def test_a_report_holds_every_artifact_and_the_same_bytes_each_time(reviewer, tmp_path):
    run, out = varied_run(reviewer), tmp_path / "deep" / "report"
    files = report(run, out)
    listed = dict(line.split("  ")[::-1] for line in files["SHA256SUMS"].decode().splitlines())
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert {**listed, "SHA256SUMS": sums["SHA256SUMS"]} == sums

    command("export", run.name, "--out", tmp_path / "rows.json")
    assert files["results.json"] == (tmp_path / "rows.json").read_bytes()
    assert json.loads(files["summary.json"]).items() <= command("summary", run.name).items()
    assert len(table(out / "results.csv")) == len(read_jsonl(out / "checkpoint.jsonl")) == 60
    decisions = table(out / "decisions.csv")
    assert len(decisions) == run.decisions.count()
    assert [
        (d["decision"], d["superseded"], d["note"]) for d in decisions if d["task_id"] == "t2"
    ] == [
        ("correct", "true", ""),
        ("incorrect", "false", f"'{AWKWARD}"),
    ]
    assert [(x["task_id"], x["reason"]) for x in table(out / "exclusions.csv")] == [
        ("t4", "Dated.")
    ]
    dickens = table(out / "diagnostics.csv")[7]
    assert (dickens["exact_match"], dickens["matched_reference"]) == ("0.0", "Jane Austen")
    assert dickens["why"]
    assert {
        (line["source"], line["scope"], line["split"], line["profile"], line["fingerprint"])
        for line in table(out / "dataset_manifest.csv")
    } == {
        (source, "all 60 tasks", "dev", "calibrated_qa", run.scoring.version.fingerprint)
        for source in ("library", "'=shop")
    }
    assert verify(out, "--trail") == ""
    make_run([row("other", "No")], dataset="another", similarity="lexical")
    assert report(run, tmp_path / "again") == report(run, out) == files


def test_pages_and_files_agree_to_the_digit(administrator, signed_in, tmp_path):
    run = varied_run(administrator, least_accuracy=0.5, most_critical=0.001)
    Authorship.objects.create(run=run, model="model <1>", tasks=7)
    client, files = signed_in(administrator), report(run, tmp_path)
    summary = json.loads(files["summary.json"])
    audited, markdown = summary["audited"], MarkdownIt().enable("table")
    pages = {
        "dashboard": client.get(f"/runs/{run.pk}/").text,
        "report": client.get(f"/runs/{run.pk}/report/").text,
        "summary.html": files["summary.html"].decode(),
        "memo.md": markdown.render(files["memo.md"].decode()),
    }
    figures = [
        *(f"{summary[name]:.1%}" for name in ("pass_rate", "adjudicated_rate")),
        f"Mean score {summary['mean_score']:.3f}",
        f"{audited['estimate']:.1%}",
        f"95% interval {audited['low']:.1%} to {audited['high']:.1%}",
        *(f"{one.label} · {one.term} {one.value}" for one in ratings_of(summary)),
        *("Results 60", "Excluded 1", "Unscored 1", "Critical 1", *summary["reliability_reasons"]),
        *("Accuracy of at least 50%: met", "Critical errors of at most 0.1%: missed"),
        "model <1> drafted 7 of this run's tasks",
    ]
    slices = [
        s for s in table(tmp_path / "dataset_summary.csv") if s["by"] in ("source", "category")
    ]
    assert len(slices) == 5
    for name, page in pages.items():
        text = words_of(page)
        assert [figure for figure in figures if figure not in text] == [], name
        assert "<script>alert" not in page
        for line in slices * (name != "report"):
            rate, low, high = (float(line[key]) for key in ("adjudicated_rate", "low", "high"))
            assert f"{rate:.1%} {low:.1%} to {high:.1%}" in text, name
    assert not re.search(
        r'<script|<link[^>]+stylesheet|src=|href="(?!data:)', pages["summary.html"]
    )
    assert client.get(f"/runs/{run.pk}/report/summary/").content == files["summary.html"]


def test_a_report_counts_a_judges_rulings_and_failures(llm, viewer, signed_in, tmp_path):  # noqa: F811
    run = judging.flagged_run(4)
    llm.answer = lambda r: "No idea." if "number 0" in r.prompt else judging.ruling()
    judging.judge(run)
    audit_of(run, size=4, least_accuracy=0.9)
    files = report(run, tmp_path)
    for page in (
        files["summary.html"].decode(),
        signed_in(viewer).get(f"/runs/{run.pk}/report/").text,
    ):
        assert "Judged 3 Rescued 3 Overturned 0 Failures 1" in words_of(page)
        assert "Accuracy of at least 90%: not yet known" in words_of(page)
    assert (
        b"| Judged | 3 |\n| Rescued | 3 |\n| Overturned | 0 |\n| Failures | 1 |" in files["memo.md"]
    )
    assert verify(tmp_path) == ""


def test_a_run_with_no_verdict_has_a_report_too(viewer, signed_in, tmp_path):
    make_run([row("a", "Austen")], similarity="lexical")
    run = make_run([row("a", None)], similarity="lexical")
    assert json.loads(report(run, tmp_path)["summary.json"])["adjudicated_rate"] is None
    assert verify(tmp_path) == ""
    assert "nothing to rate" in signed_in(viewer).get(f"/runs/{run.pk}/").text


def test_a_report_verifies_at_every_stage_of_an_audit(reviewer, tmp_path):
    run = quiz(100)
    sample = audit_of(run, size=40)
    stages = {1: "Accuracy after review", 30: "Audited accuracy, so far", 40: "Audited accuracy"}
    printed = {1: "so far 1 of 40 judged, too few", 30: "%, so far 30 of 40", 40: "%, 40 judged)"}
    for judged, label in stages.items():
        judge(reviewer, run, sample[:judged])
        assert printed[judged] in describe(summarise(run))
        assert f"**{label}: " in report(run, tmp_path)["memo.md"].decode()
        assert verify(tmp_path) == ""


def test_a_failure_leaves_the_folder_as_it_was(db, tmp_path, monkeypatch):
    run, out = quiz(5), tmp_path / "report"
    before = report(run, out)
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(CommandError, match=r"results\.csv is no part of an earlier report"):
        report(run, tmp_path)
    with pytest.raises(CommandError, match="is a file"):
        report(run, tmp_path / "results.csv")

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing, "memo", full)
    for folder in (out, tmp_path / "new"):
        with pytest.raises(CommandError, match="No space left"):
            report(run, folder)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report", "results.csv"]


def test_a_decision_made_meanwhile_neither_waits_nor_shows(transactional_db, reviewer, tmp_path):
    run = quiz(10)
    first = audit_of(run, size=10)[0]

    class Meddling(Progress):
        def show(self, *, new_stage):
            if new_stage and self.label == "Writing the results":
                other = threading.Thread(target=decide_and_close)
                other.start()
                other.join()

    def decide_and_close():
        decide(reviewer, run, first, "correct")
        connection.close()

    write_report(run=run, out=tmp_path, signed=None, by=None, progress=Meddling())
    assert (run.decisions.count(), table(tmp_path / "decisions.csv")) == (1, [])
    assert verify(tmp_path) == ""


def test_a_small_report_comes_at_once_and_a_large_one_by_a_job(
    administrator, curator, signed_in, tmp_path, monkeypatch
):
    run, client = quiz(10), signed_in(administrator)
    at_once = b"".join(client.post(f"/runs/{run.pk}/report/download/").streaming_content)
    archive = zipfile.ZipFile(io.BytesIO(at_once))
    assert {name: archive.read(name) for name in archive.namelist()} == report(run, tmp_path / "r")
    (tmp_path / "report.zip").write_bytes(at_once)
    assert verify(tmp_path / "report.zip", "--trail") == ""

    monkeypatch.setattr(views, "AT_ONCE", 5)
    waiting = client.post(f"/runs/{run.pk}/report/download/").url
    run_jobs()
    link = re.search(r"/reports/\d+/download/", client.get(waiting, follow=True).text)[0]
    assert b"".join(client.get(link).streaming_content) == at_once
    assert signed_in(curator).get(link).status_code == 403


def test_the_next_command_removes_what_a_killed_report_left(db, tmp_path, monkeypatch):
    run = quiz(5)
    with monkeypatch.context() as killed:  # it stops with no chance to clean up
        killed.setattr(scratch, "_remove", lambda note: None)
        killed.setattr(writing, "memo", lambda matter: sys.exit())
        with pytest.raises(SystemExit):
            report(run, tmp_path / "out")
    assert [path.name for path in tmp_path.glob(".*/results.json")] == ["results.json"]
    with scratch.scratch_folder(tmp_path / "busy") as in_use:
        command("summary", run.name)
        assert in_use.exists()
    assert [path.name for path in tmp_path.iterdir()] == ["busy"]


def test_a_report_waits_for_a_publish_that_is_half_applied(db, tmp_path):
    run = quiz(10)
    command("summary", run.name)
    value = {"flag": "exclude_from_score", "value": True, "reason": "Dated."}
    edits = [Edit(task, "set_flag", value) for task in run.dataset.tasks.order_by("pk")[:4]]
    draft_changes(dataset=run.dataset, edits=edits, by=None)
    publish(dataset=run.dataset, by=None)  # no worker has taken up what follows
    signed = sign_off(run=run, by=None).summary
    assert (signed["version"], signed["excluded"]) == (2, 4)
