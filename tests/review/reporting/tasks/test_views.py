import pytest

from datasets.versions.flagging import Mark, flag_tasks
from review.ledger.verdicts.blind import hold_blind
from tests.making import change, make_run, row


@pytest.fixture
def task(db):
    make_run(
        [row("1", "Charles Dickens", metadata={"source_dataset": "library"})],
        "first",
        similarity="lexical",
    )
    return make_run([row("1", "Miss Austen")], "second", similarity="lexical").dataset.tasks.get()


def test_a_task_shows_its_provenance_its_history_and_every_answer(task, curator, viewer, signed_in):
    change(task.dataset, "1", "correct_key", by=curator, text="George Eliot")
    page = signed_in(viewer).get(task.get_absolute_url()).text
    assert '<del class="text">Jane Austen</del><ins class="text">George Eliot</ins>' in page
    for shown in ("Charles Dickens", "Miss Austen", "library", "published by <bdi>curator"):
        assert shown in page


def test_a_blind_case_and_the_draft_are_for_curators_only(task, curator, reviewer, signed_in):
    blind = task.results.get(run__name="second")
    hold_blind(dataset_pk=task.dataset_id, results=[blind], holder="audit:1")
    flag_tasks(
        dataset=task.dataset,
        tasks=[task],
        mark=Mark(flag="ambiguous", reason="Not sure yet"),
        by=curator,
    )
    theirs, ours = (signed_in(who).get(task.get_absolute_url()).text for who in (reviewer, curator))
    assert "Charles Dickens" in theirs
    for hidden in ("Miss Austen", "Not sure yet"):
        assert (hidden in theirs, hidden in ours) == (False, True)
