import pytest
from django.db import connection

from review.reporting.results import bands, metric_index
from tests.making import change, choice_row, make_run, row, run_jobs
from tests.review.api.calling import Api, refusal, task_ids
from tests.review.reviewing.queue.making import make_blind, result

STARS = {"a": 3, "b": 5, "c": -1, "d": None, "e": 4}


@pytest.fixture
def run(db):
    rows = [row(name, "Jane Austen", **{"Star Rating": stars}) for name, stars in STARS.items()]
    return make_run(rows, similarity="lexical", metric_columns=("Star Rating",))


@pytest.fixture
def listed(run, signed_in, reviewer):
    client = signed_in(reviewer)

    def listed(**query):
        page = client.get(f"/runs/{run.pk}/results/", {"metric": "Star Rating", **query})
        return "".join(task.task_id for _, task in page.context["lines"])

    return listed


@pytest.mark.parametrize("few", [0, 2000])
def test_an_imported_metric_sorts_and_filters(run, listed, reviewer, monkeypatch, few):
    monkeypatch.setattr(bands, "FEW", few)
    assert (listed(sort="metric"), listed(sort="-metric", low=3.5)) == ("caeb", "be")
    assert (listed(low=3, high=5), listed(high=0), listed(low=4, q="book e")) == ("abe", "c", "e")
    api, address = Api(reviewer), f"runs/{run.pk}/results/"
    assert task_ids(api.all(address, metric="Star Rating", low=4, limit=1)) == ["b", "e"]
    assert "Star Rating" in refusal(api.send("get", address, {"metric": "Star Ratings"}))[1]
    make_blind(result(run, "b"))
    assert (listed(sort="metric"), listed(low=4)) == ("cae", "e")


def test_a_metric_follows_a_new_version(run, listed):
    assert listed(metric="exact_match", high=0.5) == ""
    change(run.dataset, "c", "correct_key", text="George Eliot")
    assert listed(metric="exact_match", high=0.5) == "c"
    assert listed(metric="exact_match", sort="metric") == "cabde"


def test_a_large_runs_metric_is_indexed_by_a_job(run, listed, viewer, signed_in, monkeypatch):
    monkeypatch.setattr(metric_index, "AT_ONCE", 2)
    address = f"runs/{run.pk}/results/?metric=Star+Rating"
    assert "being updated" in signed_in(viewer).get(f"/{address}").text
    assert Api(viewer).send("get", address).status_code == 409
    run_jobs()
    assert listed(low=5) == "b"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")
def test_a_filter_on_a_metric_costs_the_same_in_a_larger_run(db):
    def steps(size):
        rows = [choice_row(str(n), "B", rank=n) for n in range(size)]
        run = make_run(rows, dataset=f"of-{size}", metric_columns=("rank",))
        band, taken = bands.Band.of(run, {"metric": "rank", "low": size - 2}), []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        assert len(band.narrow(run.verdict_set.all()).order_by("position")[:51]) == 2
        assert len(band.in_order(run.verdict_set.all(), "-")[:51]) == 2
        connection.connection.set_progress_handler(None, 0)
        return len(taken)

    assert steps(200) < steps(10) * 1.5
