import html
import re

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError
from scipy.stats import fisher_exact, hypergeom

from review.ledger.slices import selectors
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally, Verdict
from review.reporting.runs.slices import slice_lines
from review.statistics.proportions import fisher_below
from tests.making import change, command, decide, make_run, read_jsonl, row, run_jobs
from tests.review.reviewing.audits.making import ANSWERS, audit_of, judge, truth

pytestmark = pytest.mark.django_db

LANGUAGES = ["en", "de", "fr&co"]


def shop(name="shop", count=90, bad="de"):
    """Every answer in one language is wrong. The region comes with the results."""
    rows = [
        row(
            f"t{n}",
            "Charles Dickens" if LANGUAGES[n % 3] == bad else ANSWERS[n % 5],
            metadata={"language": LANGUAGES[n % 3], "user": {"plan": "ab"[n % 2]}},
            region=f"{name}-{n % 2}",
            trace=f"{name}/{n}",
            category=f"c{n % 4}",
        )
        for n in range(count)
    ]
    return make_run(rows, name=name, similarity="lexical")


def slices(run, column):
    return {line["value"]: line for line in command("summary", run.name, "--by", column)["slices"]}


def by_pandas(run, column, path):
    command("export", run.name, "--out", path)
    rows = pd.json_normalize(read_jsonl(path))
    rows["right"] = rows["verdict"].map({"correct": 1, "incorrect": 0})
    rows["passed"] = rows["passed"].astype(float).where(rows["verdict"] != "excluded")
    groups = rows.groupby(f"metadata.{column}")
    return groups.agg(
        results=("task_id", "size"),
        pass_rate=("passed", "mean"),
        adjudicated_rate=("right", "mean"),
    )


def test_slices_equal_pandas_on_the_export_through_decisions_and_versions(reviewer, tmp_path):
    shop("first", 63)
    run = shop(count=63)

    def check():
        for column in ("language", "region", "user.plan"):
            expected = by_pandas(run, column, tmp_path / "rows.jsonl")
            found = pd.DataFrame(slices(run, column)).T.loc[expected.index, expected.columns]
            assert found.to_numpy(float) == pytest.approx(expected.to_numpy(float))

    check()
    judge(reviewer, run, [f"t{n}" for n in range(50)])
    decide(reviewer, run, "t60", "incorrect")
    check()
    change(run.dataset, "t0", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    change(run.dataset, "t61", "accept_answer", text="Charles Dickens")
    check()


def test_only_the_slice_that_is_really_worse_is_pointed_out():
    run = shop()
    assert [value for value, line in slices(run, "language").items() if line["worse"]] == ["de"]
    assert not any(line["worse"] for line in slices(run, "region").values())


def test_a_shuffled_column_raises_a_false_alarm_under_5_percent_of_the_time():
    """Exactly: 20 slices of 30, with 480 right in all. Each slice's hits are hypergeometric."""

    def is_worse(hits):
        rest = [len(part) for part in np.array_split(range(480 - hits), 19)]
        return slice_lines([Counts(30, correct=n, incorrect=30 - n) for n in (hits, *rest)])[0][
            "worse"
        ]

    most = max(filter(is_worse, range(25)))
    assert 0.01 < 20 * hypergeom.cdf(most, 600, 480, 30) <= 0.05
    expected = fisher_exact([[3, 9], [40, 12]], alternative="less").pvalue
    assert fisher_below(3, 12, 43, 64) == pytest.approx(expected)
    for hits in (57_000, 59_900, 60_000, 66_000):
        exact = hypergeom.cdf(hits, 1_000_000, 750_000, 80_000)
        assert fisher_below(hits, 80_000, 750_000, 1_000_000) == pytest.approx(exact, 1e-6, abs=0)


def test_an_audit_gives_a_slice_its_estimate_where_the_sample_allows(reviewer):
    run = shop(count=120, bad=None)
    drawn = audit_of(run, size=75)
    judge(reviewer, run, drawn[:12])
    assert not any(line["audited"] for line in slices(run, "language").values())
    judge(reviewer, run, drawn)
    for line in slices(run, "language").values():
        assert line["audited"]["low"] <= 0.8 <= line["audited"]["high"]
    judge(reviewer, run, truth(run))
    exact = slices(run, "language")["de"]["audited"]
    assert (exact["low"], exact["high"]) == pytest.approx((0.8, 0.8))


@pytest.mark.parametrize(
    ("column", "reason"), [("trace", "its own 'trace'"), ("langage", "Known: language")]
)
def test_a_unique_or_unknown_column_is_refused(column, reason):
    with pytest.raises(CommandError, match=reason):
        slices(shop(count=12), column)


def test_the_overview_offers_columns_and_narrows_to_a_slice_without_blind_cases(
    reviewer, signed_in
):
    run, client = shop(), signed_in(reviewer)
    blind = sum(int(task[1:]) % 3 == 2 for task in audit_of(run, size=10))
    offered = re.findall(r'href="\?column=([^"#]+)', client.get(f"/runs/{run.pk}/").text)
    assert offered == ["category", "language", "region", "user.plan"]
    page = client.get(f"/runs/{run.pk}/?column=language").text
    assert "de (worse)" in page
    link = html.unescape(re.findall(r'href="([^"]+value=fr[^"]+)"', page)[0])
    part = client.get(link).context
    assert (part["figures"]["results"], part["hidden"]) == (30 - blind, blind)


def test_a_large_run_is_prepared_by_a_job_and_then_filters(monkeypatch, viewer, signed_in):
    monkeypatch.setattr(selectors, "AT_ONCE", 10)
    run, client = shop(count=30), signed_in(viewer)
    for _ in range(2):
        assert "Waiting for a worker" in client.get(f"/runs/{run.pk}/?column=language").text
    run_jobs()
    assert "Accuracy by language" in client.get(f"/runs/{run.pk}/?column=language").text
    part = selectors.slice_in(run, {"column": "language", "value": "de"})
    for few in (0, 100):
        monkeypatch.setattr(selectors, "_FEW", few)
        assert sorted(
            part.narrow(Verdict.objects.all()).values_list("position", flat=True)
        ) == list(range(1, 30, 3))
    assert sum(tally.count for tally in part.within(Tally.objects.filter(value="incorrect"))) == 10


def test_a_comparison_slices_by_a_column_and_narrows_to_one(viewer, signed_in):
    runs = shop("old", bad=None), shop("new")
    found = command("compare", "old", "new", "--by", "language")
    assert [(s["name"], s["regressions"]) for s in found["slices"]] == [
        ("de", 18),
        ("en", 0),
        ("fr&co", 0),
    ]
    narrowed = command("compare", "old", "new", "--by", "language", "--value", "en")
    assert (narrowed["tasks"], narrowed["difference"], narrowed["warnings"]) == (30, 0, [])
    query = {"run": [run.pk for run in runs], "column": "language", "value": "de"}
    page = signed_in(viewer).get("/compare/tasks/", query)
    assert (page.context["page"].total, "Show all" in page.text) == (30, True)
