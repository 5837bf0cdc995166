import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from capbench_site.core.progress import Progress
from capbench_site.jobs.models import Job
from datasets.browsing import views
from datasets.search import fulltext, indexing
from datasets.versions.drafts import draft_of
from tests.making import change, choice_row, make_dataset, row, run_jobs

AMBIGUOUS = {"flag": "ambiguous", "reason": "Which edition?"}


@pytest.fixture
def dataset(db):
    return make_dataset(
        [
            row("emma", "", question="Who wrote Emma?", category="books"),
            row("b", "", "Émile Zola", "Who wrote Germinal, not Emma?", category="books"),
            row("c", "", "北京", "中国的首都是哪里？", metadata={"source_dataset": "atlas"}),
            choice_row("d", "", category="sky"),
        ]
    )


@pytest.fixture
def client(curator, signed_in):
    return signed_in(curator)


@pytest.fixture
def found(dataset, client):
    def found(**query):
        lines = client.get(dataset.get_absolute_url(), query).context["lines"]
        return [task.task_id for task, *_ in lines]

    return found


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({}, ["emma", "b", "c", "d"]),
        ({"q": "WROTE germ"}, ["b"]),
        ({"q": "emile"}, ["b"]),
        ({"q": "首都"}, ["c"]),
        ({"q": "saturn"}, ["d"]),
        ({"q": "%' --"}, []),
        ({"q": "zola", "category": "sky"}, []),
        ({"category": "(none)"}, ["c"]),
        ({"source": "atlas"}, ["c"]),
        ({"kind": "multiple_choice"}, ["d"]),
        ({"page": "9"}, []),
    ],
)
def test_tasks_are_found_by_words_and_facets(found, query, ids):
    assert found(**query) == ids


def test_a_search_finds_the_same_where_sqlite_lacks_its_index(found, monkeypatch):
    if connection.vendor == "sqlite":
        monkeypatch.setitem(fulltext.INDEXES, "datasets_taskwords", "absent")
    assert found(q="WROTE germ", category="books") == ["b"]
    assert found(q="wh") == []


def test_filters_and_their_counts_follow_the_current_version(dataset, found, client):
    found()
    change(dataset, "emma", "edit", category="sky", expected_output="Eliot", references=[])
    assert (found(category="books"), found(category="sky")) == (["b"], ["emma", "d"])
    assert (found(q="austen"), found(q="eliot")) == ([], ["emma"])
    change(dataset, "emma", "edit", category="books")
    change(dataset, "d", "set_flag", **AMBIGUOUS)
    make_dataset([row("e", "", category="sky")])
    assert found(category="sky") == ["d", "e"]
    assert found(flag="ambiguous") == found(q="edition") == ["d"]
    assert "books (2)" in client.get(dataset.get_absolute_url()).text


def test_a_search_reads_only_the_tasks_that_it_shows(found):
    found()
    with CaptureQueriesContext(connection) as queries:
        found(q="wrote", category="books")
    reads = [query["sql"] for query in queries if 'FROM "datasets_task"' in query["sql"]]
    assert reads
    assert all('"id" IN' in sql or '"task_id" =' in sql for sql in reads)


def test_indexing_that_was_cut_short_starts_over(dataset, found):
    class Dying(Progress):
        def advance(self, count=1):
            raise MemoryError

    with pytest.raises(MemoryError):
        indexing.index_of(dataset, Dying())
    assert found(q="wrote") == ["emma", "b"]
    assert indexing.last_indexed(dataset).counts["category"]["books"] == 2


def test_a_large_dataset_can_be_paged_while_the_worker_indexes_it(found, monkeypatch):
    monkeypatch.setattr(views, "INDEXED_AT_ONCE", 1)
    assert len(found()) == len(found()) == 4
    assert Job.objects.filter(kind="index_tasks").count() == 1
    run_jobs()
    assert found(q="zola") == ["b"]


def test_selected_tasks_or_all_that_match_are_flagged_once(dataset, client):
    url = f"/datasets/{dataset.pk}/flag/"
    stranger = make_dataset([row("x", "")], "other").tasks.get()
    selected = [dataset.tasks.get(task_id="emma").pk, stranger.pk, "x"]
    client.post(url, {**AMBIGUOUS, "task": selected, "scope": "selected"})
    assert [drafted.task.task_id for drafted in draft_of(dataset)] == ["emma"]
    client.post(url, {**AMBIGUOUS, "scope": "matching", "shown": "category=books&page=3"})
    run_jobs()
    assert [drafted.task.task_id for drafted in draft_of(dataset)] == ["emma", "b"]
