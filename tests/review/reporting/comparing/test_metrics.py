import datetime

import pandas as pd
import pytest
from django.core.management import CommandError
from scipy.stats import ttest_rel

from evaluation.runs.models import Run
from tests.making import command, log_row, make_run, read_jsonl, row, write_jsonl
from tests.review.reporting.comparing.making import run_of
from tests.review.reporting.comparing.test_command import status

pytestmark = pytest.mark.django_db


def terse_and_wordy(**config):
    for name, answer in [("terse", "Jane Austen"), ("wordy", "It was by Jane Austen")]:
        rows = [row(f"t{n}", answer + " indeed" * (n % 3 == 0)) for n in range(12)]
        make_run(rows, name=name, similarity="lexical", **config)


def test_metrics_stand_side_by_side_as_the_exports_give_them(tmp_path):
    terse_and_wordy(extra_metrics=("fmeval",))
    found, columns = command("compare", "terse", "wordy")["metrics"], []
    for name in ("wordy", "terse"):
        command("export", name, "--out", tmp_path / "rows.jsonl")
        columns.append(
            pd.json_normalize(read_jsonl(tmp_path / "rows.jsonl"))["metrics.precision_over_words"]
        )
    concise = found["precision_over_words"]
    assert [concise["candidate"], concise["baseline"]] == pytest.approx([c.mean() for c in columns])
    assert (concise["low"], concise["high"]) == pytest.approx(
        ttest_rel(*columns).confidence_interval()
    )
    assert found["recall_over_words"]["difference"] == 0


def test_a_metric_can_be_the_figure_of_either_gate():
    terse_and_wordy()
    assert command("compare", "terse", "wordy")["metrics"]["precision_over_words"][
        "baseline"
    ] == pytest.approx(8 / 9)
    figures = ("precision_over_words", "recall_over_words")
    assert [status("terse", "wordy", "--figure", name) for name in figures] == [1, 0]
    assert "Known: token_f1" in status("terse", "wordy", "--figure", "token_f2")
    assert (
        command("summary", "wordy", "--figure", figures[1], "--fail-under", 0.9)["gate"]["value"]
        == 1
    )
    with pytest.raises(CommandError) as failed:
        command("summary", "wordy", "--figure", figures[0], "--fail-under", 0.9)
    assert failed.value.returncode == 1


def test_the_trend_joins_each_system_by_date_and_leaves_archived_runs_out(signed_in, viewer):
    plan = [("a2", "a", 20), ("b1", "b", 3), ("a1", "a", 1), ("trial", "", 4), ("old", "a", 2)]
    for name, system, day in plan:
        run = run_of("++-", name)
        labels = {"system": system, "date": datetime.date(2026, 3, day), "archived": name == "old"}
        Run.objects.filter(pk=run.pk).update(**labels)
    chart = signed_in(viewer).get(f"/datasets/{run.dataset_id}/runs/").context["chart"]
    assert [mark["line"].run.name for mark in chart["marks"]] == ["a1", "b1", "trial", "a2"]
    joins = {
        name: [(a["number"], b["number"]) for a, b in steps] for name, _, steps in chart["systems"]
    }
    assert joins == {"a": [(1, 4)], "b": []}
    assert float(chart["marks"][2]["x"][:-1]) < 25


def test_a_comparison_gives_the_preference_and_the_leaderboard_its_ranking(
    tmp_path, curator, signed_in
):
    runs = [
        make_run([log_row(f"t{n}", name) for n in range(8)], name, logs=True, similarity="lexical")
        for name in "abc"
    ]
    assert command("compare", "a", "b")["preference"] is None
    for worse, better in ("ab", "bc"):
        drawn = command("matchup", worse, better, "--size", 8)["task_ids"]
        said = [
            {"task_id": task, "better": "tie" if at < 2 else better}
            for at, task in enumerate(drawn)
        ]
        path = write_jsonl(tmp_path / "said.jsonl", said)
        command("import_preferences", path, "--runs", worse, better, "--reviewer", "r")
    found = command("compare", "a", "b", "c", "--out", tmp_path / "memo.md")
    assert (found["preference"]["win_rate"], found["preference"]["judged"]) == (0.875, 8)
    assert [line["run"] for line in found["leaderboard"]["preference_ranking"]] == ["c", "b", "a"]
    assert "87.5%" in (tmp_path / "memo.md").read_text(encoding="utf-8")
    client, query = signed_in(curator), {"run": [run.pk for run in runs]}
    assert "87.5%" in client.get("/compare/", query).text
    assert "By people’s preference" in client.get("/compare/leaderboard/", query).text
