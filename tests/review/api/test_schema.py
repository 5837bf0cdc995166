import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from tests.making import change, choice_row, decide, make_run, row
from tests.review.reviewing.audits.making import audit_of

# FUZZ_SECONDS=600 makes the long run: every phase, and a new seed.
SECONDS = int(os.environ.get("FUZZ_SECONDS", 0))
QUICK = ["--seed=1", "--max-examples=3", "--phases=examples,fuzzing", "--no-shrink"]


def test_the_schema_is_valid_and_needs_no_guess():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


def some_of_everything(api):
    runs = [
        make_run(
            [*(row(f"t{n}", answer) for n, answer in enumerate(answers)), choice_row("choice", "C")]
        )
        for answers in (["Austen", "Emma", None, "Jane Austen"], ["Jane Austen", "Emma", "", "?"])
    ]
    change(runs[0].dataset, "t1", "set_flag", flag="ambiguous", reason="Two books.")
    drawn = audit_of(*runs, size=2, least_accuracy=0.5)
    for run in runs:
        decide(api.token.person, run, drawn[0], "correct")
    api.post("proposals/", dataset=1, task_id="t3", kind="known_wrong", value={"text": "Scott"})
    api.post("datasets/1/quality-flags/", task_ids=["t0"], flag="ambiguous", reason="Why not.")
    for address in ("runs/1/sign-offs/", "runs/1/reports/"):
        api.outcome(api.post(address))
    api.post("datasets/", name="other", rows=[row("t0", None)])


@pytest.mark.timeout(600 + SECONDS)
@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_schemathesis_finds_no_server_error_or_mismatch(
    live_server, api, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    some_of_everything(api)
    command = [
        *(sys.executable, "-m", "schemathesis.cli"),
        f"--config-file={Path(__file__).with_name('schemathesis.toml')}",
        *("run", f"{live_server.url}/api/openapi.json", "--checks=all"),
        *(f"--header=Authorization: Bearer {api.secret}", "--suppress-health-check=all"),
        *([f"--max-time={SECONDS}", "--no-shrink"] if SECONDS else QUICK),
    ]
    assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 0

    # What it queued may be refused, but must not crash. Other back ends would need a download.
    for job in Job.objects.filter(state=Job.State.QUEUED):
        if job.arguments.get("config", {}).get("similarity", "lexical") == "lexical":
            running.run(job.pk, wait=True)
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
