import pytest
from django.core.management import CommandError

from datasets.tasks.models import Dataset
from evaluation.runs.models import Result, Run
from tests.making import change, choice_row, command, make_dataset, read_jsonl, row, write_jsonl

pytestmark = pytest.mark.django_db

ROWS = [choice_row("a", "B"), choice_row("b", "C"), choice_row("c", "Jupiter")]


@pytest.fixture
def import_rows(tmp_path):
    def import_rows(rows, name, *options):
        path = write_jsonl(tmp_path / "answers.jsonl", rows)
        return command("import_run", path, "--name", name, *options)

    return import_rows


def test_a_file_brings_its_own_tasks_and_is_scored_and_queued(import_rows):
    done = import_rows(ROWS, "first")
    assert (done["dataset"], done["results"], done["queued"]) == ("first", 3, 1)
    assert done["pass_rate"] == pytest.approx(2 / 3)


def test_a_file_with_a_bad_row_imports_nothing_and_names_the_row(import_rows):
    with pytest.raises(CommandError, match=r"answers.jsonl, row 2: "):
        import_rows([ROWS[0], {**ROWS[1], "input_text": ""}, ROWS[2]], "first")
    assert not Dataset.objects.exists()
    assert not Run.objects.exists()


def test_the_same_file_twice_adds_nothing(import_rows):
    assert import_rows(ROWS, "first") == import_rows(ROWS, "first")
    assert (Run.objects.count(), Result.objects.count(), Dataset.objects.count()) == (1, 3, 1)


def test_other_answers_under_a_taken_name_are_refused(import_rows):
    import_rows(ROWS, "first")
    with pytest.raises(CommandError, match="already a run called 'first'"):
        import_rows([{**r, "response": "A"} for r in ROWS], "first")
    assert Result.objects.filter(response="A").count() == 0


def test_a_run_joins_the_dataset_with_exactly_its_tasks(import_rows):
    import_rows(ROWS, "first")
    assert import_rows(ROWS[::-1], "shuffled")["dataset"] == "first"
    assert import_rows(ROWS[:2], "fewer")["dataset"] == "fewer"
    other_key = [*ROWS[:2], choice_row("c", "A", key="A")]
    assert import_rows(other_key, "other-key")["dataset"] == "other-key"


def test_it_still_joins_after_a_curator_corrected_a_key(import_rows):
    import_rows(ROWS, "first")
    change(Dataset.objects.get(), "b", "correct_key", text="C")
    done = import_rows(ROWS, "second")
    assert (done["dataset"], done["version"], done["pass_rate"]) == ("first", 2, 1.0)


def test_an_id_or_a_question_is_enough_for_a_known_dataset(import_rows):
    make_dataset([{k: v for k, v in r.items() if k != "response"} for r in ROWS])
    by_id = [{"task_id": r["task_id"], "response": "B"} for r in ROWS]
    by_question = [{"question": f" {ROWS[1]['input_text']} ", "response": "B"}]
    assert import_rows(by_id, "by-id")["dataset"] == "quiz"
    assert import_rows(by_question, "by-question", "--dataset", "quiz")["results"] == 1
    assert Result.objects.get(run__name="by-question").task.task_id == "b"


def test_every_row_that_fits_no_task_is_listed(import_rows):
    import_rows(ROWS, "first")
    rows = [ROWS[0], {**ROWS[1], "input_text": "Another question?"}, choice_row("z", "B")]
    with pytest.raises(CommandError, match=r"(?s)row 2: .*another question.*row 3: .*no task 'z'"):
        import_rows(rows, "second", "--dataset", "first")
    assert not Run.objects.filter(name="second").exists()
    assert import_rows(rows, "second", "--dataset", "first", "--skip-bad-rows")["results"] == 1


def test_a_failed_call_is_unscored_and_an_empty_answer_is_wrong(import_rows):
    done = import_rows([choice_row("a", "B"), choice_row("b", None), choice_row("c", "")], "first")
    assert (done["unscored"], done["pass_rate"], done["adjudicated_rate"]) == (1, 0.5, 0.5)


def test_unknown_columns_stay_with_their_own_run(import_rows, tmp_path):
    import_rows([choice_row("a", "B", temperature=0.2, latency_ms=130)], "first")
    import_rows([choice_row("a", "B")], "second")
    exported = {}
    for name in ("first", "second"):
        command("export", name, "--out", tmp_path / "out.jsonl")
        (exported[name],) = read_jsonl(tmp_path / "out.jsonl")
    assert (exported["first"]["metadata"]["temperature"], exported["first"]["latency_ms"]) == (
        0.2,
        130,
    )
    assert exported["second"]["metadata"] == {}


def test_a_column_for_each_model_gives_a_run_each(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text("question,answer,alpha,beta\nOne?,Paris,Paris,Rome\nTwo?,Oslo,Oslo,Oslo\n")
    done = command("import_run", path, "--name", "x", "--map", "response=alpha,beta")
    assert done["runs"] == ["x-alpha", "x-beta"]
    assert [command("summary", name)["pass_rate"] for name in done["runs"]] == [1.0, 0.5]


def test_with_no_encoder_nothing_is_stored_and_the_way_on_is_named(import_rows, tmp_path):
    rows = [row("a", "It was Austen.")]
    (tmp_path / "empty").mkdir()
    with pytest.raises(CommandError, match="lexical"):
        import_rows(rows, "first", "--encoder", tmp_path / "empty")
    assert not Dataset.objects.exists()
    assert import_rows(rows, "first", "--similarity", "lexical")["results"] == 1


def test_whole_number_ids_still_match_after_pandas_gave_them_a_point(import_rows):
    make_dataset([row("1", None), row("2", None), row("2.0", None)])
    answers = [{"id": 1.0, "response": "first"}, {"id": "2.0", "response": "second"}]
    import_rows(answers, "saved", "--dataset", "quiz")
    assert dict(Result.objects.values_list("task__task_id", "response")) == {
        "1": "first",
        "2.0": "second",
    }
