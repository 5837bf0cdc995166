import pytest
from django.core.management import CommandError

from datasets.tasks.selectors import state_of
from tests.making import change, choice_row, command, make_dataset, make_run, row, run_jobs, verdict


@pytest.fixture
def dataset(db):
    return make_dataset([row("1", "", facts="Austen"), choice_row("2", "")])


def state(dataset, task_id):
    dataset.refresh_from_db()
    return state_of(dataset.tasks.get(task_id=task_id))


@pytest.mark.parametrize(
    ("task_id", "kind", "value"),
    [
        ("1", "accept_answer", {"text": "Austen"}),
        ("1", "known_wrong", {"text": "Eliot"}),
        ("1", "correct_key", {"text": "Eliot"}),
        ("2", "correct_key", {"text": "Mars"}),
        ("1", "add_fact_variant", {"text": "Jane"}),
        ("1", "set_flag", {"flag": "exclude_from_score", "reason": "Odd"}),
        ("1", "edit", {"category": "books", "metadata": {"source_dataset": "x"}}),
    ],
)
def test_publishing_the_reverse_brings_the_old_fingerprint_back(dataset, task_id, kind, value):
    change(dataset, task_id, kind, **value)
    assert [command("rollback", "quiz", 2)["drafted"] for _ in range(2)] == [1, 0]
    published = command("publish", "quiz")
    assert published["version"] == 3
    assert published["fingerprint"] == dataset.versions.get(number=1).fingerprint


def test_what_later_versions_added_survives(dataset):
    change(dataset, "1", "accept_answer", text="Mistake")
    change(dataset, "1", "accept_answer", text="Austen")
    change(dataset, "1", "set_flag", flag="ambiguous", reason="Which book?")
    command("rollback", "quiz", 2)
    command("publish", "quiz")
    assert state(dataset, "1").accepted == ("Jane Austen", "Austen")
    assert "ambiguous" in state(dataset, "1").quality_flags


def test_a_key_that_was_corrected_again_stays_and_is_named(dataset):
    change(dataset, "2", "correct_key", text="A")
    change(dataset, "2", "correct_key", text="C")
    done = command("rollback", "quiz", 2)
    assert (done["drafted"], done["kept"]) == (0, ["2 (reference)"])


def test_added_tasks_are_excluded(dataset):
    make_dataset([row("3", "")])
    command("rollback", "quiz", 2)
    command("publish", "quiz")
    assert [state(dataset, n).excluded for n in "123"] == [False, False, True]


def test_the_first_version_has_no_reverse(dataset):
    with pytest.raises(CommandError, match="nothing to roll back to"):
        command("rollback", "quiz", 1)


def test_rolling_back_from_the_page_restores_the_verdicts(curator, signed_in):
    run, client = make_run([choice_row("1", "B")]), signed_in(curator)
    change(run.dataset, "1", "correct_key", text="A")
    assert verdict(run, "1").value == "incorrect"
    for action in ("versions/2/roll-back", "draft/publish"):
        client.post(f"/datasets/{run.dataset_id}/{action}/")
        run_jobs()
    assert verdict(run, "1").value == "correct"
