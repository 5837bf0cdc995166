import csv
import errno
import io
import json
import os
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from capbench_site.core.errors import UserError
from datasets.reading import Purpose, read_decisions, read_rows, rows_from_records
from datasets.writing import CONTENT_TYPES, parquet, stream_rows, workbooks, write_rows

FIELDS = [
    "task_id",
    "input_text",
    "expected_output",
    "references",
    "incorrect_references",
    "choices",
    "facts",
    "context",
    "category",
    "metadata",
    "response",
    "status",
]
AWKWARD = [
    *(
        "-7",
        "=A1",
        "+1",
        "@x",
        "-2+3",
        "'=A1",
        "'+' adds",
        "\tx",
        "007",
        "1e5",
        "TRUE",
        "NA",
        "None",
    ),
    *(
        "  x ",
        "a\nb",
        "a\r\nb",
        "a\rb",
        "a\u2028b",
        'say "x"',
        "é😀",
        "a<OR>b",
        "a<AND>b",
        "['a', 'b']",
        "[]",
    ),
    *(
        "<r>x</r>",
        "<r><t>x</t></r>",
        "_x0041_",
        "_x0041_x0042_",
        "\x01",
        "http://x.example",
        "x" * 40_000,
        "😀" * 20_000,
    ),
    "Which?\nA. x\nB. y\nC. z",
]
RESULT = {
    "task_id": "t",
    "input_text": "Q",
    "references": ["a"],
    "response": "b",
    "score": 0.1 + 0.2,
    "passed": False,
    "metrics": {"token_f1": 0.5, "semantic_similarity": None},
    "flags": [],
    "verdict": "incorrect",
    "decisions": [{"decision": "incorrect", "by": "ann", "at": "2026-01-02T03:04:05+00:00"}],
}

every_format = pytest.mark.parametrize("format", CONTENT_TYPES)


def fields(reading):
    return [{name: getattr(row, name) for name in FIELDS} for row in reading]


def task(number, text):
    return dict.fromkeys(FIELDS, text) | {
        "task_id": f"-t{number}",
        "references": (text, "other"),
        "incorrect_references": (text,),
        "choices": (),
        "category": "=c",
        "metadata": {text[:20]: [text, 1.5, None]},
        "status": "ok",
    }


@every_format
def test_what_is_written_reads_back_the_same(tmp_path, format):
    rows = [task(number, text) for number, text in enumerate(AWKWARD)]
    options = {"choices": ("A. x", "", "=B"), "expected_output": "C", "references": ("C",)}
    rows += [
        task(100, "Q") | options | {"response": None, "status": "failed"},
        task(101, "Q") | options | {"expected_output": "3", "references": ("3",), "response": ""},
    ]
    assert write_rows(tmp_path / f"out.{format}", iter(rows)) == len(rows)
    assert fields(read_rows(tmp_path / f"out.{format}", purpose=Purpose.RUN)) == rows


@every_format
@settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 4)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(
        (st.text() | st.text("'=-\"\\,;\t\r\n []_x041<>r/")).filter(
            lambda t: t.strip("\0").strip()
        ),
        min_size=1,
        max_size=30,
    )
)
def test_any_text_reads_back_the_same(tmp_path, format, texts):
    records = [task(n, f"{text}") for n, text in enumerate(t for t in texts if "\0" not in t)] or [
        task(0, "x")
    ]
    rows = fields(rows_from_records(records, purpose=Purpose.RUN))
    write_rows(tmp_path / f"out.{format}", rows)
    assert fields(read_rows(tmp_path / f"out.{format}", purpose=Purpose.RUN)) == rows


@every_format
def test_results_read_as_a_run_and_decisions_as_decisions(tmp_path, format):
    path = tmp_path / f"out.{format}"
    write_rows(path, [RESULT])
    assert [(r.references, r.response) for r in read_rows(path, purpose=Purpose.RUN)] == [
        (("a",), "b")
    ]
    write_rows(path, [{"task_id": "t", "decision": "incorrect", "note": "=no", "critical": True}])
    assert [(row.note, row.critical) for row in read_decisions(path)] == [("=no", True)]


