import pytest

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.trail.models import TrailEntry
from datasets.tasks.selectors import state_of, tasks_in
from datasets.versions import publishing
from datasets.versions.drafts import Edit, discard_changes, draft_changes, draft_of
from datasets.versions.publishing import publish
from tests.making import change, make_dataset, row, run_jobs

NEW = {"task_id": "3", "input_text": "Why?", "expected_output": "So"}


@pytest.fixture
def dataset(db):
    return make_dataset([row("1", ""), row("2", "")])


def accept(dataset, task_id, text):
    edit = Edit(dataset.tasks.get(task_id=task_id), "accept_answer", {"text": text})
    return draft_changes(dataset=dataset, edits=[edit], by=None)


def accepted(dataset, task_id, version=None):
    return state_of(dataset.tasks.get(task_id=task_id), version).accepted


def test_a_version_stores_what_changed_and_leaves_the_source_and_the_past_alone(dataset):
    accept(dataset, "1", "Austen")
    assert accepted(dataset, "1") == ("Jane Austen",)
    version = publish(dataset=dataset, by=None)
    assert accepted(dataset, "1") == ("Jane Austen", "Austen")
    assert accepted(dataset, "1", 1) == dataset.tasks.get(task_id="1").source.accepted
    assert (version.number, dataset.revisions.count(), draft_of(dataset).count()) == (2, 1, 0)
    assert version.fingerprint in TrailEntry.objects.latest("number").content


def test_the_fingerprint_follows_the_content_not_the_order_or_the_history(dataset):
    first = dataset.versions.get().fingerprint
    assert make_dataset([row("2", ""), row("1", "")], "b").versions.get().fingerprint == first
    assert change(dataset, "1", "correct_key", text="Eliot").fingerprint != first
    assert change(dataset, "1", "correct_key", text="Jane Austen").fingerprint == first


def test_a_draft_that_changes_nothing_is_not_published(dataset):
    accept(dataset, "1", "Jane  Austen")
    with pytest.raises(UserError, match="changes nothing"):
        publish(dataset=dataset, by=None)


@pytest.mark.parametrize(
    ("kind", "value", "why"),
    [
        ("edit", {"input_text": "New?"}, "cannot be edited"),
        ("edit", {"references": "one"}, "not a value"),
        ("edit", {"category": "c" * 201}, "longer than"),
        ("accept_answer", {"text": "a\0b"}, "NUL"),
        ("known_wrong", {"text": "Jane Austen"}, "no accepted answer"),
        ("set_flag", {"flag": "ambiguous"}, "needs a reason"),
        ("set_flag", {"flag": "odd", "reason": "x"}, "no quality flag"),
        ("add_task", {**NEW, "task_id": "1"}, "already has"),
    ],
)
def test_one_bad_edit_keeps_all_of_them_out_of_the_draft(dataset, kind, value, why):
    task = dataset.tasks.first()
    good = Edit(task, "edit", {"facts": "Austen"})
    bad = Edit(None if kind == "add_task" else task, kind, value)
    with pytest.raises(UserError, match=why):
        draft_changes(dataset=dataset, edits=[good, bad], by=None)
    assert not draft_of(dataset)


def test_rows_that_a_crash_left_stay_hidden_and_never_join_a_later_version(
    dataset, monkeypatch, viewer, signed_in
):
    accept(dataset, "1", "Lost")
    draft_changes(dataset=dataset, edits=[Edit(None, "add_task", NEW)], by=None)
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "_show", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            publish(dataset=dataset, by=None)
    hidden = dataset.tasks.get(task_id="3")
    assert (tasks_in(dataset).count(), accepted(dataset, "1")) == (2, ("Jane Austen",))
    assert signed_in(viewer).get(hidden.get_absolute_url()).status_code == 404

    discard_changes(dataset=dataset, changes=draft_of(dataset), by=None)
    version = change(dataset, "2", "accept_answer", text="Kept")
    clean = make_dataset([row("1", ""), row("2", "", references=["Jane Austen", "Kept"])], "clean")
    assert version.fingerprint == clean.versions.get().fingerprint
    assert (tasks_in(dataset).count(), accepted(dataset, "1")) == (2, ("Jane Austen",))


def test_a_change_discarded_during_publishing_is_not_published(dataset):
    class Meddling(Progress):
        def show(self, *, new_stage):
            discard_changes(dataset=dataset, changes=draft_of(dataset), by=None)

    accept(dataset, "1", "Austen")
    with pytest.raises(UserError, match="changed the draft"):
        publish(dataset=dataset, by=None, progress=Meddling())
    assert accepted(dataset, "1") == ("Jane Austen",)


def test_a_publish_job_that_runs_twice_leaves_a_newer_draft_alone(dataset):
    for text in ("Austen", "Too new"):
        accept(dataset, "1", text)
        running.start("publish", dataset_pk=dataset.pk, after=1, note="")
        run_jobs()
    assert (dataset.versions.count(), draft_of(dataset).count()) == (2, 1)
