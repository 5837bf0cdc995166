import json

import pytest

from review.ledger.deciding.recording import Entry, record_decisions
from review.reviewing.cases.handles import handle_of
from tests.making import decide, make_run, person, row
from tests.review.api.calling import Api, refusal, task_ids
from tests.review.reviewing.audits.making import quiz, truth
from tests.review.reviewing.queue.making import ask_for, make_blind, result, wrong_run


def take(api, **scope):
    return api.post("queue/next/", **scope)["case"]


def test_two_reviewers_share_the_queue(reviewer):
    run, one, two = wrong_run(3), Api(reviewer), Api(person("reviewer", "other"))
    first = take(one, run=run.pk)
    assert (first["aids"]["run"], first["references"]) == (run.name, ["Jane Austen"])
    assert take(one) == first
    second = take(two)
    assert second["result"] != first["result"]
    two.post("queue/skip/", result=second["result"])
    assert take(one, holding=[first["result"]])["result"] == second["result"]
    one.post("queue/release/")
    assert take(two)["result"] == first["result"]

    made = two.post("decisions/", result=first["result"], decision="incorrect", critical=True)
    assert one.get("queue/", run=run.pk)["waiting"] == 2
    assert one.send("post", f"decisions/{made['id']}/undo/").status_code == 404
    undone = two.post(f"decisions/{made['id']}/undo/")
    assert (undone["decision"], undone["supersedes"]) == ("undone", made["id"])
    assert [d["id"] for d in two.all("decisions/", superseded="true")] == [made["id"]]
    assert one.get("queue/")["waiting"] == 3


def test_only_a_curator_resolves(reviewer, curator):
    run, api, boss = wrong_run(1), Api(reviewer), Api(curator)
    said = {"result": result(run, "t0").pk, "decision": "correct", "resolve": True}
    api.post("decisions/", result=said["result"], decision="unsure", note="Which one?")
    assert refusal(api.send("post", "queue/next/", {"queue": "escalated"}))[0] == 403
    assert refusal(api.send("post", "decisions/", said))[0] == 403
    assert take(boss, queue="escalated")["decisions"][0]["note"] == "Which one?"
    assert boss.post("decisions/", **said)["kind"] == "resolution"
    assert api.get(f"results/{said['result']}/")["verdict"] == "correct"


def test_an_audit_is_priced_drawn_judged_and_read(api, reviewer):
    run, judging = quiz(20), Api(reviewer)
    assert api.get("audits/cost/", runs=[run.pk], size=6)["labels"] == 6
    assert refusal(api.send("post", "audits/", {"runs": [run.pk]}))[0] == 422
    pk = api.outcome(api.post("audits/", runs=[run.pk], size=6, least_accuracy=0.1))["audit"]
    assert api.get(f"audits/{pk}/")["standings"][0]["figures"] is None
    for task_id in api.get(f"audits/{pk}/sample/")["task_ids"]:
        case = take(judging)
        assert (case["task_id"], case["aids"]) == (task_id, None)
        judging.post("decisions/", result=case["result"], decision=truth(run)[task_id])
    figures = api.get(f"audits/{pk}/")["standings"][0]["figures"]
    assert figures == api.get(f"runs/{run.pk}/summary/")["audited"]
    assert (figures["judged"], figures["criteria"][0]["status"]) == (6, "met")
    assert [audit["runs"] for audit in judging.all("audits/", run=run.pk)] == [[run.pk]]


@pytest.fixture
def blind(db):
    """t0 is blind, and a judge has spoken on it."""
    rows = [row("t0", "Jane Eyre", category="rare"), row("t1", "Jane Austen")]
    run = make_run(rows, "secret-run", model="secret-model", similarity="lexical")
    advice = [Entry(result(run, "t0").pk, "incorrect", note="a hunch")]
    record_decisions(run=run, entries=advice, kind="judge", by=None, judge="j", actor=None)
    make_blind(result(run, "t0"))
    return result(run, "t0")


