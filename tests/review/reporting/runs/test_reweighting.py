import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.making import change, choice_row, command, make_dataset, make_run
from tests.review.reporting.reports.making import report, verify

SIZES = {("big", "law"): 60, ("big", "art"): 20, ("small", "art"): 20}


@pytest.fixture
def tasks(db):
    groups = [group for group, size in SIZES.items() for _ in range(size)]
    rows = {
        f"t{n}": choice_row(f"t{n}", "B", category=category, metadata={"source_dataset": source})
        for n, (source, category) in enumerate(groups)
    }
    make_dataset([{k: v for k, v in row.items() if k != "response"} for row in rows.values()])
    return rows


def run_of(tasks, task_ids):
    """Right about everything but law."""
    said = {task: "A" if tasks[task]["category"] == "law" else "B" for task in task_ids}
    return make_run([{"task_id": task, "response": answer} for task, answer in said.items()])


def test_a_balanced_sample_is_reweighted_to_the_datasets_mix(tasks, viewer, signed_in, tmp_path):
    sample = command("sample", "quiz", "--size", 20, "--seed", 1)["task_ids"]
    run = run_of(tasks, sample)
    summary = command("summary", run.name)
    found = summary["reweighted"]
    assert (summary["adjudicated_rate"], found["estimate"], found["covered"]) == (0.75, 0.4, 1)
    worth = round(1 / (0.6**2 / 5 + 0.2**2 / 5 + 0.2**2 / 10))
    expected = proportion_confint(0.4 * worth, worth, method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(expected)
    assert "40.0%" in signed_in(viewer).get(f"/runs/{run.pk}/").text
    assert b"40.0%" in report(run, tmp_path)["memo.md"]
    assert verify(tmp_path) == ""

    outside = next(task for task in tasks if task not in sample)
    change(run.dataset, outside, "set_flag", flag="exclude_from_score", value=True, reason="Old.")
    assert command("summary", run.name)["reweighted"]["estimate"] == pytest.approx(40 / 99)


def test_the_whole_dataset_and_a_choice_by_hand_count_for_themselves(tasks):
    for task_ids in (list(tasks), list(tasks)[50:90], ["t0", "t99"]):
        assert command("summary", run_of(tasks, task_ids).name)["reweighted"] is None
