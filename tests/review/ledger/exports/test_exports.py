import csv
import io

import pyarrow
import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

from datasets.tasks.models import Dataset
from tests.making import choice_row, command, decide, make_run, read_jsonl, row

pytestmark = pytest.mark.django_db

ODD = ["=1+1", "@SUM(A1)", "'=quoted", "007", "None", " padded ", "a\r\nb\u2028c", "Ünï 日本語 😀"]


@pytest.fixture
def run(reviewer):
    metadata = {"nested": {"a": [1, "b"]}, "nothing": None, "big": 2**60}
    rows = [
        row(f"00{n}", text, text, metadata=metadata, latency_ms=10 + n)
        for n, text in enumerate(ODD)
    ]
    lists = {"references": ["Jane Austen", "Austen, Jane"], "incorrect_references": ["A, or B"]}
    rows += [row("failed", None, **lists), choice_row("picked", "B")]
    run = make_run(rows, similarity="lexical")
    decide(reviewer, run, "000", "correct", note="=café")
    decide(reviewer, run, "000", "incorrect", critical=True)
    return run


def exported(run_name, path):
    command("export", run_name, "--out", path)
    return path


@pytest.mark.parametrize("format", ["jsonl", "parquet", "csv", "xlsx"])
def test_an_export_imports_again_as_the_same_tasks_answers_and_scores(run, tmp_path, format):
    file = exported(run.name, tmp_path / f"out.{format}")
    command("import_run", file, "--name", "again", "--dataset", "again", "--like", run.name)
    assert Dataset.objects.get(name="again").versions.get().fingerprint == (
        run.scoring.version.fingerprint
    )
    first, second = (read_jsonl(exported(n, tmp_path / "a.jsonl")) for n in (run.name, "again"))
    assert [each["response"] for each in first[: len(ODD)]] == ODD
    for before, after in zip(first, second, strict=True):
        if format == "xlsx" and "latency_ms" in before["metadata"]:  # a cell is read as it shows
            before["metadata"]["latency_ms"] = str(before["metadata"]["latency_ms"])
        assert before["metadata"].items() <= after["metadata"].items()
        differing = {name for name in before if before[name] != after[name]}
        assert differing <= {"metadata", "decisions", "verdict", "verdict_source", "critical"}


def test_parquet_holds_every_decision_and_joins_the_file_of_an_unlike_run(run, tmp_path):
    other = make_run([choice_row("t0", None)], dataset="other")
    table, unlike = (
        pyarrow.parquet.read_table(exported(each.name, tmp_path / f"{each.name}.parquet"))
        for each in (run, other)
    )
    decisions = read_jsonl(exported(run.name, tmp_path / "a.jsonl"))[0]["decisions"]
    assert [(d["decision"], d["superseded"]) for d in decisions] == [
        ("correct", True),
        ("incorrect", False),
    ]
    assert table["decisions"][0].as_py() == decisions
    numbers = ["score", "passed", "p_correct", "metrics", "prompt_tokens", "latency_ms"]
    both = pyarrow.concat_tables(
        [each.select(numbers) for each in (table, unlike)], promote_options="permissive"
    )
    assert both["latency_ms"].to_pylist() == [*range(10, 10 + len(ODD)), None, None, None]


def test_the_download_streams_a_csv_that_excel_reads_as_text(run, signed_in, administrator):
    response = signed_in(administrator).get(f"/runs/{run.pk}/export.csv")
    text = b"".join(response.streaming_content).decode()
    assert text.startswith("\ufeff")
    answers = [line["response"] for line in csv.DictReader(io.StringIO(text[1:], newline=""))]
    assert answers[: len(ODD)] == ["'=1+1", "'@SUM(A1)", "''=quoted", *ODD[3:]]


def test_a_workbook_has_a_column_for_each_metric_and_no_json_for_plain_values(reviewer, tmp_path):
    rows = [
        row("a", "Austen", references=["Jane Austen", "Miss Austen"], metadata={"tier": "gold"})
    ]
    run = make_run(rows, similarity="lexical")
    decide(reviewer, run, "a", "correct", note="Short", reasons=["format"])
    book = CalamineWorkbook.from_path(exported(run.name, tmp_path / "out.xlsx"))
    found = dict(zip(*book.get_sheet_by_index(0).to_python(), strict=True))
    assert (found["metrics.exact_match"], found["metadata.tier"]) == (0, "gold")
    assert (found["decided_by"], found["decision_note"]) == ("reviewer", "Short")
    assert found["references"] == "Jane Austen <OR> Miss Austen"
    assert not [cell for cell in found.values() if str(cell).startswith(("[", "{"))]
