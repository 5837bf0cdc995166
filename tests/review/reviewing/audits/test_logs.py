"""Runs whose tasks have no reference."""

import io
import json
from contextlib import suppress

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from review.ledger.exports.rows import result_rows
from review.reporting.runs.wording import describe
from review.reviewing.audits.listing import descriptions_of
from review.reviewing.audits.recomputing import recompute
from tests.making import command, log_row, make_run, row
from tests.review.reporting.comparing.test_command import status
from tests.review.reviewing.audits.making import audit_of, judge, truth

pytestmark = pytest.mark.django_db


def week(name="week", count=60, keyed=0, wrong=5, passages=("Austen wrote it.",)):
    answers = [
        "Charles Dickens did." if n % wrong == 0 else "Austen wrote it." for n in range(count)
    ]
    rows = [log_row(f"t{n}", answer, passages) for n, answer in enumerate(answers)]
    rows += [row(f"k{n}", "Jane Austen") for n in range(keyed)]
    return make_run(rows, name=name, logs=True, similarity="lexical")


def gate(run, *options):
    out = io.StringIO()
    with suppress(CommandError):  # a gate that does not pass
        call_command("summary", run.name, "--fail-under", "0.5", *options, "--json", stdout=out)
    return json.loads(out.getvalue())["gate"]


def test_no_rate_or_rating_is_made_up_even_from_decisions_picked_by_hand(reviewer, signed_in):
    run = week()
    judge(reviewer, run, ["t0", "t1", "t5"])
    found = command("summary", run.name)
    assert (found["undecided"], found["unscored"], found["reliability_reasons"]) == (57, 0, [])
    assert [found[name] for name in ("pass_rate", "adjudicated_rate", "capability")] == [None] * 3
    assert "no rate until" in describe(found)
    for path in (f"/runs/{run.pk}/", "/", f"/datasets/{run.dataset_id}/runs/"):
        assert "33.3%" not in signed_in(reviewer).get(path).text
    assert (gate(run)["status"], "no reference" in gate(run)["reason"]) == (3, True)
    judge(reviewer, run, truth(run))
    assert command("summary", run.name)["adjudicated_rate"] == 0.8


def test_a_mixed_run_says_which_results_each_rate_counts(reviewer, signed_in):
    run = week(keyed=10)
    judge(reviewer, run, ["t0", "t5"])
    found = command("summary", run.name)
    assert (found["pass_rate"], found["adjudicated_rate"], found["rated"]) == (1, 1, 10)
    assert found["reliability_reasons"][0].startswith("Only 10 results count")
    assert "10 of 10 with a reference correct" in signed_in(reviewer).get(f"/runs/{run.pk}/").text
    for figure in ("pass_rate", "adjudicated_rate"):
        assert gate(run, "--figure", figure)["reason"].endswith(
            "leaves out 60 results with no reference."
        )


@pytest.mark.parametrize("passages", [(), ("Austen wrote it.",)])
def test_an_audit_gives_the_rate_and_a_wider_one_for_the_traffic(reviewer, signed_in, passages):
    run = week(keyed=2, passages=passages)
    judge(reviewer, run, audit_of(run, size=40))
    found = command("summary", run.name)
    audited, traffic = found["audited"], found["audited"]["population"]
    assert traffic["low"] < audited["low"] <= 50 / 62 <= audited["high"] < traffic["high"]
    assert (audited["metric_errors"], found["capability"] is None) == (None, False)
    assert recompute(descriptions_of(run)[0], result_rows(run)) == audited
    assert gate(run)["figure"] == "audited"
    client = signed_in(reviewer)
    assert "For the traffic" in client.get(f"/runs/{run.pk}/").text
    assert "Right, yet failed" not in client.get(f"/runs/{run.pk}/audits/").text


def test_logs_are_compared_by_an_audit_and_never_by_tasks_picked_by_hand(reviewer):
    runs = week("old"), week("new", wrong=2)
    for run in runs:
        judge(reviewer, run, ["t2", "t4"])
    found = command("compare", "old", "new")
    assert (found["difference"], found["undecided"], found["unscored"]) == (None, 60, 0)
    assert status("old", "new") == 3
    drawn = audit_of(*runs, size=45)
    for run in runs:
        judge(reviewer, run, drawn)
    assert command("compare", "old", "new")["headline"]["beyond_noise"]
    assert (status("old", "new"), status("new", "old")) == (1, 0)


def test_the_sheet_shows_the_conversation_and_each_answers_passages(tmp_path, reviewer):
    turns = [
        ("user", "Tell me of the NFL."),
        ("assistant", "It is a league."),
        ("user", "How many teams?"),
    ]
    chat = {"task_id": "t", "messages": [{"role": r, "content": text} for r, text in turns]}
    runs = [
        make_run([chat | {"response": "32", "contexts": [text]}], logs=True, similarity="lexical")
        for text in ("It has 32 teams.", "It has 30 teams.")
    ]
    audit_of(*runs)
    command("export_sheet", runs[0].name, "--out", path := tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(path)
    header, *lines = book["Cases"].rows
    cases = [dict(zip((cell.value for cell in header), line, strict=True)) for line in lines]
    assert sorted(case["passages"].value for case in cases) == [
        "[1] It has 30 teams.",
        "[1] It has 32 teams.",
    ]
    assert (
        cases[0]["earlier turns"].value == "User: Tell me of the NFL.\n\nAssistant: It is a league."
    )
    for case in cases:
        right = "32" in case["passages"].value
        case["decision"].value = "correct" if right else "incorrect"
        case["better answer"].value = None if right else "Thirty."
    book.save(path)
    assert command("import_sheet", path, "--run", runs[0].name, "--reviewer", "expert")["audit"][
        "finished"
    ]
    assert [command("summary", run.name)["adjudicated_rate"] for run in runs] == [1, 0]
    assert runs[1].decisions.get().better_answer == "Thirty."
