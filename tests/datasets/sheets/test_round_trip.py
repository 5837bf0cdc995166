import csv

import openpyxl
import pytest
from django.core.management import CommandError

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.reading import InputError, ReadOptions
from datasets.sheets.cells import edited
from datasets.sheets.importing import import_sheet
from datasets.sheets.reading import read_sheet
from datasets.tasks.selectors import each_task
from datasets.versions.drafts import draft_of
from datasets.versions.editing import BLANK
from datasets.versions.publishing import publish
from tests.datasets.uploads.uploading import Uploading
from tests.datasets.versions.awkward import awkward_rows
from tests.making import change, choice_row, command, make_dataset, row


class Said(Progress):
    text = ""

    def warn(self, message):
        self.text += message


class Expert:
    """Opens the sheet in a spreadsheet program, and hands it back."""

    def __init__(self, dataset, folder):
        self.dataset, self.path = dataset, folder / "sheet.xlsx"
        command("export_tasks", dataset.name, "--to-edit", "--out", self.path)
        self.book = openpyxl.load_workbook(self.path)
        self.sheet = self.book.active
        self.columns = [cell.value for cell in self.sheet[1]]

    def cell(self, at, column):
        return self.sheet.cell(at + 1, self.columns.index(column) + 1)

    def write(self, at, **cells):
        for column, value in cells.items():
            self.cell(at, column).value = value

    def upload(self, name=None, **options):
        self.book.save(self.path)
        sheet = read_sheet(self.path, ReadOptions())
        return import_sheet(sheet=sheet, name=name or self.dataset.name, by=None, **options)

    def published(self, **options):
        self.upload(**options)
        publish(dataset=self.dataset, by=None)
        return {state.task_id: state for _, state in each_task(self.dataset)}


@pytest.fixture
def dataset(db):
    aliases = {"references": ["Jane Austen", "two\nlines"], "facts": "Austen", "category": "books"}
    return make_dataset([row("1", "", **aliases), choice_row("2", ""), row("3", ""), row("4", "")])


@pytest.fixture
def expert(dataset, tmp_path):
    return Expert(dataset, tmp_path)


def test_lists_are_plain_lines(expert):
    assert expert.cell(2, "options").value == "A. Mars\nB. Jupiter\nC. Saturn\nD. Venus"
    assert expert.cell(1, "also_accepted").value == "two⏎lines"


def test_an_untouched_sheet_changes_nothing_even_after_later_versions(db, tmp_path):
    dataset = make_dataset(awkward_rows())
    expert = Expert(dataset, tmp_path)
    change(dataset, "t0", "correct_key", text="later")
    change(dataset, "flagged", "clear_flag", flag="ambiguous")
    make_dataset([row("later", "")])
    sheet = read_sheet(expert.path, ReadOptions())
    assert import_sheet(sheet=sheet, name="quiz", by=None).drafted == 0


