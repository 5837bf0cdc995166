import json

import pytest

from review.reviewing.judge.models import PairReply
from tests.making import command, run_jobs
from tests.review.reviewing.judge.making import block
from tests.review.reviewing.matchups.making import drawn, imported, runs_of

pytestmark = pytest.mark.django_db


def better(letter):
    return json.dumps({"reason": "It says more.", "better": letter})


def prefers_new(request):
    return better("A" if block(request, "ANSWER A").startswith("new") else "B")


def judged(*more, runs=("old", "new"), model="wise"):
    return command("judge_matchup", *runs, "--model", model, *more)


def test_a_judge_is_asked_both_ways_once_and_checked_against_people(llm, tmp_path):
    runs_of(6, equal=[0])
    _, task_ids = drawn(6)
    llm.answer = prefers_new
    assert (judged("--limit", 2)["people"], len(llm.requests)) == (None, 4)
    unequal = [task_id for task_id in task_ids if task_id != "t0"]
    imported(tmp_path, dict(zip(unequal, ["new", "new", "old", "tie"], strict=False)))
    found = judged()
    assert (found["win_rate"], found["judged"]) == (pytest.approx(5.5 / 6), 6)
    assert (found["people"]["share"], found["people"]["of"], found["longer"]["share"]) == (
        0.5,
        4,
        1,
    )
    assert judged(runs=("new", "old"))["win_rate"] == pytest.approx(0.5 / 6)
    assert len(llm.requests) == 10


def test_a_judge_that_picks_by_order_has_said_tie_and_a_failure_is_no_tie(llm):
    runs_of(3)
    drawn(3)
    llm.answer = better("A")
    llm.script(better("the nicer one"))
    found = judged()
    assert (found["win_rate"], found["judged"], found["failures"]) == (0.5, 2, 1)
    assert (found["orders_differ"], found["shown_first"]["share"]) == (2, 1)
    assert judged("--retry-failures")["judged"] == 3


@pytest.mark.django_db(transaction=True)
def test_a_curator_asks_on_the_page_and_only_curators_see_whose_answer_is_which(
    llm, tmp_path, curator, reviewer, signed_in
):
    runs_of(2)
    matchup, task_ids = drawn(2)
    imported(tmp_path, {task_ids[0]: "old"})
    llm.answer, url, form = (
        prefers_new,
        f"/matchups/{matchup.pk}/judge/",
        {"model": "wise", "limit": 9},
    )
    assert "<strong>4</strong>" in signed_in(curator).post(f"{url}ask/", form).text
    signed_in(curator).post(f"{url}ask/", form | {"confirmed": "yes"})
    run_jobs()
    assert signed_in(curator).get(url).text.count("It says more.") == 1
    assert "says so" not in signed_in(reviewer).get(url).text
    command("erase", "--run", "old", "--yes")
    assert not PairReply.objects.exists()
