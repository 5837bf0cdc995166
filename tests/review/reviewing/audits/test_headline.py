import json
import subprocess
import sys

import pytest

from review.ledger.deciding.recording import undo
from review.ledger.exports.rows import result_rows
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.differences import audited_difference
from review.reviewing.audits.drawing import Order, cost_of
from review.reviewing.audits.headline import audited_figures
from review.reviewing.audits.listing import audits_of, descriptions_of
from review.reviewing.audits.recomputing import recompute
from review.reviewing.audits.status import describe_import
from review.statistics.proportions import wilson
from tests.making import change, command, decide, make_run, row, write_jsonl
from tests.review.reviewing.audits.making import audit_of, judge, quiz, truth
from tests.shared import ROOT

pytestmark = pytest.mark.django_db


def interval(run):
    return [audited_figures(run)[name] for name in ("low", "estimate", "high")]


def exclude(run, task_id):
    change(run.dataset, task_id, "set_flag", flag="exclude_from_score", value=True, reason="Stale")


def test_the_summary_has_no_estimate_until_a_label_and_then_one_that_covers(reviewer):
    run = quiz(100)
    drawn = audit_of(run, size=60)
    assert command("summary", run.name)["audited"] is None
    judge(reviewer, run, drawn[:30])
    half = command("summary", run.name)["audited"]
    judge(reviewer, run, drawn[30:])
    whole = command("summary", run.name)["audited"]
    assert [(a["judged"], a["finished"]) for a in (half, whole)] == [(30, False), (60, True)]
    assert whole["low"] < 0.8 < whole["high"]
    assert whole["high"] - whole["low"] < half["high"] - half["low"]


def test_a_few_labels_are_not_passed_off_as_a_finding(reviewer, signed_in):
    run = quiz(100)
    judge(reviewer, run, audit_of(run, size=50)[:3])
    assert "says little" in audited_figures(run)["sentence"]
    assert "Audited accuracy" not in signed_in(reviewer).get(f"/runs/{run.pk}/audits/").text


def test_importing_decisions_names_the_case_that_holds_the_audit_up(tmp_path):
    run = quiz()
    drawn = audit_of(run)
    said = [{"task_id": t, "decision": "unsure" if t == drawn[4] else "correct"} for t in drawn]
    path = write_jsonl(tmp_path / "said.jsonl", said)
    text = describe_import(command("import_decisions", path, "--run", run.name, "--reviewer", "r"))
    assert "19 of 20 tasks are decided" in text
    assert f"Only the first 4 count until {drawn[4]!r}" in text
    assert "A curator resolves it" in text


def test_the_cost_foretells_the_bound_on_critical_errors(reviewer):
    run, order = quiz(100), Order(size=40, seed=1)
    cost = cost_of(runs=[run], order=order)
    judge(reviewer, run, audit_of(run, size=40))
    assert audited_figures(run)["critical"]["high"] == pytest.approx(cost.critical_bound, abs=1e-4)
    assert "too small" in cost.warning(Criteria(most_critical=0.01))
    assert not cost.warning(Criteria(most_critical=0.2))


def test_an_unsure_stops_the_start_until_a_curator_resolves_it(reviewer, curator):
    run = quiz()
    drawn = audit_of(run)
    judge(reviewer, run, drawn[:5] + drawn[6:])
    decide(reviewer, run, drawn[5], "unsure")
    assert audited_figures(run)["judged"] == 5
    decide(curator, run, drawn[5], "correct", resolve=True)
    assert audited_figures(run)["judged"] == 20


def test_errors_picked_by_hand_are_not_extrapolated(reviewer):
    run = quiz(200)
    drawn = audit_of(run, size=60)
    judge(reviewer, run, drawn)
    before = interval(run)
    judge(reviewer, run, [t for t in list(truth(run))[:60:5] if t not in drawn], "incorrect")
    assert interval(run) == before
    assert audited_figures(run)["judged"] == 60


@pytest.mark.parametrize("decided_first", [0, 30, 59])
def test_with_every_row_decided_there_is_no_width(reviewer, decided_first):
    run = quiz()
    tasks = list(truth(run))
    judge(reviewer, run, tasks[:decided_first])
    audit_of(run)
    judge(reviewer, run, tasks[decided_first:])
    assert interval(run) == [0.8, 0.8, 0.8]
    assert audited_figures(run)["finished"]


def test_an_excluded_task_leaves_the_frame_and_the_sample(reviewer):
    run = quiz()
    drawn = audit_of(run)
    judge(reviewer, run, drawn[1:])
    exclude(run, drawn[0])
    exclude(run, next(task for task in truth(run) if task not in drawn))
    figures = audited_figures(run)
    assert (figures["frame"], figures["judged"], figures["finished"]) == (58, 19, True)


def test_with_its_whole_sample_excluded_an_audit_gives_no_estimate():
    run = quiz()
    exclude(run, *audit_of(run, size=1))
    assert audited_figures(run) is None


def test_a_lapsed_or_undone_decision_is_judged_again(reviewer):
    run = quiz()
    drawn = audit_of(run)
    judge(reviewer, run, drawn[:-1])
    undo(decision=decide(reviewer, run, drawn[-1], "correct"), by=reviewer)
    assert audited_figures(run)["judged"] == 19
    change(run.dataset, drawn[10], "correct_key", text="Mary Shelley")
    assert audited_figures(run)["judged"] == 10


def test_scoring_again_moves_the_explanation_but_not_the_estimate(reviewer):
    run = quiz()
    judge(reviewer, run, audit_of(run))
    before, sentence = interval(run), audited_figures(run)["sentence"]
    command("rescore", run.name, "--profile", "short_answer_qa")
    assert interval(run) == before
    assert audited_figures(run)["sentence"] != sentence


