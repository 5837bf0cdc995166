from tests.llm_server import llm  # noqa: F401
from tests.making import decide, verdict
from tests.review.api.calling import refusal
from tests.review.reviewing.judge.making import flagged_run, judge, ruling
from tests.review.reviewing.judge.test_pairs import prefers_new
from tests.review.reviewing.matchups.making import drawn, runs_of

# ruff: noqa: F811


def test_checks_are_drawn_and_a_decided_case_becomes_an_example(api, llm, reviewer):
    run, llm.answer = flagged_run(3), ruling()
    judge(run)
    decide(reviewer, run, "t0", "incorrect")
    (checked,) = api.get(f"runs/{run.pk}/judge/")["judges"]
    more = {"judge": checked["id"], "count": checked["to_draw"]}
    assert api.post(f"runs/{run.pk}/judge/checks/", **more) == {"count": 2}
    address = f"datasets/{run.dataset_id}/rubric/examples/"
    assert api.post(address, results=[verdict(run, "t0").pk])["prompt"] == 2
    undecided = api.send("post", address, {"results": [verdict(run, "t1").pk]})
    assert refusal(undecided) == (422, "An example must be a case that people have decided.")


def test_a_judge_is_asked_about_a_matchup(api, llm):
    runs_of(2)
    address, llm.answer = f"matchups/{drawn(2)[0].pk}/judge/", prefers_new
    api.outcome(api.post(address, model="wise"))
    assert [(one["win_rate"], one["judged"]) for one in api.get(address)["judges"]] == [(1, 2)]
