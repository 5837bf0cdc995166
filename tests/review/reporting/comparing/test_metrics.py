import datetime

import pandas as pd
import pytest
from django.core.management import CommandError
from scipy.stats import ttest_rel

from evaluation.runs.models import Run
from tests.making import command, make_run, read_jsonl, row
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
