import pytest
from django.core.management import CommandError
from statsmodels.stats.contingency_tables import mcnemar

from evaluation.runs.models import Result
from tests.making import change, choice_row, command, decide, make_run, row
from tests.review.reporting.comparing.making import run_of
from tests.review.reviewing.audits.making import audit_of, judge

pytestmark = pytest.mark.django_db


def status(*arguments):
    try:
        command("compare", *arguments, "--fail-on-regression")
    except CommandError as error:
        return str(error) or error.returncode
    return 0


def test_only_tasks_scored_in_both_runs_are_paired():
    old = run_of("++++++++++--+-+?+", "old")
    run_of("++--------++--? -", "new")
    change(old.dataset, "t16", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    found = command("compare", "old", "new")
    assert [found[n] for n in ("tasks", "fixes", "regressions", "unscored")] == [14, 2, 9, 1]
    assert found["difference"] == -0.5
    assert found["p_value"] == pytest.approx(mcnemar([[2, 9], [2, 1]], exact=True).pvalue)
    assert found["fixed_task_ids"] == ["t10", "t11"]
    assert [(s["name"], s["difference"]) for s in found["slices"]] == [
        ("early", -0.8),
        ("late", 0.25),
    ]
    assert len(found["warnings"]) == 2


def test_a_decision_moves_the_adjudicated_difference_and_brings_a_warning(reviewer):
    run_of("++++", "old")
    new = run_of("++--", "new")
    assert command("compare", "old", "new")["warnings"] == []
    decide(reviewer, new, "t3", "correct")
    found = command("compare", "old", "new")
    assert (found["difference"], found["metric"]["difference"]) == (-0.25, -0.5)
    assert "amounts of review differ" in found["warnings"][0]


def test_runs_of_other_datasets_pair_by_id_and_question():
    run_of("+++", "old")
    rows = [choice_row("t2", "A"), choice_row("t0", "B"), row("t1", "Jane Austen")]
    make_run(rows, name="new", dataset="copy", similarity="lexical")
    found = command("compare", "old", "new")
    assert (found["tasks"], found["regressed_task_ids"]) == (2, ["t2"])
    assert "The datasets differ" in found["warnings"][0]


def test_a_shared_audit_overrules_a_metric_that_prefers_one_wording(reviewer):
    terse, wordy = (
        make_run(
            [row(f"t{n}", answer(n)) for n in range(100)],
            name,
            similarity="lexical",
            profile="short_answer_qa",
        )
        for name, answer in [
            ("terse", lambda n: "Jane Austen" if n % 2 else "Charles Dickens"),
            ("wordy", lambda n: "That novel was written by the English author Jane Austen."),
        ]
    )
    assert status("terse", "wordy") == 1
    drawn = audit_of(terse, wordy, size=40)
    for run in (terse, wordy):
        judge(reviewer, run, drawn)
    found = command("compare", "terse", "wordy")
    assert found["metric"]["difference"] == -0.5
    assert found["audited"]["baseline_rate"] == pytest.approx(0.5, abs=0.05)
    assert "does not bear out" in found["warnings"][-1]
    assert found["headline"]["figure"] == found["leaderboard"]["figure"] == "audited"
    assert 0 < found["headline"]["low"] < 0.5 < found["headline"]["high"]
    assert [(r["run"], r["rank"]) for r in found["leaderboard"]["runs"]] == [
        ("wordy", 1),
        ("terse", 2),
    ]
    assert (status("terse", "wordy"), status("terse", "wordy", "--figure", "pass_rate")) == (0, 1)


def test_the_exit_status_follows_the_margin():
    run_of("+" * 20, "old")
    run_of("--" + "+" * 18, "new")
    assert (status("old", "new"), status("new", "old")) == (1, 0)
    assert [status("old", "new", "--margin", m) for m in ("0.09", "10%")] == [1, 0]
    assert status("old", "new", "--beyond-noise") == 0
    assert "share no finished audit" in status("old", "new", "--figure", "audited")
    with pytest.raises(CommandError, match="Add --fail-on-regression"):
        command("compare", "old", "new", "--margin", 0)


def test_too_many_unscored_results_are_never_a_pass():
    run_of("-----", "old")
    run_of("++???", "new")
    run_of("?????", "silent")
    assert (status("old", "new"), status("old", "new", "--max-unscored", 0.6)) == (3, 0)
    assert status("old", "silent", "--max-unscored", 1) == 3


def test_the_leaderboard_ties_runs_within_noise():
    for name, wrong in [("poor", 30), ("good", 3), ("best", 1)]:
        run_of("-" * wrong + "+" * (40 - wrong), name)
    board = command("compare", "poor", "good", "best")["leaderboard"]["runs"]
    assert [(r["run"], r["rank"], r["tied"]) for r in board] == [
        ("best", 1, True),
        ("good", 1, True),
        ("poor", 3, False),
    ]


def test_tokens_and_latency_come_from_the_shared_tasks_that_have_them():
    new = run_of("++++", "new")
    run_of("++ +", "old")
    for task, latency in {"t0": 100, "t1": 300, "t2": 9000}.items():
        Result.objects.filter(run=new, task__task_id=task).update(latency_ms=latency)
    usage = command("compare", "old", "new")["usage"]
    assert [usage[side]["median_latency_ms"] for side in usage] == [None, 200]


def test_one_memo_covers_every_candidate_and_keeps_names_as_text(tmp_path):
    run_of("++-", "old")
    run_of("+--", "a|b <i>")
    run_of("+++", "gpt_4")
    command("compare", "old", "a|b <i>", "gpt_4", "--out", tmp_path / "memo.md")
    memo = (tmp_path / "memo.md").read_text(encoding="utf-8")
    assert r"| a\|b \<i\> | accuracy after review | −33.3 |" in memo
    assert "## gpt_4" in memo
    assert "**Regressions (1):** t1." in memo


@pytest.mark.parametrize(("other", "reason"), [("old", "with itself"), ("apart", "share no task")])
def test_runs_that_cannot_be_paired_are_refused(other, reason):
    run_of("++", "old")
    make_run([choice_row("x", "B")], name="apart", dataset="other")
    with pytest.raises(CommandError, match=reason):
        command("compare", "old", other)
