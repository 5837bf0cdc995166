import csv
import json

import pytest

from datasets.reading import read_decisions
from tests.shared import shared

DATA = shared("data")


@pytest.mark.parametrize(
    ("pattern", "purpose", "count"),
    [
        ("benchmarks/arc/*", "tasks", 1_172),
        ("benchmarks/triviaqa/*", "tasks", 100),
        ("benchmarks/truthfulqa/*", "tasks", 817),
        ("benchmarks/mmlu-headerless/*", "tasks", 203),
        ("choices/*", "run", 2_400),
        ("evouna/*.jsonl", "run", 11_339),
        ("long-answers/*", "run", 280),
        ("mmlu-runs/runs/*", "responses", 14 * 3_200),
        ("peers/deepeval*", "run", 30),
        ("peers/inspect*", "run", 8),
        ("peers/lm-eval*", "run", 10),
        ("peers/openai-batch-output*", "responses", 10),
    ],
)
def test_published_files_read_as_they_are(read, pattern, purpose, count):
    assert sum(len(read(path, purpose)) for path in DATA.glob(pattern)) == count


def test_peoples_rulings_read_as_they_are():
    assert sum(len(read_decisions(path)) for path in DATA.glob("evouna/verdicts/*")) == 11_339


def test_mmlu_stays_byte_for_byte(read):
    for path in DATA.glob("benchmarks/mmlu/*"):
        with path.open(encoding="utf-8", newline="") as file:
            published = list(csv.reader(file))[1:]
        reading = read(path)
        assert [
            [r.input_text, *r.choices, str("ABCD".index(r.expected_output))] for r in reading
        ] == published
        assert {row.subcategory for row in reading} == {path.stem.removesuffix("_test")}


def test_the_annotators_files_agree_with_the_clean_copy_of_their_keys(read):
    with (DATA / "mmlu-runs/tasks.jsonl").open(encoding="utf-8") as file:
        clean = [(task["subcategory"], task["expected_output"]) for task in map(json.loads, file)]
    rows = [row for path in sorted(DATA.glob("mmlu-redux/*")) for row in read(path)]
    assert [(row.subcategory, row.expected_output) for row in rows] == clean
    assert {len(row.choices) for row in rows} == {4}


def test_deepevals_csv_and_json_give_the_same_tasks(read):
    one, other = (
        [(row.task_id, row.references, row.context, row.response) for row in read(path, "run")]
        for path in DATA.glob("peers/deepeval*")
    )
    assert one == other
