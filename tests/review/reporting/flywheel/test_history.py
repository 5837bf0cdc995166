import pytest

from datasets.versions.publishing import publish
from review.reporting.flywheel.history import turns_of
from tests.making import change, choice_row, command, decide, row
from tests.review.curation.proposals.making import run_of

pytestmark = pytest.mark.django_db


def test_each_version_shows_what_it_brought(reviewer, viewer, signed_in):
    rows = [
        row("alias", "A Lady"),
        row("wrong", "Dickens"),
        choice_row("key", "C"),
        row("out", "x"),
    ]
    run = run_of(*rows)
    decide(reviewer, run, "alias", "correct")
    decide(reviewer, run, "wrong", "incorrect")
    change(run.dataset, "alias", "accept_answer", text="A Lady")
    change(run.dataset, "key", "correct_key", text="C")
    run_of(*rows)
    change(run.dataset, "out", "set_flag", flag="exclude_from_score", reason="Vague")
    assert [
        (t.answers_added, t.keys_corrected, t.tasks_excluded, t.reviews_saved, t.agreement)
        for t in turns_of(run.dataset)
    ] == [(0, 0, 0, 0, 0.5), (1, 0, 0, 0, 1), (0, 1, 0, 1, 1), (0, 0, 1, 0, 1)]
    assert "Keys corrected" in signed_in(viewer).get(f"/datasets/{run.dataset_id}/flywheel/").text


def test_a_rollback_takes_its_counts_back():
    dataset = run_of(row("alias", "x"), choice_row("key", "C")).dataset
    change(dataset, "alias", "accept_answer", text="A Lady")
    change(dataset, "key", "correct_key", text="C")
    for number in (2, 3):
        command("rollback", dataset.name, number)
    publish(dataset=dataset, by=None)
    last = turns_of(dataset)[-1]
    assert (last.answers_added, last.keys_corrected) == (-1, -1)
