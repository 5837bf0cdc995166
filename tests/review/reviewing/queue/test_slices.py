import re

import pytest

from review.ledger.decisions.models import Decision
from tests.making import make_run, row
from tests.review.api.calling import Api, refusal, task_ids
from tests.review.reviewing.queue.making import make_blind, result, ruling, send


@pytest.fixture
def run(db):
    rows = [row(f"t{i}", "Miss Bronte", customer=("Acme", "Bolt")[i % 2]) for i in range(8)]
    return make_run(rows, similarity="lexical")


def test_a_slice_narrows_the_results_and_the_queue(run, reviewer, signed_in):
    client, api, part = signed_in(reviewer), Api(reviewer), {"column": "customer", "value": "Bolt"}
    make_blind(result(run, "t1"))  # its slice may be its result's own, so it is in none
    page = client.get(f"/runs/{run.pk}/results/", part)
    assert [task.task_id for _, task in page.context["lines"]] == ["t3", "t5", "t7"]
    assert "3 of 8 match" in page.text
    assert task_ids(api.all(f"runs/{run.pk}/results/", **part)) == ["t3", "t5", "t7"]

    query = f"run={run.pk}&column=customer&value=Bolt"
    assert '"Bolt" selected' in client.get(f"/review/filters/?{query}").text
    text = send(client, "decide", query, **ruling(result(run, "t3").pk), want=5).text
    assert re.findall('data-task-id="(.*?)"', text) == ["t5", "t7"]
    assert "<strong>2</strong> left" in text
    assert api.get("queue/", run=run.pk, **part)["waiting"] == 2
    assert api.post("queue/next/", run=run.pk, flag="any", **part)["case"]["task_id"] == "t5"
    assert "one run" in refusal(api.send("get", "queue/", part))[1]
    assert "both" in refusal(api.send("get", "queue/", {"run": run.pk, "value": "Bolt"}))[1]


def test_a_decision_is_kept_even_if_its_slice_has_gone(run, reviewer, signed_in):
    client, query = signed_in(reviewer), f"run={run.pk}&column=customer&value=Gone"
    assert send(client, "decide", query, **ruling(result(run, "t0").pk)).status_code == 200
    assert Decision.objects.count() == 1
    assert "Gone" in send(client, "load", query, want=1).text