def test_a_reviewer_learns_nothing_of_a_blind_case(reviewer, api, blind):
    mine, results = Api(reviewer), f"runs/{blind.run_id}/results/"
    for caller in (api, mine):
        case = take(caller)
        assert (case["result"], case["aids"]) == (handle_of(blind.pk), None)
        assert "secret" not in json.dumps(case)
        caller.post("queue/release/")
    assert take(mine, verdict="incorrect") is None
    assert task_ids(mine.all(results)) == ["t1"]
    for query in ({"task_id": "t0"}, {"q": "eyre"}, {"passed": "false"}, {"category": "rare"}):
        assert (task_ids(api.all(results, **query)), mine.all(results, **query)) == (["t0"], [])
    assert mine.send("get", f"results/{blind.pk}/").status_code == 404
    (advice,) = api.all("decisions/")
    assert mine.all("decisions/") == []
    assert mine.send("get", f"decisions/{advice['id']}/").status_code == 404

    right = make_run([row("t0", "Jane Austen"), row("t1", "Jane Austen")], similarity="lexical")
    compared = f"runs/{right.pk}/compare/{blind.run_id}/"
    assert api.get(compared)["regressed_task_ids"] == ["t0"]
    assert (mine.get(compared)["regressed_task_ids"], mine.get(compared)["slices"]) == ([], [])


def test_ones_own_decision_does_not_name_the_run_while_the_case_is_blind(reviewer, blind):
    api = Api(reviewer)
    assert api.post("decisions/", result=blind.pk, decision="unsure")["run"] is None
    assert api.all("decisions/", run=blind.run_id) == []


def test_a_second_reviewer_does_not_see_the_firsts_decision(reviewer, curator):
    run, twin, second = wrong_run(1), wrong_run(1), Api(person("reviewer", "second"))
    ask_for(run, 2)
    decide(reviewer, run, "t0", "correct", note="a hunch")
    addresses = ["decisions/", *(f"runs/{one.pk}/results/" for one in (run, twin))]
    seen = json.dumps([take(second), *map(second.all, addresses)])
    assert "a hunch" not in seen
    assert '"reviewer"' not in seen
    assert "a hunch" in json.dumps(Api(curator).all(addresses[1]))
    second.post("decisions/", result=result(run, "t0").pk, decision="correct")
    assert len(second.all(addresses[1])[0]["decisions"]) == 2


def test_a_proposal_is_merged_amended_and_approved(reviewer, api):
    run = wrong_run(1)
    said = {"dataset": run.dataset_id, "task_id": "t0", "kind": "accept_answer"}
    said["value"] = {"text": "Miss Bronte"}
    pk = api.post("proposals/", **said)["id"]
    assert Api(reviewer).post("proposals/", **said) == {"id": None}
    (proposal,) = api.all("proposals/", state="open", source="reviewer")
    assert [voice["by"] for voice in proposal["evidence"]] == ["administrator", "reviewer"]
    assert api.patch(f"proposals/{pk}/", kind="correct_key")["value"] == said["value"]
    assert api.post("proposals/settle/", ids=[pk], action="approve") == {"count": 1}
    assert api.post("proposals/settle/", ids=[pk], action="reject") == {"count": 0}
    api.outcome(api.post(f"datasets/{run.dataset_id}/draft/publish/"))
    assert api.get(f"proposals/{pk}/")["state"] == "published"
    assert api.all("proposals/", state="open") == []
    assert api.get(f"runs/{run.pk}/summary/")["pass_rate"] == 1


def test_a_handle_works_wherever_an_id_did(reviewer):
    run, api = wrong_run(2), Api(reviewer)
    make_blind(result(run, "t0"), result(run, "t1"))
    handle = take(api)["result"]
    assert not run.results.filter(pk=handle).exists()
    assert take(api, holding=[handle])["task_id"] == "t1"
    api.post("queue/skip/", result=handle)
    assert take(api)["task_id"] == "t1"
    made = api.post("decisions/", result=handle, decision="correct")
    assert (made["result"], made["blind"]) == (handle, True)
    assert [one["id"] for one in api.all("decisions/", result=handle)] == [made["id"]]
    assert api.get(f"results/{handle}/")["verdict"] == "correct"


def test_cases_are_assigned_and_opened_again(api, reviewer, viewer):
    run, mine = wrong_run(4), Api(reviewer)
    address = f"runs/{run.pk}/assignments/"
    for name in ("viewer", "nobody"):
        assert refusal(api.send("post", address, {"people": [name]}))[0] == 422
    assert mine.get("queue/", mine="true")["waiting"] == 0
    made = api.post(address, people=["reviewer"], category="odd")
    assert (mine.all(address), made["people"]) == ([made], ["reviewer"])
    assert mine.get("queue/", mine="true")["waiting"] == 2
    assert take(mine, mine=True)["task_id"] == "t1"
    assert api.send("delete", f"assignments/{made['id']}/").status_code == 204
    assert mine.all(address) == []
    api.post(f"runs/{run.pk}/review-policy/", reviews=2, share=0.5)
    assert mine.get(f"runs/{run.pk}/review-policy/") == {"reviews": 2, "share": 0.5}
