import subprocess
import sys

import httpx
import pandas as pd
import pytest

from capbench_site.jobs import running
from client import CapBenchError, Client
from tests.evaluation.asking.quiz import rightly, tasks
from tests.llm_server import llm  # noqa: F401
from tests.review.reviewing.judge.making import ruling
from tests.shared import ROOT

# ruff: noqa: F811
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def capbench(live_server, api, monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    monkeypatch.setattr("capbench_site.jobs.running.ring", running.run)  # in place of a worker
    with Client(live_server.url, api.secret) as client:
        yield client


def test_a_dataframe_goes_in_and_results_come_back_page_by_page(capbench):
    answers = pd.DataFrame(tasks(5)).assign(response=[0, 2, None, 7, 8]).set_index("task_id")
    with pytest.warns(UserWarning, match="null response"):
        run = capbench.upload_run(answers, "first", dataset="quiz", skip_bad_rows=True)
    results = capbench.results("first", limit=2)
    assert list(results.task_id) == ["t0", "t1", "t2", "t3", "t4"]
    assert list(results.response.dropna()) == ["0", "2", "7", "8"]
    assert results["metrics.exact_match"].sum() == 3
    assert capbench.results(run["id"], task_id="none").empty
    capbench.upload_decisions([{"task_id": "t3", "decision": "correct"}], "first", "reviewer-1")
    assert capbench.summary("first")["adjudicated_rate"] == 1
    with pytest.raises(CapBenchError, match="no run called 'frist'"):
        capbench.summary("frist")
    with pytest.raises(CapBenchError, match=r"rows\.jsonl"):
        capbench.upload_run([{"colour": "red"}], "second")


def test_a_model_run_and_a_judge_are_started_through_the_api(capbench, llm):
    dataset = capbench.upload_tasks(tasks(3), "quiz")["id"]
    order = {"name": "first", "model": "quick", "samples": 2}
    assert capbench.post(f"datasets/{dataset}/model-runs/cost/", **order)["calls"] == 6
    llm.answer = lambda r: ruling() if r.body["model"] == "wise" else rightly(r) + "1"
    run = capbench.run_model("quiz", **order)["run"]
    assert list(capbench.runs().name) == ["first-sample 1", "first-sample 2"]
    address = f"runs/{capbench.runs().id[0]}/judge/"
    capbench.patch(f"datasets/{dataset}/rubric/", rubric="Be kind.")
    capbench.patch(address, stand="confident", check_share=0)
    assert capbench.post(f"{address}cost/", model="wise", all=True)["requests"] == 3
    assert capbench.judge(run, "wise", all=True)["adjudicated_rate"] == 1
    assert "Be kind." in llm.requests[-1].prompt
    assert [(one["prompt"], one["verified"]) for one in capbench.get(address)["judges"]] == [
        (2, False)
    ]


def test_an_upload_whose_reply_is_lost_is_sent_again_and_done_once(capbench, monkeypatch):
    send, lost = httpx.Client.send, []

    def losing_the_first_reply(*arguments, **options):
        response = send(*arguments, **options)
        if not lost:
            lost.append(response.json()["id"])
            raise httpx.ReadError("The connection was lost.")
        return response

    monkeypatch.setattr(httpx.Client, "send", losing_the_first_reply)
    assert capbench.upload_tasks(tasks(3), "quiz")["name"] == "quiz"
    assert [job["id"] for job in capbench.every("jobs/") if "rows" in job["title"]] == lost


def test_the_client_needs_no_django():
    script = "import sys; sys.modules['django'] = None; from capbench.client import Client"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "scripts/editable", check=True)
