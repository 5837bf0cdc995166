import pytest

from datasets.tasks.selectors import state_of
from datasets.versions.drafts import Edit, draft_changes, draft_of
from tests.making import make_dataset, make_run, row, run_jobs, verdict

EXCLUDE = {"flag": "exclude_from_score", "reason": "Two authors"}


@pytest.fixture
def run(db):
    return make_run([row("1", "Jane Austen"), row("2", "Dickens")], similarity="lexical")


@pytest.fixture
def client(curator, signed_in):
    return signed_in(curator)


def flag(client, dataset, task_id):
    return client.post(
        f"/tasks/{dataset.tasks.get(task_id=task_id).pk}/flag/", EXCLUDE, follow=True
    )


def stamp(client, dataset):
    return {"stamp": client.get(f"/datasets/{dataset.pk}/draft/").context["stamp"]}


def test_an_exclusion_counts_only_once_it_is_published(run, client):
    dataset = run.dataset
    assert "Look over and publish" in flag(client, dataset, "2").text
    assert verdict(run, "2").value == "incorrect"
    client.post(
        f"/datasets/{dataset.pk}/draft/publish/", {"note": "Tidy", **stamp(client, dataset)}
    )
    run_jobs()
    assert verdict(run, "2").value == "excluded"
    assert dataset.versions.get(number=2).note == "Tidy"
    assert "Two authors" in client.get(f"/datasets/{dataset.pk}/?flag=exclude_from_score").text
    assert "quiz" in client.get("/datasets/").text


@pytest.mark.parametrize("action", ["publish", "discard"])
def test_a_draft_that_moved_since_it_was_shown_is_left_alone(run, client, action):
    flag(client, run.dataset, "1")
    seen = stamp(client, run.dataset)
    flag(client, run.dataset, "2")
    page = client.post(f"/datasets/{run.dataset_id}/draft/{action}/", seen, follow=True)
    run_jobs()
    assert "changed the draft meanwhile" in page.text
    assert draft_of(run.dataset).count() == 2


def test_one_task_or_the_whole_draft_can_be_discarded(run, client):
    dataset = run.dataset
    flag(client, dataset, "1")
    flag(client, dataset, "2")
    client.post(f"/datasets/{dataset.pk}/draft/discard/{draft_of(dataset)[0].pk}/")
    assert [change.task.task_id for change in draft_of(dataset)] == ["2"]
    client.post(f"/datasets/{dataset.pk}/draft/discard/", stamp(client, dataset))
    assert not draft_of(dataset)
    assert not state_of(dataset.tasks.get(task_id="2")).excluded


def test_the_draft_shows_which_change_can_no_longer_be_published(run, client):
    new = Edit(None, "add_task", {"task_id": "3", "input_text": "Why?", "expected_output": "So"})
    draft_changes(dataset=run.dataset, edits=[new], by=None)
    make_dataset([row("3", "")])
    assert "imported meanwhile" in client.get(f"/datasets/{run.dataset_id}/draft/").text


def test_a_flag_needs_a_reason_and_a_curator(run, client, reviewer, signed_in):
    url = f"/tasks/{run.dataset.tasks.first().pk}/flag/"
    assert client.post(url, {**EXCLUDE, "reason": " "}).status_code == 400
    assert signed_in(reviewer).post(url, EXCLUDE).status_code == 403
    assert not draft_of(run.dataset)
