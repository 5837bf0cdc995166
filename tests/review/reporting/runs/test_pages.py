from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluation.runs.models import Run
from tests.making import choice_row, command, decide, make_run, row, run_jobs, verdict
from tests.review.reviewing.audits.making import audit_of, judge, quiz


def test_the_list_says_what_to_do_when_empty_and_shows_rates_when_not(signed_in, viewer):
    client = signed_in(viewer)
    assert "No runs yet" in client.get("/").text
    make_run([choice_row("a", "B"), choice_row("b", "C")], name="<b>bold</b>")
    page = client.get("/").text
    assert "&lt;b&gt;bold&lt;/b&gt;" in page
    assert "50.0%" in page


def test_a_curator_scores_a_run_again_from_its_page(signed_in, curator):
    run = make_run([row("a", "That novel was written by Jane Austen, long ago.")])
    client = signed_in(curator)
    form = {"profile": "short_answer_qa", "similarity": "lexical", "version": 1}
    refused = client.post(f"/runs/{run.pk}/rescore/", form | {"threshold": 7})
    assert "less than or equal to 1" in refused.text
    job_page = client.post(f"/runs/{run.pk}/rescore/", form).url
    run_jobs()
    assert client.get(job_page).url == run.get_absolute_url()
    assert verdict(run, "a").passed is False
    assert "Earlier scores" in client.get(verdict(run, "a").result.get_absolute_url()).text


def test_the_list_shows_a_sign_off_and_when_its_figures_have_moved(signed_in, reviewer):
    run, client = quiz(20), signed_in(reviewer)
    judge(reviewer, run, audit_of(run, size=10))
    assert "Signed off" not in client.get("/").text
    command("sign_off", run.name)
    audit_of(run, size=5)
    page = client.get("/").text
    assert ("Signed off<" in page, "not audited" in page) == (True, False)
    decide(reviewer, run, "t0", "incorrect")
    assert "Signed off, since changed" in client.get("/").text


def test_the_list_takes_the_same_queries_for_more_runs_and_reads_no_verdict(signed_in, reviewer):
    client, counts = signed_in(reviewer), []
    for shift in range(2):
        run = quiz(10, shift=shift)
        judge(reviewer, run, audit_of(run, size=5))
        client.get("/")
        with CaptureQueriesContext(connection) as queries:
            client.get("/")
        counts.append(len(queries))
        assert not [query for query in queries if "review_verdict" in query["sql"]]
    assert counts[0] == counts[1]


def test_archived_runs_are_listed_apart(signed_in, viewer):
    client = signed_in(viewer)
    Run.objects.filter(pk=quiz(2, name="shelved").pk).update(archived=True)
    assert "shelved" not in client.get("/").text
    assert "shelved" in client.get("/?archived=yes").text
