import pytest
from django.core.management import CommandError

from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import each_task, find_dataset
from datasets.versions.drafts import draft_of
from tests.making import change, command, write_jsonl
from tests.shared import shared

pytestmark = pytest.mark.django_db


def task(number, answer="Paris", **fields):
    return {"task_id": f"t{number}", "question": f"Question {number}?", "answer": answer, **fields}


@pytest.fixture
def import_rows(tmp_path):
    def import_rows(*files, dataset="quiz", options=()):
        paths = [write_jsonl(tmp_path / f"file{n}.jsonl", rows) for n, rows in enumerate(files, 1)]
        return command("import_tasks", *paths, "--dataset", dataset, *options)

    return import_rows


def test_the_same_file_twice_adds_nothing(import_rows):
    first = import_rows([task(1), task(2)])
    again = import_rows([task(1), task(2)])
    assert (first["tasks"], first["version"], first["added"]) == (2, 1, 2)
    assert again == {**first, "added": 0}


def test_more_tasks_make_a_new_version_and_the_old_one_stays(import_rows):
    first = import_rows([task(1)])
    second = import_rows([task(1), task(2)])
    assert (second["tasks"], second["version"]) == (2, 2)
    assert second["fingerprint"] != first["fingerprint"]
    assert [state.task_id for _, state in each_task(find_dataset("quiz"), 1)] == ["t1"]


def test_the_fingerprint_follows_content_and_not_order_or_name(import_rows):
    one = import_rows([task(1), task(2)], dataset="one")
    shuffled = import_rows([task(2)], [task(1)], dataset="two")
    other_key = import_rows([task(1), task(2, "Rome")], dataset="three")
    assert one["fingerprint"] == shuffled["fingerprint"] != other_key["fingerprint"]


def test_a_known_id_with_another_question_refuses_the_whole_import(import_rows):
    import_rows([task(1)])
    with pytest.raises(CommandError, match=r"file1.jsonl, row 2: .*another question"):
        import_rows([task(2), task(1, question="Something else?")])
    assert Task.objects.count() == 1


def test_bad_rows_can_be_skipped(import_rows):
    import_rows([task(1)])
    rows = [task(2), task(1, question="Something else?"), task(3, answer="")]
    done = import_rows(rows, options=["--skip-bad-rows"])
    assert (done["tasks"], done["skipped"]) == (2, 2)


def test_a_bad_row_in_one_file_keeps_every_file_out(import_rows):
    with pytest.raises(CommandError, match=r"file2.jsonl, row 2"):
        import_rows([task(1)], [task(2), task(3, answer="")])
    assert not Dataset.objects.exists()


def test_one_id_for_two_tasks_across_files_is_refused_and_leaves_no_dataset(import_rows):
    with pytest.raises(CommandError, match=r"belongs to another task in file1.jsonl, row 1"):
        import_rows([task(1)], [task(1, question="Something else?")])
    assert not Dataset.published.exists()


def test_a_question_that_repeats_across_files_is_kept_each_time(import_rows):
    repeated = {"question": "Which is true?", "answer": "This"}
    files = [[repeated, repeated], [repeated, {"question": "Other?", "answer": "That"}]]
    assert import_rows(*files)["tasks"] == 4
    assert import_rows(*files)["added"] == 0


def test_a_repeated_question_in_a_later_file_is_a_new_task_and_no_edit(import_rows):
    import_rows([{"question": "Which is true?", "answer": "This", "category": "logic"}])
    later = [{"question": "Which is true?", "answer": "This", "category": "law"}]
    assert (import_rows(later)["tasks"], import_rows(later)["tasks"]) == (2, 2)
    assert not draft_of(find_dataset("quiz")).exists()


def test_another_key_for_a_known_task_waits_in_the_draft(import_rows):
    first = import_rows([task(1)])
    for _ in range(2):
        done = import_rows([task(1, "Rome")])
    assert (done["drafted"], done["fingerprint"]) == (1, first["fingerprint"])
    assert [c.value["expected_output"] for c in draft_of(find_dataset("quiz"))] == ["Rome"]


def test_the_source_file_again_does_not_undo_a_curators_work(import_rows):
    import_rows([task(1)])
    change(find_dataset("quiz"), "t1", "correct_key", text="Rome")
    assert import_rows([task(1)])["drafted"] == 0


def test_unknown_columns_are_kept_as_metadata(import_rows):
    import_rows([task(1, owner="finance")])
    assert Task.objects.get().metadata == {"owner": "finance"}


def test_every_mmlu_redux_file_imports_as_it_is():
    files = sorted(shared("data/mmlu-redux").glob("*.csv"))
    assert command("import_tasks", *files, "--dataset", "redux")["tasks"] == 3200
    assert set(Task.objects.values_list("expected_output", flat=True)) == set("ABCD")