@every_format
def test_a_stream_and_a_file_have_the_same_bytes(tmp_path, format):
    rows = [RESULT, {"task_id": "\0\ud800", "late": 2**70, "at": datetime(2026, 1, 2, tzinfo=UTC)}]
    write_rows(tmp_path / f"out.{format}", rows)
    assert b"".join(stream_rows(rows, format)) == (tmp_path / f"out.{format}").read_bytes()


@every_format
def test_no_rows_make_a_valid_file(tmp_path, format):
    assert write_rows(tmp_path / f"bare.{format}", []) == 0
    write_rows(tmp_path / f"out.{format}", [], columns=["input_text", "references"])
    with pytest.raises(UserError, match=r"no rows|is empty"):
        read_rows(tmp_path / f"out.{format}", purpose=Purpose.TASKS)


def test_a_stream_starts_before_the_rows_end():
    def endless():
        while True:
            yield RESULT

    for format in ("jsonl", "json", "csv"):
        chunks = stream_rows(endless(), format, columns=["task_id", "flags"])
        assert len(next(chunks) + next(chunks)) > 1000


def test_a_spreadsheet_finds_no_formula(tmp_path):
    rows = [{"=text": text, "number": -1.5} for text in ("=1+1", "@x", "-2+3", "+1", "\t=1", "é")]
    content = b"".join(stream_rows(rows, "csv"))
    assert content.startswith(b"\xef\xbb\xbf")
    cells = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row[0] for row in cells] == ["'=text", "'=1+1", "'@x", "'-2+3", "'+1", "'\t=1", "é"]
    assert cells[1][1] == "-1.5"
    assert "'＝1+1" in b"".join(stream_rows([{"text": "＝1+1"}], "csv")).decode()

    write_rows(tmp_path / "out.xlsx", rows)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert {(cell.data_type, cell.number_format) for cell in book.active["A"]} == {("s", "@")}
    assert (book.active["A2"].value, book.active["B2"].value) == ("=1+1", -1.5)
    assert book.properties.created == datetime(2000, 1, 1)


def test_a_workbook_edited_and_saved_again_changes_only_that_cell(tmp_path):
    rows = [task(n, text) for n, text in enumerate(["-7", "=A1", "007", " x", "a\nb"])]
    write_rows(tmp_path / "out.xlsx", rows)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    book.active["B2"] = rows[0]["input_text"] = "Edited?"
    book.save(tmp_path / "out.xlsx")
    assert fields(read_rows(tmp_path / "out.xlsx", purpose=Purpose.RUN)) == rows


def test_rows_past_a_sheets_end_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 2)
    rows = [task(number, "x") for number in range(5)]
    write_rows(tmp_path / "out.xlsx", rows)
    assert len(openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames) == 3
    assert fields(read_rows(tmp_path / "out.xlsx", purpose=Purpose.RUN)) == rows


def test_parquet_has_real_types_even_for_columns_that_start_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 2)
    empty = dict.fromkeys(RESULT) | {"flags": [], "decisions": []}
    rows = [empty] * 5 + [RESULT | {"flags": ["refusal"]}]
    write_rows(tmp_path / "out.parquet", rows)
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist() == rows


def test_parquet_keeps_values_of_no_fixed_shape_as_json(tmp_path):
    values = [{"a": 1}, "text", 2**70, [1, "x"]]
    write_rows(tmp_path / "out.parquet", [{"odd": value} for value in values])
    column = pyarrow.parquet.read_table(tmp_path / "out.parquet")["odd"]
    assert [json.loads(text) for text in column.to_pylist()] == values


@every_format
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, format):
    def rows():
        yield RESULT
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / f"out.{format}"
    path.write_text("old")
    with pytest.raises(UserError, match="No space left on device"):
        write_rows(path, rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@every_format
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gives_a_clear_message(tmp_path, format, monkeypatch):
    real = Path.open
    monkeypatch.setattr(Path, "open", lambda path, mode: real(Path("/dev/full"), "wb", buffering=0))
    with pytest.raises(UserError, match="No space left on device"):
        write_rows(tmp_path / f"out.{format}", [RESULT])


def test_an_unknown_format_is_refused_before_any_work(tmp_path):
    with pytest.raises(UserError, match=r"\.jsonl, \.json, \.csv"):
        write_rows(tmp_path / "out.txt", [])
    with pytest.raises(UserError, match="no format 'pdf'"):
        stream_rows([], "pdf")
