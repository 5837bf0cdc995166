import openpyxl
import pytest

from datasets.tasks.selectors import state_of
from datasets.versions.reimporting import edits_in_export
from tests.making import change, command, make_dataset, row


@pytest.fixture
def dataset(db):
    dataset = make_dataset([row("1", "", references=["Jane Austen", "J. A."], facts="Austen")])
    change(dataset, "1", "set_flag", flag="ambiguous", reason="Which?")
    change(dataset, "1", "edit", category="books")
    return dataset


def after(dataset, version, **cells):
    task = dataset.tasks.get()
    current = state_of(task)
    return current.edited(edits_in_export(task, current, state_of(task, version).edited(cells)))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_untouched_export_of_any_version_changes_nothing(dataset, version):
    assert after(dataset, version) == state_of(dataset.tasks.get())


def test_correcting_the_key_in_either_of_its_cells_drops_the_old_one(dataset):
    assert after(dataset, 3, expected_output="Eliot").accepted == ("Eliot", "J. A.")
    assert after(dataset, 3, references=["Eliot"]).accepted == ("Eliot",)
    assert set(after(dataset, 3, expected_output="J. A.").accepted) == {"Jane Austen", "J. A."}


def test_emptied_cells_count_and_later_versions_survive(dataset):
    assert after(dataset, 3, quality_flags={}).quality_flags == {}
    edited = after(dataset, 1, facts="")
    assert (edited.facts, edited.category, list(edited.quality_flags)) == (
        "",
        "books",
        ["ambiguous"],
    )


def test_an_exact_copy_edited_in_excel_becomes_a_draft(dataset, tmp_path):
    command("export_tasks", "quiz", "--out", file := tmp_path / "quiz.xlsx")
    book = openpyxl.load_workbook(file)
    book.active["C2"], book.active["G2"] = "Eliot", None
    book.save(file)
    for _ in range(2):
        command("import_tasks", file, "--dataset", "quiz")
    (task,) = command("diff", "quiz")["tasks"]
    changed = {name: field["to"] for name, field in task["fields"].items()}
    assert changed == {"expected_output": "Eliot", "references": ["Eliot", "J. A."], "facts": ""}
