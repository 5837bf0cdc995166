from datetime import timedelta

from django.utils import timezone

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail.models import TrailEntry
from tests.making import decide, run_jobs
from tests.review.reviewing.audits.making import quiz


def test_the_trail_is_filtered_by_who_what_and_when(curator, reviewer, signed_in):
    first, second, client = quiz(5), quiz(5, name="<second>"), signed_in(curator)
    decide(reviewer, first, "t2", "incorrect")
    decide(curator, second, "t3", "correct")

    def found(**query):
        return [(e.actor, e.action) for e in client.get("/trail/", query).context["page"].rows]

    today, decided = timezone.localdate(), ("curator", "decisions.made")
    assert found()[:2] == found(action="decisions.made") == [decided, ("reviewer", decided[1])]
    assert found(actor="curator") == [decided]
    assert found(subject=f"run:{second.pk}", action="decisions.made") == [decided]
    assert found(since=today - timedelta(1), until=today) == found(until="9999-12-31") == found()
    assert found(since=today + timedelta(1)) == found(until="0001-01-01") == []
    assert "Enter a valid date" in client.get("/trail/?since=soon").text
    assert "&lt;second&gt;" in client.get("/trail/").text
    assert signed_in(reviewer).get("/trail/").status_code == 403


def test_the_page_verifies_the_trail(curator, signed_in):
    quiz(5)
    client = signed_in(curator)
    waiting = client.post("/trail/verify/").url
    run_jobs()
    assert "The audit trail verifies" in client.get(waiting, follow=True).text
    TrailEntry.objects.filter(number=2).update(content="not JSON")
    waiting = client.post("/trail/verify/").url
    running.run(Job.objects.latest("pk").pk)
    assert "Entry 2 was edited" in client.get(waiting).text
    assert "not JSON" in client.get("/trail/").text