def test_a_sheet_saved_as_csv_with_its_rows_sorted_still_gives_just_the_edits(expert, tmp_path):
    expert.write(3, reference="Eliot")
    header, *rows = expert.sheet.values
    with (file := tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as text:
        csv.writer(text, delimiter=";").writerows([header, *reversed(rows)])
    assert command("import_tasks", file, "--dataset", "quiz")["drafted"] == 1
    assert [drafted.task.task_id for drafted in draft_of(expert.dataset)] == ["3"]


def test_edited_cells_become_a_draft_and_the_old_key_goes(expert):
    expert.write(1, also_accepted="two⏎lines\nMiss Austen\n", known_wrong="Eliot")
    expert.write(2, reference="Saturn", reason_for_change="Checked the atlas")
    expert.write(3, reference=1815)
    assert expert.upload().drafted == 3
    assert "Checked the atlas" in draft_of(expert.dataset)[1].reason
    assert expert.upload().drafted == 0
    tasks = expert.published()
    assert tasks["1"].accepted == ("Jane Austen", "two\nlines", "Miss Austen")
    assert tasks["1"].incorrect_references == ("Eliot",)
    assert (tasks["2"].accepted, tasks["3"].accepted) == (("C",), ("1815",))


def test_cleared_cells_clear_but_a_deleted_column_does_not(expert):
    expert.write(1, also_accepted=None, facts=None)
    expert.sheet.delete_cols(expert.columns.index("category") + 1)
    task = expert.published()["1"]
    assert (task.accepted, task.facts, task.category) == (("Jane Austen",), "", "books")


def test_a_cell_can_go_back_to_the_source_value(dataset, tmp_path):
    change(dataset, "3", "correct_key", text="Eliot")
    expert = Expert(dataset, tmp_path)
    expert.write(3, reference="Jane Austen")
    assert expert.published()["3"].accepted == ("Jane Austen",)


def test_flag_columns_set_and_take_off_flags(dataset, tmp_path):
    change(dataset, "1", "set_flag", flag="ambiguous", reason="Which?")
    expert = Expert(dataset, tmp_path)
    expert.write(1, ambiguous=None, time_sensitive="Sequels")
    expert.write(2, exclude_from_score="x", source_answer_confidence="Low", reason_for_change="Odd")
    expert.write(3, exclude_from_score="no")
    tasks = expert.published()
    assert tasks["1"].quality_flags == {"time_sensitive": {"value": True, "reason": "Sequels"}}
    assert tasks["2"].quality_flags["source_answer_confidence"] == {"value": "low", "reason": "Odd"}
    assert (tasks["2"].excluded, tasks["3"].excluded) == (True, False)


def test_edits_are_laid_over_what_others_published_meanwhile(expert):
    change(expert.dataset, "3", "accept_answer", text="Theirs")
    change(expert.dataset, "2", "correct_key", text="A")
    expert.write(3, also_accepted="Mine")
    expert.write(2, reference="D")
    tasks = expert.published()
    assert tasks["3"].accepted == ("Jane Austen", "Theirs", "Mine")
    assert tasks["2"].accepted == ("D",)
    assert "overrules" in expert.dataset.changes.filter(task__task_id="2").latest("pk").reason


def test_new_rows_are_added_once_however_often_the_sheet_comes_back(expert):
    expert.write(5, question="Largest ocean?", options="Indian\nPacific", reference="Indian")
    expert.write(6, task_id="mine", question="Why?", reference="So", also_accepted="Thus")
    expert.upload()
    expert.write(5, reference="Pacific")
    *_, one, other = sorted(expert.published().values(), key=lambda task: len(task.task_id))
    assert (other.choices, other.accepted) == (("Indian", "Pacific"), ("B",))
    assert (one.task_id, one.accepted) == ("mine", ("So", "Thus"))
    assert expert.upload().drafted == 0


def test_a_reworded_question_replaces_its_task_once(expert):
    expert.write(1, question="Who wrote Emma?")
    expert.write(2, options="A. Mars\nB. Jupiter\nC. Saturn\nD. Venus\nNeptune", reference="e")
    tasks = expert.published()
    new = {task.metadata.get("replaces"): task for task in tasks.values()}
    assert (tasks["1"].excluded, tasks["1"].input_text) == (True, "Who wrote book 1?")
    assert (new["1"].input_text, new["1"].accepted) == ("Who wrote Emma?", tasks["1"].accepted)
    assert (new["2"].choices[1::3], new["2"].accepted) == (("Jupiter", "Neptune"), ("E",))
    assert expert.upload().drafted == 0


def test_a_row_copied_to_start_a_new_task_leaves_the_old_one_in(expert):
    expert.sheet.append([cell.value for cell in expert.sheet[4]])
    expert.write(5, question="Who wrote Persuasion?")
    tasks = expert.published()
    assert (len(tasks), any(task.excluded for task in tasks.values())) == (5, False)


@pytest.mark.parametrize("task_id", [None, "2.00E+00"])
def test_an_emptied_or_respelled_id_is_no_new_task(expert, task_id):
    expert.write(2, task_id=task_id, reference="A")
    tasks = expert.published()
    assert (len(tasks), tasks["2"].accepted, tasks["2"].excluded) == (4, ("A",), False)


def test_a_deleted_row_excludes_its_task_unless_the_sheet_is_only_a_share(expert):
    expert.sheet.delete_rows(2)
    assert expert.upload(exclude_missing=False).drafted == 0
    assert expert.published()["1"].excluded
    expert.sheet.delete_rows(2, 2)
    assert expert.upload().drafted == 0
    assert expert.upload(exclude_missing=True).drafted == 2


def test_bad_rows_are_all_named_and_nothing_is_drafted(expert):
    expert.write(1, facts="Jane")
    expert.write(2, reference="Pluto")
    expert.write(3, reference=None)
    expert.write(4, source_answer_confidence="so-so")
    expert.write(5, reference="No question")
    with pytest.raises(InputError) as refused:
        expert.upload()
    assert [problem.row for problem in refused.value.problems] == [3, 4, 5, 6]
    assert not draft_of(expert.dataset)
    assert expert.upload(skip_bad_rows=True).drafted == 1


def test_a_sheet_can_make_a_dataset_of_its_own(expert):
    assert expert.upload("copy").version.fingerprint == expert.dataset.versions.get().fingerprint


def test_the_upload_page_finds_the_dataset_and_ends_on_the_diff(expert, curator, signed_in):
    expert.write(1, reference="Eliot")
    expert.sheet.delete_rows(5)
    expert.book.save(expert.path)
    going = Uploading(signed_in(curator), "/datasets/upload/", {"a.xlsx": expert.path.read_bytes()})
    assert going.page.context["shown"].changes == {"edited": 1, "unchanged": 2, "missing": 1}
    page = going.confirm(exclude_missing="on")
    assert '<ins class="text">Eliot</ins>' in page
    assert "Its row was deleted in a.xlsx" in page


def test_rewording_keeps_a_key_that_was_corrected_since_the_export(expert):
    change(expert.dataset, "1", "correct_key", text="Eliot")
    change(expert.dataset, "2", "correct_key", text="C")
    expert.write(1, question="Who wrote Romola?")
    expert.write(2, question="Which has rings?")
    new = {task.metadata.get("replaces"): task for task in expert.published().values()}
    assert (new["1"].accepted, new["1"].facts, new["2"].accepted) == (("Eliot",), "Eliot", ("C",))
    assert not new["1"].excluded
    assert expert.upload().drafted == 0


def test_options_cannot_move_under_a_key_that_was_corrected_since(expert):
    change(expert.dataset, "2", "correct_key", text="C")
    expert.write(2, options="A. Mars\nB. Jupiter\nC. Venus\nD. Saturn")
    with pytest.raises(InputError, match="key was changed since the export"):
        expert.upload()


@pytest.mark.parametrize("name", ["sheet.xlsx", "mended.xlsx"])
def test_a_mended_sheet_takes_the_place_of_its_first_upload(expert, name):
    fourth = [cell.value for cell in expert.sheet[5]]
    expert.write(1, reference="Wrong row")
    expert.write(2, question="A slip?")
    expert.write(3, reference="Eliot")
    expert.sheet.delete_rows(5)
    expert.write(4, question="Wy?", reference="So")
    expert.upload()
    expert.write(1, reference="Jane Austen")
    expert.write(2, question="Which is planet 2?")
    expert.sheet.delete_rows(5)
    expert.sheet.append(fourth)
    expert.path = expert.path.with_name(name)
    expert.upload(progress=(said := Said()))
    assert [drafted.task.task_id for drafted in draft_of(expert.dataset)] == ["3"]
    assert "withdraws 5 changes" in said.text


def test_another_persons_copy_of_the_sheet_leaves_the_first_ones_edits(expert, tmp_path):
    expert.write(1, reference="Eliot")
    expert.upload()
    other = Expert(expert.dataset, tmp_path)
    other.path = tmp_path / "from-the-other-desk.xlsx"
    other.write(3, reference="Brontë")
    other.upload()
    assert [drafted.task.task_id for drafted in draft_of(expert.dataset)] == ["1", "3"]


def western_csv(expert, folder):
    """As Excel saves it: a letter that looks alike, or a question mark for each UTF-16 unit."""
    with (file := folder / "sheet.csv").open("w", encoding="cp1252", errors="replace") as text:
        looks = str.maketrans({"Ł": "L", "ź": "z", "🙂": "??"})
        rows = ([(cell or "").translate(looks) for cell in cells] for cells in expert.sheet.values)
        csv.writer(text).writerows(rows)
    return file


def test_a_sheet_saved_as_plain_csv_loses_nothing(db, tmp_path):
    dataset = make_dataset(
        [
            row("a", "", "北京", "中国的首都是哪里？", references=["北京", "Peking"]),
            row("b", "", "Łódź", "Où est né Rubinstein? 🙂", references=["Łódź", "Лодзь", "a\nb"]),
            row("c", "", "Zürich", "Quelle ville, déjà?"),
        ]
    )
    expert = Expert(dataset, tmp_path)
    expert.write(2, also_accepted=expert.cell(2, "also_accepted").value + "\nLodsch")
    expert.write(3, reference="Genève")
    options = ("--dataset", "quiz", "--encoding", "cp1252")
    assert command("import_tasks", western_csv(expert, tmp_path), *options)["drafted"] == 2
    assert [drafted.value["references"] for drafted in draft_of(dataset)] == [
        ["Łódź", "Лодзь", "a\nb", "Lodsch"],
        ["Genève"],
    ]
    expert.write(1, reference="北京市")
    with pytest.raises(CommandError, match=r"row 2: reference has question marks.*CSV UTF-8"):
        command("import_tasks", western_csv(expert, tmp_path), *options)


@pytest.mark.parametrize(
    ("cell", "excluded"),
    [
        *(
            (word, False)
            for word in ("keep", "N/A", "n.a.", "Keep it", "OK", "no, it is fine", "—")
        ),
        *((word, True) for word in ("x", "Duplicate", "No right option", "Not answerable")),
    ],
)
def test_only_a_yes_or_a_reason_excludes(cell, excluded):
    task = BLANK.edited({"input_text": "Who?", "expected_output": "She"})
    assert edited(task, {"exclude_from_score": cell}).excluded == excluded
    with pytest.raises(UserError, match="reason to exclude, or no"):
        edited(task, {"exclude_from_score": "maybe"})


def test_a_fact_follows_the_key_that_it_stood_for(expert):
    expert.write(1, reference="George Eliot", also_accepted=None)
    assert expert.published()["1"].facts == "George Eliot"
