import gzip
import subprocess
import sys
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

from datasets.reading import limits
from tests.shared import ROOT

BOMB_BYTES = 64 * limits.MB

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (48 << 20, 48 << 20))
from datasets.reading import InputError, Purpose, read_rows
try:
    print(len(read_rows(sys.argv[1], purpose=Purpose.TASKS)), *sys.modules)
except InputError as error:
    print(error)
"""


def read_under_a_cap(path):
    command = [sys.executable, "-c", CAPPED, path]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def test_a_gzip_bomb_is_refused_under_a_memory_cap(save):
    path = save(gzip.compress(b"\n" * limits.MB) * 1000, "bomb.csv.gz")
    assert "unpacks to over 200 times its size" in read_under_a_cap(path)


@pytest.mark.parametrize("member", ["xl/workbook.xml", "rows.csv", "header.json"])
def test_a_zip_bomb_is_refused_under_a_memory_cap(tmp_path, member):
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, b" " * BOMB_BYTES)
    assert "unpacks to over 200 times its size" in read_under_a_cap(tmp_path / "bomb")


def test_a_parquet_bomb_is_refused(refusal, tmp_path):
    table = pyarrow.table({"question": ["x" * BOMB_BYTES], "answer": ["a"]})
    pyarrow.parquet.write_table(table, tmp_path / "bomb", compression="zstd")
    assert "unpacks to over 200 times its size" in refusal(tmp_path / "bomb")


def test_one_long_text_repeated_by_a_parquet_dictionary_is_refused(refusal, tmp_path):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 10_000, ["x" * 4_000_000])
    table = pyarrow.table({"question": repeated, "answer": ["a"] * 10_000})
    options = {"store_schema": False, "compression": "zstd", "dictionary_pagesize_limit": 2**30}
    pyarrow.parquet.write_table(table, tmp_path / "bomb", **options)
    assert "unpacks to over 200 times its size" in refusal(tmp_path / "bomb")


def test_a_parquet_row_that_would_fill_the_memory_is_refused(refusal, tmp_path):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 1000, ["x" * 1_000_000])
    lists = pyarrow.ListArray.from_arrays([0, 1000], repeated)
    table = pyarrow.table({"question": ["q"], "references": lists})
    pyarrow.parquet.write_table(table, tmp_path / "bomb", store_schema=False)
    assert "a row needs more memory than the limit of 512 MB" in refusal(tmp_path / "bomb")


def test_a_large_parquet_file_of_ordinary_rows_passes_its_trial(read, tmp_path):
    rows = [{"question": f"{n} {'word ' * 600}", "references": ["a", "b"]} for n in range(1000)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "large")
    assert len(read(tmp_path / "large")) == 1000


def test_reading_text_imports_nothing_heavy(save):
    count, *modules = read_under_a_cap(save("question,answer\nQ,a\n")).split()
    assert count == "1"
    assert not {"django", "pandas", "numpy", "pyarrow", "chardet", "ijson"} & set(modules)


def test_a_file_past_the_limit_is_refused_unread(refusal, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "larger than the limit of 2,048 MB" in refusal(tmp_path / "huge.csv")


def test_a_cell_past_the_limit_names_its_row(refusal):
    long = "x" * (limits.MAX_FIELD_CHARS + 1)
    assert "row 2: a cell is longer than the limit" in refusal(f"question,answer\n{long},a\n")
    assert "row 1: a cell is longer than the limit" in refusal([{"question": long, "answer": "a"}])
    assert "the id is longer" in refusal([{"id": "x" * 201, "question": "Q", "answer": "a"}])


@pytest.mark.parametrize("depth", [100, 100_000])
@pytest.mark.parametrize("around", ["{}", "[{}]", "{0}\n{0}"])
def test_deep_nesting_is_refused(refusal, depth, around):
    row = '{"question": "Q", "answer": "a", "deep": ' + "[" * depth + "]" * depth + "}"
    assert "nested more than 64 levels" in refusal(around.format(row), name="rows.json")
