import pytest

from datasets.tasks.selectors import each_task
from datasets.versions.drafts import draft_of
from datasets.versions.publishing import publish
from tests.datasets.versions.awkward import awkward_rows
from tests.making import change, choice_row, make_dataset, row


@pytest.fixture
def dataset(db):
    return make_dataset([row("1", "", facts="Austen"), choice_row("2", "")])


@pytest.fixture
def client(curator, signed_in):
    return signed_in(curator)


def opened(client, url):
    """The form's values, as a browser would send them back."""
    context = client.get(url).context
    values = {field.name: (field.value() or "").replace("\n", "\r\n") for field in context["form"]}
    return {**values, "seen": context["state"].digest, "reason": "Checked"}


def submit(client, url, **typed):
    return client.post(url, opened(client, url) | typed, follow=True).text


def url_of(dataset, task_id, verb):
    return f"/tasks/{dataset.tasks.get(task_id=task_id).pk}/{verb}/"


def published(dataset):
    publish(dataset=dataset, by=None)
    return [state for _, state in each_task(dataset)]


def test_references_key_facts_and_category_are_edited_through_the_draft(dataset, client):
    submit(client, url_of(dataset, "1", "edit"), also_accepted="Austen\r\nJ. A.", facts="")
    submit(client, url_of(dataset, "1", "edit"), category="books")
    submit(client, url_of(dataset, "2", "edit"), reference="C")
    one, two = published(dataset)
    assert (one.accepted, one.facts, one.category) == (
        ("Jane Austen", "Austen", "J. A."),
        "",
        "books",
    )
    assert two.accepted == ("C",)


def test_saving_an_untouched_form_drafts_nothing(db, client):
    dataset = make_dataset(awkward_rows())
    for task in dataset.tasks.all():
        answer = client.post(url := f"/tasks/{task.pk}/edit/", opened(client, url))
        assert answer.status_code == 302
    assert not draft_of(dataset)


def test_an_edit_does_not_silently_undo_a_colleagues(dataset, client):
    values = opened(client, url := url_of(dataset, "1", "edit"))
    change(dataset, "1", "accept_answer", text="Austen")
    assert "changed this task meanwhile" in client.post(url, values | {"facts": "Jane"}).text
    assert not draft_of(dataset)


def test_a_task_is_added_with_its_key_as_a_letter(dataset, client):
    url, task = f"/datasets/{dataset.pk}/add/", {"question": "Ocean?", "options": "Indian\nPacific"}
    assert "is none of" in submit(client, url, **task, reference="Dead Sea")
    assert "already has a task" in submit(client, url, **task, reference="A", task_id="1")
    submit(client, url, **task, reference="Pacific", task_id="3")
    assert published(dataset)[2].accepted == ("B",)


def test_replacing_excludes_the_old_task_and_links_the_new_one_to_it(dataset, client):
    url = url_of(dataset, "1", "replace")
    assert "Edit the task instead" in submit(client, url)
    submit(client, url, question="Who wrote Emma?")
    old, _, new = published(dataset)
    assert (old.excluded, new.excluded, new.facts) == (True, False, "Austen")
    assert "Replaces" in client.get(dataset.tasks.get(task_id=new.task_id).get_absolute_url()).text


def test_curators_write_guidelines_that_everyone_reads(dataset, client, viewer, signed_in):
    url, notes = f"/datasets/{dataset.pk}", {"description": "Books", "guidelines": "Surnames <do>"}
    assert signed_in(viewer).post(f"{url}/describe/", notes).status_code == 403
    client.post(f"{url}/describe/", notes)
    assert "Surnames &lt;do&gt;" in signed_in(viewer).get(f"{url}/about/").text
