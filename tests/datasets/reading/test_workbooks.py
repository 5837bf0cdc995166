from datetime import date

import openpyxl
import pytest

from datasets.reading import Purpose, preview

HEADER = ["Question", "Answer"]


@pytest.fixture
def workbook(tmp_path):
    def workbook(change=lambda sheet: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(sheet)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_cells_read_as_the_sheet_shows_them(read, workbook):
    values = [1969, 0.1 + 0.2, True, date(1969, 7, 20), 0.5, 7, "007", 0.00001]

    def format_cells(sheet):
        sheet["B6"].number_format, sheet["B7"].number_format = "0%", "000"

    reading = read(workbook(format_cells, Set=[HEADER, *(["Q", value] for value in values)]))
    shown = ["1969", "0.3", "TRUE", "1969-07-20", "50%", "007", "007", "0.00001"]
    assert [row.expected_output for row in reading] == shown
    assert any("dates" in note for note in reading.notes)


def test_the_sheet_with_the_table_is_found_below_its_title(read, workbook):
    table = [[], [None, "Golden set"], [None, *HEADER], [None, "Q", "a"]]
    reading = read(workbook(Notes=[["Read me first"]], Set=table))
    assert [(row.row, row.input_text) for row in reading] == [(4, "Q")]
    assert "Read the sheet 'Set', and not 'Notes'." in reading.notes


def test_two_sheets_of_rows_are_a_question(read, refusal, workbook):
    path = workbook(Old=[HEADER, ["Q", "a"]], New=[HEADER, ["Q", "b"]])
    shown = preview(path, purpose=Purpose.TASKS)
    assert (shown.sheets, [q.kind for q in shown.questions]) == (("Old", "New"), ["sheet"])
    assert [row.expected_output for row in read(path, sheet="new")] == ["b"]
    assert [row.expected_output for row in read(path, sheet="1")] == ["a"]
    assert "The sheets are 'Old', 'New'" in refusal(path, sheet="Newer")


def test_a_cell_merged_downwards_counts_for_each_row(read, workbook):
    rows = [["Category", *HEADER], ["art", "Q1", "a"], [None, "Q2", "b"], [None, "Q3", "c"]]
    reading = read(workbook(lambda sheet: sheet.merge_cells("A2:A3"), Set=rows))
    assert [row.category for row in reading] == ["art", "art", ""]


@pytest.mark.parametrize("columns", [90, 16_000])
def test_cells_in_far_corners_are_refused_under_the_memory_cap(refusal, workbook, columns):
    path = workbook(lambda sheet: sheet.cell(1_000_000, columns, "x"), Set=[HEADER, ["Q", "a"]])
    assert "more memory than the limit" in refusal(path)
