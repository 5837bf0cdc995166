from datetime import date

import openpyxl
import pytest
import xlsxwriter

from datasets.reading import Purpose, examine_file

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


def test_numbers_and_dates_read_as_their_formats_show_them(read, workbook):
    cells = {
        "3.10": (3.1, "0.00"),
        "3.14": (3.14159, "0.00"),
        "$1,200.50": (1200.5, '_("$"* #,##0.00_)'),
        "Mar 2021": (date(2021, 3, 1), "mmm yyyy"),
        "2021-03-01": (date(2021, 3, 1), "dd/mm/yyyy"),
        "March 1, 2021": (44256, "[$-409]mmmm\\ d\\,\\ yyyy;@"),
        "1 1/2": (1.5, "# ?/?"),
        "5": (5, ";;;"),
    }

    def format_cells(sheet):
        for row, (_, code) in enumerate(cells.values(), 2):
            sheet.cell(row, 2).number_format = code

    path = workbook(format_cells, Set=[HEADER, *(["Q", value] for value, _ in cells.values())])
    assert [row.expected_output for row in read(path)] == list(cells)


def test_one_long_text_shared_by_every_cell_is_refused(refusal, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet, text = book.add_worksheet(), "x" * 32_000
        for row in range(2000):
            sheet.write_row(row, 0, [text, text] if row else HEADER)
    assert "unpacks to over 200 times its size" in refusal(tmp_path / "book.xlsx")


def test_the_sheet_with_the_table_is_found_below_its_title(read, workbook):
    table = [[], [None, "Golden set"], [None, *HEADER], [None, "Q", "a"]]
    reading = read(workbook(Notes=[["Read me first"]], Set=table))
    assert [(row.row, row.input_text) for row in reading] == [(4, "Q")]
    assert "Read the sheet 'Set', and not 'Notes'." in reading.notes


def test_two_sheets_of_rows_are_a_question(read, refusal, workbook):
    path = workbook(Old=[HEADER, ["Q", "a"]], New=[HEADER, ["Q", "b"]])
    shown = examine_file(path, Purpose.TASKS)
    assert shown.table.sheets == ("Old", "New")
    assert ["--sheet" in question.text for question in shown.questions] == [True]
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
