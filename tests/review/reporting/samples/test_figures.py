import random
from itertools import combinations

import pandas
import pytest

from evaluation.runs.selectors import find_runs
from review.reporting.samples.figures import summarise_group
from review.statistics import repeats
from tests.making import choice_row, command, write_jsonl


def test_a_sample_column_gives_a_group_whose_figures_equal_pandas(db, tmp_path, viewer, signed_in):
    luck = random.Random(1)
    rows = [
        choice_row(str(t), luck.choice(["A", "B", "B", None]), sample=s)
        for t in range(12)
        for s in range(3)
    ]
    done = command("import_run", write_jsonl(tmp_path / "a.jsonl", rows), "--name", "m")
    assert done["runs"] == ["m-sample 0", "m-sample 1", "m-sample 2"]
    for n, name in enumerate(done["runs"]):
        command("export", name, "--out", tmp_path / f"{n}.csv")
    frame = pandas.concat(pandas.read_csv(tmp_path / f"{n}.csv") for n in range(3))
    right = frame[frame.verdict != "unscored"].assign(ok=lambda f: f.verdict == "correct")
    tasks = right.groupby("task_id").ok.agg(list)

    runs = find_runs("m")
    summary = summarise_group(runs)
    samples = summary["samples"]
    for k in (1, 2, 3):
        for name, rule in (("pass_at", any), ("all_right", all)):
            chances = [
                pandas.Series(map(rule, combinations(t, k))).mean() for t in tasks if len(t) >= k
            ]
            assert samples[name][str(k)] == pytest.approx(pandas.Series(chances).mean())
    assert samples["consistency"] == pytest.approx(
        pandas.Series([len(set(t)) == 1 for t in tasks if len(t) > 1]).mean()
    )
    assert (summary["run"], summary["results"], summary["pass_rate"]) == (
        "m",
        36,
        pytest.approx(right.ok.mean()),
    )
    assert "3 samples of 12 tasks" in signed_in(viewer).get(f"/runs/{runs[0].pk}/samples/").text


def test_more_samples_of_the_same_tasks_do_not_narrow_the_interval():
    assert repeats.pass_at({(2, 2): 10, (2, 0): 10}, 1) == repeats.pass_at(
        {(50, 50): 10, (50, 0): 10}, 1
    )