def test_the_metrics_errors_each_way_explain_the_gap(reviewer):
    answers = ["Jane Austen"] * 5 + ["Miss A."] * 3 + ["Charles Dickens"] * 2
    run = make_run([row(f"t{n}", text) for n, text in enumerate(answers)], similarity="lexical")
    judge(reviewer, run, audit_of(run))
    decide(reviewer, run, "t0", "incorrect", critical=True)
    figures = audited_figures(run)
    assert figures["sentence"] == (
        "People put accuracy 20.0 points above the pass rate: the metric fails a right answer on "
        "30.0% of results, and passes a wrong one on 10.0% of results."
    )
    assert figures["critical"] == {"count": 1, "estimate": 0.1, "low": 0.1, "high": 0.1}


def test_criteria_are_settled_by_the_interval_of_a_finished_audit(reviewer):
    run = quiz(100)
    drawn = audit_of(run, size=40, least_accuracy=0.6, most_critical=0.2)
    judge(reviewer, run, drawn[:-1])
    assert {line["status"] for line in audits_of(run)[0]["criteria"]} == {"not yet known"}
    judge(reviewer, run, drawn[-1:])
    figures = audited_figures(run)
    assert [line["status"] for line in figures["criteria"]] == ["met"] * 2
    for limits, expected in [
        ((0.95, 0.001), ["missed", "not yet known"]),
        ((0.8,), ["not yet known"]),
    ]:
        assert [line["status"] for line in Criteria(*limits).against(figures)] == expected


def test_many_critical_errors_miss_their_criterion(reviewer):
    run = quiz(100)
    judge(reviewer, run, audit_of(run, most_critical=0.05), "incorrect", critical=True)
    assert audited_figures(run)["criteria"][0]["status"] == "missed"


def test_a_finished_audit_leads_until_a_newer_is_finished_even_if_it_pleases_less(reviewer):
    run = quiz()
    judge(reviewer, run, audit_of(run), "correct")
    before = command("summary", run.name)
    drawn = audit_of(run, seed=2)
    assert audited_figures(run) == before["audited"]
    judge(reviewer, run, drawn[:2], "incorrect")
    assert [audit["headline"] for audit in audits_of(run)] == [False, True]
    judge(reviewer, run, drawn, "incorrect")
    newest, older = audits_of(run)
    assert audited_figures(run) == newest["figures"]
    assert (newest["known"], older["figures"]["judged"]) == (20, 20)


def test_a_newer_audit_leads_as_soon_as_it_is_narrower_and_gates_keep_the_finished_one(reviewer):
    run = quiz(100)
    judge(reviewer, run, audit_of(run, size=20))
    first = audited_figures(run)
    judge(reviewer, run, audit_of(run, size=70, seed=2)[:65])
    found = command("summary", run.name, "--fail-under", 0.1)
    assert (found["audited"]["judged"], found["audited"]["finished"]) == (65, False)
    assert found["gate"]["figure"] == "audited"
    assert found["audited"]["last_finished"]["audit"] == first["audit"]


def test_a_first_label_sets_no_rating(reviewer, signed_in):
    run = quiz(100)
    before = command("summary", run.name)["capability"]
    judge(reviewer, run, audit_of(run, size=50)[:1])
    page = signed_in(reviewer).get(f"/runs/{run.pk}/").text
    assert "too early to estimate" in page
    assert "Audited accuracy" not in page
    assert command("summary", run.name)["capability"] == before


def test_a_fully_judged_run_is_exact_and_its_population_is_not(reviewer):
    run = quiz()
    judge(reviewer, run, audit_of(run, size=60))
    found = command("summary", run.name)["audited"]
    assert found["low"] == found["high"] == 0.8
    assert list(found["population"].values()) == pytest.approx(wilson(48, 60), abs=1e-6)


def test_a_shared_audit_gives_the_difference_also_where_the_runs_differ_in_length(reviewer):
    first = quiz()
    second = make_run([row(f"t{n}", "Jane Austen") for n in range(50)], similarity="lexical")
    assert audited_difference(first, second) is None
    audit_of(first, second, size=60)
    for run in (first, second):
        judge(reviewer, run, truth(run))
    found = audited_difference(first, second)
    assert (found["low"], found["high"], found["frame"]) == (0.2, 0.2, 50)


def test_the_figures_follow_from_a_description_and_the_rows_alone(reviewer):
    other, run = (
        quiz(shift=1),
        make_run([row(f"t{n}", "Austen") for n in range(55, 2, -1)], similarity="lexical"),
    )
    judge(reviewer, run, ["t7", "t8"])
    drawn = [
        task for task in audit_of(other, run, size=40, least_accuracy=0.5) if task in truth(run)
    ]
    judge(reviewer, run, drawn[:3], "incorrect", critical=True)
    judge(reviewer, run, drawn[3:30])
    exclude(run, drawn[4])
    description, rows = json.loads(json.dumps([descriptions_of(run)[0], list(result_rows(run))]))
    assert recompute(description, rows) == audited_figures(run)
    next(r for r in rows if r["task_id"] == drawn[0])["verdict"] = "correct"
    assert recompute(description, rows)["estimate"] > audited_figures(run)["estimate"]
    with pytest.raises(ValueError, match="audit"):
        recompute(description, rows[1:])


def test_recomputing_needs_no_django():
    code = "import sys, review.reviewing.audits.recomputing; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_an_unchanged_audit_is_not_worked_out_again(reviewer, django_assert_num_queries):
    run = quiz()
    judge(reviewer, run, audit_of(run))
    figures = audited_figures(run)
    with django_assert_num_queries(3):
        assert audited_figures(run) == figures
