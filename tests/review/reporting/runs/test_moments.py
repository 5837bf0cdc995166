import pytest

from datasets.versions.drafts import Edit, draft_changes
from datasets.versions.publishing import publish
from review.ledger.verdicts import moments
from review.reviewing.audits import settling
from tests.making import command
from tests.review.api.calling import Api
from tests.review.reporting.comparing.making import run_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def half_applied():
    """Two wrong answers are excluded, and no worker has carried that to the verdicts."""
    old, new = run_of("++++", "old"), run_of("--++", "new")
    flag = {"flag": "exclude_from_score", "value": True, "reason": "Stale"}
    edits = [Edit(task, "set_flag", flag) for task in old.dataset.tasks.order_by("pk")[:2]]
    draft_changes(dataset=old.dataset, edits=edits, by=None)
    publish(dataset=old.dataset, by=None)
    return old, new


def test_the_api_finishes_a_publish_before_it_gives_a_figure(half_applied, viewer):
    old, new = half_applied
    api = Api(viewer)
    assert api.get(f"runs/{old.pk}/compare/{new.pk}/")["difference"] == 0
    found = api.get(f"runs/{new.pk}/summary/")
    assert (found["version"], found["excluded"], found["adjudicated_rate"]) == (2, 2, 1)
    assert command("summary", "new")["excluded"] == 2


def test_pages_show_no_figure_while_a_worker_is_at_it(half_applied, signed_in, viewer, monkeypatch):
    monkeypatch.setattr(moments.running, "run", lambda pk: None)  # as when another holds the job
    monkeypatch.setattr(settling, "PATIENCE", 0)
    old, new = half_applied
    for path in (
        "/",
        f"/runs/{new.pk}/",
        f"/runs/{new.pk}/audits/",
        f"/compare/?run={old.pk}&run={new.pk}",
    ):
        page = signed_in(viewer).get(path).text
        assert ("being updated" in page, "50.0%" in page) == (True, False), path
