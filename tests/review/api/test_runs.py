import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from capbench_site.trail.models import TrailEntry
from review.custody.bundles.floors import describe_gated
from tests.making import command, decide, log_row, make_run, person, row
from tests.review.api.calling import Api, refusal, task_ids
from tests.review.reviewing.audits.making import quiz


def test_an_imported_run_reads_as_the_commands_give_it(api, reviewer, tmp_path):
    rows = [row("t0", "Jane Austen"), row("t1", "Mr Dickens\0"), row("t2", None)]
    made = api.outcome(api.post("runs/", name="one", model="m", rows=rows, similarity="lexical"))
    address = f"runs/{made['run']}/"
    assert api.all("runs/", model="m", dataset=made["dataset"]) == [api.get(address)]
    said = [{"task_id": "t1", "decision": "correct", "note": "A pen name."}]
    api.outcome(api.post(f"{address}decisions/", reviewer="reviewer", rows=said))
    summary = api.get(f"{address}summary/")
    assert summary == command("summary", "one")
    assert (summary["pass_rate"], summary["adjudicated_rate"], summary["unscored"]) == (0.5, 1, 1)

    command("export", "one", "--out", tmp_path / "one.jsonl")
    download = api.send("get", f"{address}export/").getvalue()
    assert download == (tmp_path / "one.jsonl").read_bytes()
    assert TrailEntry.objects.filter(action="run.exported", actor="administrator").count() == 1
    listed = api.all(f"{address}results/", limit=2)
    assert listed[1] == api.get(f"results/{listed[1]['id']}/")
    del listed[1]["decisions"][0]["id"]
    for shown, line in zip(listed, download.splitlines(), strict=True):
        assert shown.items() >= json.loads(line).items()


def test_results_are_filtered_across_pages(api):
    address = f"runs/{quiz(30).pk}/results/"
    everything = api.all(address)
    for query, wanted in [
        ({"passed": "false"}, lambda r: not r["passed"]),
        ({"flag": "any", "queue": "open"}, lambda r: r["flags"]),
        ({"q": "dicke"}, lambda r: "Dickens" in r["response"]),
        ({"low": 0.9, "verdict": "correct"}, lambda r: r["score"] >= 0.9),
        ({"task_id": "t7"}, lambda r: r["task_id"] == "t7"),
    ]:
        expected = task_ids(filter(wanted, everything))
        assert 0 < len(expected) < 30
        assert task_ids(api.all(address, limit=4, **query)) == expected
    assert api.all(address, task_id="t99") == []


def test_a_comparison_is_the_commands(api):
    one, two = quiz(10, "one"), quiz(10, "two", shift=1)
    found = api.get(f"runs/{one.pk}/compare/{two.pk}/")
    assert found["regressed_task_ids"]
    assert found.items() <= command("compare", "one", "two").items()
    assert refusal(api.send("get", f"runs/{one.pk}/compare/{one.pk}/"))[0] == 422


def test_scoring_again_keeps_decisions(api, reviewer):
    run = make_run([row("t0", "Mr Dickens")], similarity="lexical")
    decide(reviewer, run, "t0", "correct")
    api.outcome(api.post(f"runs/{run.pk}/rescore/", profile="short_answer_qa"))
    (result,) = api.all(f"runs/{run.pk}/results/")
    assert (result["profile"], result["verdict"]) == ("short_answer_qa", "correct")


def test_a_job_is_cancelled_and_retried_by_its_owner_and_hidden_from_viewers(curator, viewer):
    api, other = Api(curator), Api(person("curator", "other"))
    job = api.post("runs/", name="one", rows=[row("t0", "Emma")], similarity="lexical")
    address = f"jobs/{job['id']}/"
    assert Api(viewer).send("get", address).status_code == 404
    assert other.all("jobs/", state="queued") == [job]
    assert other.send("post", f"{address}cancel/").status_code == 404
    assert api.post(f"{address}cancel/")["state"] == "cancelled"
    assert api.outcome(api.post(f"{address}retry/"))["run"] == api.all("runs/")[0]["id"]


def test_a_report_verifies_and_a_signed_one_never_changes(api, reviewer, tmp_path):
    run = quiz(5)
    address = f"runs/{run.pk}/"
    signed = api.outcome(api.post(f"{address}sign-offs/", note="Release 1"))["sign_off"]
    frozen = api.send("get", f"sign-offs/{signed}/report/").getvalue()
    decide(reviewer, run, "t2", "correct")
    assert api.send("get", f"sign-offs/{signed}/report/").getvalue() == frozen
    (listed,) = Api(reviewer).all(f"{address}sign-offs/")

    prepared = api.outcome(api.post(f"{address}reports/"))["prepared"]
    (tmp_path / "report.zip").write_bytes(api.send("get", f"reports/{prepared}/").getvalue())
    command("verify", tmp_path / "report.zip")
    reported = json.loads(ZipFile(tmp_path / "report.zip").read("summary.json"))["adjudicated_rate"]
    assert reported == api.get(f"{address}summary/")["adjudicated_rate"]
    assert reported == pytest.approx(listed["summary"]["adjudicated_rate"] + 0.2)


def test_a_bundle_is_the_pages(api, administrator, signed_in):
    run = quiz(5)
    from_the_page = signed_in(administrator).get(reverse("run-bundle-download", args=[run.pk]))
    assert api.send("get", f"runs/{run.pk}/bundle/").getvalue() == from_the_page.getvalue()


def test_logs_come_with_labels_and_can_be_sliced_labelled_and_audited_further(api, reviewer):
    rows = [log_row(f"t{n}", "Austen", language="ab"[n % 2]) for n in range(12)]
    made = api.post("runs/", name="w", rows=rows, logs=True, system="bot", similarity="lexical")
    address = f"runs/{api.outcome(made)['run']}/"
    assert api.get(f"{address}columns/") == {"columns": ["language"]}
    assert [s["undecided"] for s in api.get(f"{address}summary/", by="language")["slices"]] == [
        6,
        6,
    ]
    run = api.patch(f"{address}labels/", archived=True, date="2026-03-01")
    assert (run["system"], run["archived"], run["date"]) == ("bot", True, "2026-03-01")
    audit = f"audits/{api.outcome(api.post('audits/', runs=[run['id']], size=4))['audit']}/"
    api.outcome(api.post(f"{audit}extensions/", size=3))
    assert len(api.get(f"{audit}sample/")["task_ids"]) == api.get(audit)["size"] == 7
    api.outcome(api.post(f"{audit}withdrawal/"))
    assert api.get(audit)["withdrawn_at"]


def test_a_summary_takes_a_group_of_samples_and_one_sample_names_its_group(api):
    answers = enumerate(["Jane Austen", "Mr Dickens"], 1)
    first = make_run([row("t", text, sample=n) for n, text in answers], "g", similarity="lexical")
    group = command("summary", "g", "--fail-under", 0.5)
    assert (group["samples"]["pass_at"], group["gate"]["value"]) == ({"1": 0.5, "2": 1}, 0.5)
    assert "pass@2 100.0%" in describe_gated(group)
    assert api.get(f"runs/{first.pk}/summary/")["samples"] == group["samples"]
