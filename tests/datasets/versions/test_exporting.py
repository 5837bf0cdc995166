import pytest
from django.core.management import CommandError

from datasets.writing import CONTENT_TYPES
from tests.datasets.versions.awkward import awkward_rows
from tests.making import change, command, make_dataset, row
from tests.shared import shared


@pytest.fixture
def dataset(db):
    dataset = make_dataset(awkward_rows())
    change(dataset, "t0", "correct_key", text="['a', 'b']")
    change(dataset, "t1", "edit", expected_output="a<OR>b", references=[" "], category=" x ")
    change(dataset, "t2", "known_wrong", text="TRUE")
    change(dataset, "007", "edit", expected_output="C", references=["A"])
    change(dataset, "letters", "accept_answer", text="B")
    change(dataset, "t3", "set_flag", flag="time_sensitive", reason="Ünï,\r\n=it moves")
    return dataset


@pytest.mark.parametrize("format", CONTENT_TYPES)
def test_any_version_imports_again_with_its_fingerprint(dataset, tmp_path, format):
    for number in (1, dataset.version):
        file = tmp_path / f"v{number}.{format}"
        exported = command("export_tasks", "quiz", "--version", number, "--out", file)
        imported = command("import_tasks", file, "--dataset", f"copy{number}")
        assert imported["fingerprint"] == exported["fingerprint"]
        assert exported["fingerprint"] == dataset.versions.get(number=number).fingerprint
    again = command("import_tasks", file, "--dataset", "quiz")
    assert (again["added"], again["drafted"]) == (0, 0)


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_real_tasks_import_again_with_their_fingerprint(db, tmp_path, format):
    source = shared("data/mmlu-redux/mmlu_formal_logic.csv")
    first = command("import_tasks", source, "--dataset", "logic")
    command("export_tasks", "logic", "--out", file := tmp_path / f"logic.{format}")
    assert command("import_tasks", file, "--dataset", "copy")["fingerprint"] == first["fingerprint"]


def test_the_page_gives_curators_the_file_that_the_command_writes(
    curator, reviewer, signed_in, tmp_path
):
    url = f"/datasets/{make_dataset([row('1', '')]).pk}/versions/1/export/csv/"
    command("export_tasks", "quiz", "--out", tmp_path / "a.csv")
    assert signed_in(curator).get(url).getvalue() == (tmp_path / "a.csv").read_bytes()
    assert signed_in(reviewer).get(url).status_code == 403
    assert signed_in(curator).get(url.replace("/1/export", "/2/export")).status_code == 404


def test_a_version_that_does_not_exist_is_refused(db, tmp_path):
    make_dataset([row("1", "")])
    with pytest.raises(CommandError, match="has no version 4"):
        command("export_tasks", "quiz", "--version", 4, "--out", tmp_path / "a.csv")
