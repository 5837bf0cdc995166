import csv
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError

from review.ledger.decisions.models import Decision
from review.reviewing.audits.headline import audited_figures
from tests.making import change, choice_row, command, make_run, row, verdict
from tests.review.reviewing.audits.making import audit_of, judge, quiz

pytestmark = pytest.mark.django_db


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sheet.xlsx"


def cases(path):
    header, *rows = openpyxl.load_workbook(path)["Cases"].values
    return [dict(zip(header, values, strict=True)) for values in rows]


def fill_in(path, **cells):
    """Each keyword is a column, and a function of the row."""
    book = openpyxl.load_workbook(path)
    for number, case in enumerate(cases(path), 2):
        for name, value in cells.items():
            book["Cases"].cell(number, list(case).index(name) + 1).value = value(case)
    book.save(path)


def honestly(case):
    return "critical error" if "Dickens" in case["answer to judge"] else "correct"


def send_back(path, run):
    return command("import_sheet", path, "--run", run.name, "--reviewer", "expert")


def test_one_sheet_decides_several_runs_and_names_none_of_them(path):
    runs = [quiz(name=f"secret-{n}", model="secret-model", shift=n // 2) for n in range(3)]
    audit_of(*runs)
    assert command("export_sheet", runs[0].name, "--out", path)["cases"] == 40
    with zipfile.ZipFile(path) as book:
        assert not any(b"secret" in book.read(name) for name in book.namelist())
    assert set(cases(path)[0]) == {
        "question",
        "accepted answers",
        "answer to judge",
        "decision",
        "note",
        "case",
    }
    fill_in(path, decision=honestly)
    assert send_back(path, runs[2])["decisions"] == 40
    assert all(audited_figures(run)["finished"] for run in runs)
    assert audited_figures(runs[1])["critical"]["count"] > 0
    assert Decision.objects.filter(blind=False).count() == 0
    again = command("import_decisions", path, "--run", runs[0].name, "--reviewer", "expert")
    assert (again["decisions"], again["unchanged"], again["audit"]["finished"]) == (0, 40, True)


def test_a_sheet_holds_what_is_left_in_order_and_may_come_back_half_done(path, reviewer):
    run = quiz()
    drawn = audit_of(run)
    judge(reviewer, run, drawn[:5])
    command("export_sheet", run.name, "--out", path)
    assert [case["task_id"] for case in cases(path)] == drawn[5:]
    fill_in(path, decision=lambda case: honestly(case) if case["task_id"] in drawn[:12] else None)
    send_back(path, run)
    assert audited_figures(run)["judged"] == 12


def test_a_sheet_of_one_run_also_suits_import_decisions(path):
    run = quiz()
    audit_of(run)
    command("export_sheet", run.name, "--out", path)
    fill_in(path, decision=honestly)
    command("import_decisions", path, "--run", run.name, "--reviewer", "expert")
    assert audited_figures(run)["finished"]


def test_a_sheet_may_be_sorted_and_saved_as_csv(path):
    run = quiz()
    audit_of(run)
    command("export_sheet", run.name, "--out", path)
    filled = [{**case, "decision": honestly(case)} for case in reversed(cases(path))]
    with path.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(filled[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(filled)
    assert send_back(path.with_suffix(".csv"), run)["decisions"] == 20


def test_formulas_stay_text_long_answers_stay_whole_and_keys_are_spelled_out(path):
    rows = [
        row("formula", "=1+1"),
        row("tag", "<r>a & b</r>"),
        row("long", "word " * 8000),
        choice_row("choice", "A"),
    ]
    run = make_run(rows, similarity="lexical")
    audit_of(run)
    command("export_sheet", run.name, "--out", path)
    found = {case["task_id"]: case for case in cases(path)}
    pieces = [text for name, text in found["long"].items() if name.startswith("answer to judge")]
    assert "".join(pieces) == "word " * 8000
    assert found["tag"]["answer to judge"].strip() == "<r>a & b</r>"
    assert found["choice"]["accepted answers"] == "B. Jupiter"
    cells = [cell for line in openpyxl.load_workbook(path)["Cases"] for cell in line]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]


def test_a_decision_lapses_if_the_key_changed_while_the_sheet_was_away(path):
    run = quiz()
    drawn = audit_of(run)
    command("export_sheet", run.name, "--out", path)
    change(run.dataset, drawn[3], "correct_key", text="Mary Shelley")
    fill_in(path, decision=honestly)
    send_back(path, run)
    assert verdict(run, drawn[3]).source == "metric"
    assert audited_figures(run)["judged"] == 3


def test_a_sheet_of_another_run_is_refused_by_row_and_nothing_is_kept(path):
    run, other = quiz(), quiz(shift=1)
    audit_of(run)
    audit_of(other)
    command("export_sheet", other.name, "--out", path)
    fill_in(path, decision=honestly)
    with pytest.raises(CommandError, match=r"sheet.xlsx, row 2: .* is no case of this run"):
        send_back(path, run)
    assert not Decision.objects.exists()
    with pytest.raises(CommandError, match="may hold someone's decisions"):
        command("export_sheet", run.name, "--out", path)
