import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from django.core.management import CommandError

from datasets.catalogue.benchmarks import BENCHMARKS
from datasets.catalogue.categories import MMLU_CATEGORIES
from datasets.catalogue.finding import files_of
from datasets.reading.layouts.mmlu import SUBJECTS
from datasets.tasks.models import Dataset, Task
from tests.homes import sqlite_pass
from tests.making import command, read_jsonl
from tests.shared import shared

pytestmark = pytest.mark.django_db


def test_every_mmlu_subject_has_a_category_and_none_is_a_catch_all():
    assert set(MMLU_CATEGORIES) == SUBJECTS
    assert max(Counter(MMLU_CATEGORIES.values()).values()) <= 8


def published_mmlu(folder):
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            for question, *options, key in list(csv.reader(file))[1:]:
                yield question, options, "ABCD"[int(key)]


def published_arc(folder):
    for path in sorted(folder.glob("*.jsonl")):
        for row in read_jsonl(path):
            stem, options = row["question"]["stem"], row["question"]["choices"]
            key = [option["label"] for option in options].index(row["answerKey"])
            yield stem, [option["text"] for option in options], "ABCDE"[key]


@sqlite_pass
def test_the_real_files_build_with_their_text_unchanged():
    folder = shared("data/benchmarks")
    built = command("build_benchmark", folder)
    assert built["source_counts"] == {"mmlu": 14042, "triviaqa": 100, "arc": 1172}
    rows = read_jsonl(Path(built["file"]))
    texts = [(row["input_text"], row["choices"], row["expected_output"]) for row in rows]
    assert texts[:14042] == list(published_mmlu(folder / "mmlu"))
    assert texts[-1172:] == list(published_arc(folder / "arc"))
    stored = Task.objects.order_by("position")
    assert list(stored.values_list("input_text", "choices", "expected_output")) == texts
    manifest = json.loads(Path(built["manifest"]).read_text())
    assert manifest["fingerprint"] == built["fingerprint"]
    assert manifest["category_counts"] == Counter(row["category"] for row in rows)


def test_both_layouts_of_an_mmlu_subject_give_the_same_ids_and_keys():
    def built(folder):
        file = shared(f"data/benchmarks/{folder}/high_school_chemistry_test.csv")
        rows = read_jsonl(
            Path(command("build_benchmark", "--mmlu", file, "--dataset", folder)["file"])
        )
        return [(row["task_id"], row["expected_output"], row["category"]) for row in rows]

    assert built("mmlu") == built("mmlu-headerless")


def test_a_download_builds_once_and_its_file_imports_to_the_same_fingerprint(hub):
    built = command("build_benchmark", "--download")
    file = Path(built["file"])
    first, rows = file.read_bytes(), read_jsonl(file)
    assert [row["expected_output"] for row in rows] == ["B", "B", "Mars", "Mars", "C"]
    assert rows[0]["input_text"] == " 1 + 1?\r\n"
    assert [row["task_id"] for row in rows[2:]] == ["triviaqa-tc_1", "triviaqa-tc_1~2", "arc-a1"]
    assert rows[2]["metadata"]["scoring_profile"] == "short_answer_qa"
    assert command("build_benchmark", "--download") == built | {"added": 0}
    assert (len(hub.asked), file.read_bytes()) == (3, first)
    assert command("import_tasks", file, "--dataset", "copy")["fingerprint"] == built["fingerprint"]


def test_a_missing_source_is_said_and_can_be_added_later(hub, capsys):
    assert command("build_benchmark", "--arc", hub.files["arc"])["tasks"] == 1
    assert "without MMLU and TriviaQA" in capsys.readouterr().err
    assert hub.asked == []
    built = command("build_benchmark", "--download")
    assert (built["tasks"], built["version"]) == (5, 2)


def test_a_broken_download_is_refused_and_not_kept(hub):
    whole = hub.files["arc"].read_bytes()
    hub.files["arc"].write_bytes(whole[:100])
    with pytest.raises(CommandError, match=r"ARC-Challenge.*not a whole Parquet file"):
        command("build_benchmark", "--download")
    hub.files["arc"].unlink()
    with pytest.raises(CommandError, match="HTTP 404"):
        command("build_benchmark", "--download")
    assert not Dataset.published.exists()
    hub.files["arc"].write_bytes(whole)
    assert command("build_benchmark", "--download")["tasks"] == 5


def test_an_unknown_subject_is_refused_and_not_filed_as_general(tmp_path):
    file = tmp_path / "cookery_test.csv"
    file.write_text("question,subject,A,B,C,D,answer\nWhat boils?,cookery,Ice,Tea,Ash,Tin,B\n")
    with pytest.raises(CommandError, match="row 2: 'cookery' is none of MMLU's"):
        command("build_benchmark", "--mmlu", file)


@pytest.mark.parametrize(
    ("key", "wanted", "others"),
    [
        ("mmlu", "data/test/anatomy_test.csv", "data/dev/anatomy_dev.csv auxiliary_train/race.csv"),
        ("mmlu", "all/test-0.parquet", "anatomy/test-0.parquet all/dev-0.parquet"),
        (
            "arc",
            "ARC-Challenge/ARC-Challenge-Test.jsonl",
            "ARC-Challenge/ARC-Challenge-Test.csv ARC-Easy/ARC-Easy-Test.jsonl README.txt",
        ),
        ("triviaqa", "qa/web-dev.json", "qa/verified-web-dev.json qa/web-train.json"),
    ],
)
def test_of_a_whole_download_only_the_right_split_is_taken(tmp_path, key, wanted, others):
    for name in (wanted, *others.split()):
        (tmp_path / key / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / key / name).touch()
    assert files_of(BENCHMARKS[key], [tmp_path / key]) == [tmp_path / key / wanted]
