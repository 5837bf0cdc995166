"""`--fail-under`."""

import pytest
from django.core.management import CommandError

from tests.llm_server import error
from tests.making import change, choice_row, command, decide, make_dataset, write_jsonl
from tests.review.custody.bundles.making import attempt
from tests.review.reporting.comparing.making import run_of
from tests.review.reviewing.audits.making import audit_of

pytestmark = pytest.mark.django_db


def status(run, floor, *arguments):
    return attempt("summary", run, "--fail-under", floor, *arguments)[0]


def test_the_status_follows_the_figure_the_floor_and_the_margin(reviewer):
    run = run_of("+++++++---", "r")
    assert [status("r", floor) for floor in (0, "70%", 0.7001)] == [0, 0, 1]
    assert [status("r", 0.8, "--margin", margin) for margin in (0.1, 0.09)] == [0, 1]
    decide(reviewer, run, "t9", "correct")
    assert (status("r", 0.8), status("r", 0.8, "--figure", "pass_rate")) == (0, 1)
    assert attempt("summary", "r", "--fail-under", 0.8104, "--margin", "1%")[1]["gate"] == {
        "figure": "adjudicated_rate",
        "value": 0.8,
        "floor": 0.8104,
        "margin": 0.01,
        "status": 1,
        "reason": "Failed: the adjudicated rate is 80.00%, under the floor of 81.04% with a "
        "margin of 1 point.",
    }


def test_too_many_unscored_results_are_a_status_of_their_own():
    run = run_of("+++++++++?", "r")
    run_of("??????????", "silent")
    assert (status("r", 0), status("r", 1, "--max-unscored", 0.1)) == (3, 0)
    assert status("silent", 0, "--max-unscored", 1) == 3
    change(run.dataset, "t9", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    assert status("r", 1) == 0


def test_an_audit_is_tested_only_once_it_is_finished(reviewer):
    run = run_of("+" * 40, "r")
    audit_of(run, size=20)
    sample = list(run.results.filter(blind_cases__isnull=False).order_by("blind_cases"))
    for result in sample:
        assert (
            "no finished"
            in attempt("summary", "r", "--fail-under", 0, "--figure", "audited")[1]["error"]
        )
        decide(reviewer, run, result.task.task_id, "correct")
    found = attempt("summary", "r", "--fail-under", 0.99, "--figure", "audited_low")[1]
    assert (found["gate"]["value"], found["gate"]["status"]) == (found["audited"]["low"], 1)
    assert attempt("summary", "r", "--fail-under", 0)[1]["gate"]["figure"] == "audited"


def test_a_test_that_is_set_up_wrongly_is_refused():
    run_of("+", "r")
    for floor in ("80", "-0.1", "nan", "most"):
        with pytest.raises(CommandError, match="no rate from 0 to 1"):
            status("r", floor)
    with pytest.raises(CommandError, match="Add --fail-under"):
        command("summary", "r", "--margin", 0)


def test_every_command_that_scores_takes_it(llm, tmp_path):
    rows = [choice_row("t0", "B"), choice_row("t1", "A")]
    make_dataset(rows)
    file, llm.answer = write_jsonl(tmp_path / "answers.jsonl", rows), "B"
    ask = ("run_model", "quiz", "--model", "m", "--fail-under", 1, "--name")
    assert attempt(*ask, "asked", "--limit", 1)[0] == 3
    assert attempt(*ask, "asked")[0] == 0
    llm.script(error(400))
    assert attempt(*ask, "broken")[0] == 3
    for arguments in [
        ("score", file, "--out", tmp_path / "scored.jsonl", "--processes", 1),
        ("import_run", file, "--name", "r"),
        ("rescore", "r"),
    ]:
        assert [attempt(*arguments, "--fail-under", floor)[0] for floor in (0.6, 0.5)] == [1, 0]
