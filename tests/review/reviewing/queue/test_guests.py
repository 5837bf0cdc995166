import re

from datasets.access.granting import set_grant, set_restricted
from review.ledger.decisions.models import Decision
from review.reviewing.queue.assignments import assign
from review.reviewing.queue.models import Lease
from tests.making import person
from tests.review.reviewing.queue.making import result, ruling, send, work_through, wrong_run


def test_a_guest_meets_only_the_cases_that_they_are_given(db, signed_in):
    guest, run = person("guest"), wrong_run(4, name="secret-run")
    client, theirs, other = signed_in(guest), result(run, "t1").pk, result(run, "t0").pk
    assert "data-result" not in send(client, "load", want=3).text
    assign(run=run, people=[guest], category="odd", by=None)

    page = client.get(f"/review/?run={run.pk}").text + send(client, "load", "mine=no", want=3).text
    assert re.findall('data-task-id="(.*?)"', page) == ["t1", "t3"]
    assert "<strong>2</strong> left" in page
    assert not re.search(r'secret-run|href="/(runs|results|tasks)/|data-do="filters"', page)

    for action in ("decide", "skip", "unskip", "reopen", "propose", "undo"):
        assert send(client, action, **ruling(other, text="Bronte", show="true")).status_code == 404
    assert client.get(f"/review/results/{other}/").status_code == 404
    send(client, "load", holding=other)
    assert Lease.objects.count() == 2
    send(client, "decide", **ruling(theirs))
    assert Decision.objects.get().by == guest
    assert "Miss Bronte" in send(client, "reopen", result=theirs).text


def test_the_share_of_someone_who_loses_access_goes_to_the_rest(reviewer, viewer):
    run = wrong_run(4)
    set_restricted(dataset=run.dataset, restricted=True, by=None)
    for member in (reviewer, viewer):
        set_grant(dataset=run.dataset, to=member, role="reviewer", by=None)
    assign(run=run, people=[reviewer, viewer], by=None)
    assert len(work_through(reviewer)) == 2
    set_grant(dataset=run.dataset, to=viewer, role=None, by=None)
    assert len(work_through(reviewer)) == 2
