"""What the commands print for a person."""

import io

import pytest
from django.core.management import call_command

from review.ledger.scorecards.cards import set_scorecard
from tests.making import decide
from tests.review.reviewing.judge.making import ruling
from tests.review.reviewing.judge.test_marking import FAITH
from tests.review.reviewing.judge.test_pairs import prefers_new
from tests.review.reviewing.matchups.making import drawn, imported, runs_of

pytestmark = pytest.mark.django_db


def printed(*arguments):
    call_command(*arguments, "--model", "wise", stdout=(out := io.StringIO()))
    return out.getvalue()


def test_each_command_says_what_came_of_it_and_what_to_do_next(llm, reviewer, tmp_path):
    old, _ = runs_of(2)
    set_scorecard(dataset=old.dataset, aspects=[FAITH], by=None)
    decide(reviewer, old, "t0", "incorrect", marks={"faithfulness": 2})
    llm.answer = ruling(marks={"faithfulness": 2})
    said = printed("judge", "old", "--all", "--check-share", "0")
    assert "add --more-checks 30" in said
    assert "faithfulness: the same mark as people on 100.0% of 1 answer" in said
    assert "agrees with people on 0.0%" in printed("try_judge")
    assert "t0: The reply holds no finished JSON" in printed("draft_facts", "quiz")
    llm.answer, (_, task_ids) = prefers_new, drawn(2)
    assert "it is unchecked" in printed("judge_matchup", "old", "new")
    imported(tmp_path, {task_ids[0]: "new"})
    assert "It agrees with people on 100.0%" in printed("judge_matchup", "old", "new")
    llm.answer = "Jane Austen"
    more = ("--name", "next", "--samples", "2", "--similarity", "lexical")
    assert "pass@2" in printed("run_model", "quiz", *more)
