import pytest

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.access.granting import set_restricted
from datasets.tasks.models import Dataset
from evaluation.llm.endpoints import add_endpoint, remove_endpoint
from review.reviewing.judge.counts import judge_counts
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.prompts import set_rubric
from tests.llm_server import error
from tests.making import decide, run_jobs, verdict
from tests.review.reviewing.judge.making import flagged_run, judge, ruling

pytestmark = pytest.mark.django_db


def test_a_curator_sees_the_cost_before_anything_is_sent(llm, curator, signed_in):
    llm.answer = ruling()
    run, client = flagged_run(5, model="wise"), signed_in(curator)
    url, form = f"/runs/{run.pk}/judge/ask/", {"model": "wise", "limit": 2}
    page = client.post(url, form).text
    assert "<strong>2</strong>" in page
    assert "its own answers" in page
    assert not Job.objects.filter(kind="judge").exists()
    client.post(url, {**form, "confirmed": "yes"})
    run_jobs()
    Job.objects.filter(kind="judge").update(state="running")  # as a crash at its very end leaves it
    running.run(Job.objects.get(kind="judge").pk)
    assert judge_counts(run)["judged"] == len(llm.requests) == 2


def test_a_missing_key_is_said_on_the_form(curator, signed_in):
    run = flagged_run(1)
    page = signed_in(curator).post(f"/runs/{run.pk}/judge/ask/", {"model": "wise", "limit": 2})
    assert "OPENAI_API_KEY is not set" in page.text


def test_no_page_shows_the_ruling_on_an_undecided_blind_case(llm, viewer, reviewer, signed_in):
    llm.answer = ruling("bad_task", reason="<b>A secret reason", better_key="A secret key")
    run, twin = flagged_run(1), flagged_run(1)
    judge(run, share=1)
    judge(twin)
    urls = ["/judges/", f"/judges/{Judge.objects.get().pk}/", "/judges/trials/", "/review/"]
    for one in (run, twin):
        result = verdict(one, "t0")
        urls += [f"/runs/{one.pk}/judge/", f"/results/{result.pk}/", f"/tasks/{result.task_id}/"]
    for client in (signed_in(viewer), signed_in(reviewer)):
        assert [url for url in urls if "A secret" in client.get(url, follow=True).text] == []
    decide(reviewer, run, "t0", "incorrect")
    for url in (urls[1], urls[4]):
        assert "&lt;b&gt;A secret reason" in signed_in(viewer).get(url).text


def test_only_a_curator_asks_tries_or_sets_anything(llm, reviewer, signed_in):
    run = flagged_run(1)
    urls = [f"/runs/{run.pk}/judge/{end}/" for end in ("ask", "policy")]
    urls += ["/judges/rubric/", "/judges/try/", f"/datasets/{run.dataset_id}/drafting/facts/"]
    assert {signed_in(reviewer).post(url).status_code for url in urls} == {403}


def test_saving_the_same_rubric_from_a_browser_makes_no_version(llm, curator, signed_in):
    client = signed_in(curator)
    client.get("/judges/")
    client.post("/judges/rubric/", {"rubric": Prompt.objects.get().rubric.replace("\n", "\r\n")})
    assert Prompt.objects.count() == 1


@pytest.mark.parametrize("query", ["judge=x", "judge=99", "dataset=" + "9" * 30])
def test_a_trial_of_nobody_is_not_found(viewer, signed_in, query):
    assert signed_in(viewer).get(f"/judges/trials/?{query}").status_code == 404


def test_the_form_offers_the_judge_that_this_run_last_had(llm, curator, signed_in):
    llm.answer = ruling()
    first, second = flagged_run(1), flagged_run(1)
    judge(first, model="wise")
    judge(second, model="quick")
    page = signed_in(curator).get(f"/runs/{first.pk}/judge/")
    assert page.context["form"]["model"].value() == "wise"


def test_a_job_in_which_every_call_failed_is_a_failed_job(llm, curator, signed_in):
    llm.answer = error(400, "The prompt is too long.")
    run = flagged_run(2)
    form = {"model": "wise", "limit": 2, "confirmed": "yes"}
    signed_in(curator).post(f"/runs/{run.pk}/judge/ask/", form)
    job = running.run(Job.objects.get(kind="judge").pk)
    assert (job.state, "too long" in job.error) == ("failed", True)


def test_the_forms_work_and_say_so_when_a_judges_endpoint_is_removed(llm, curator, signed_in):
    llm.answer = ruling()
    run, client = flagged_run(2), signed_in(curator)
    acme = add_endpoint(name="acme", base_url=llm.url, by=None)
    judge(run, "--endpoint", "acme", "--limit", 1)
    remove_endpoint(endpoint=acme, by=None)
    page = client.get(f"/runs/{run.pk}/judge/")
    assert "Its endpoint, acme, has been removed." in page.text
    form = {"model": "wise", "limit": 2, "endpoint": page.context["form"]["endpoint"].value()}
    assert "Nothing has been sent" in client.post(f"/runs/{run.pk}/judge/ask/", form).text
    stale = client.post(f"/runs/{run.pk}/judge/ask/", form | {"endpoint": "acme"})
    assert "That endpoint has been removed" in stale.text
    beside = client.post("/judges/try/", form | {"against": Judge.objects.get().pk})
    assert "has been removed" in beside.context["form"].errors["against"][0]


def test_the_judges_pages_tell_nothing_of_a_dataset_that_is_hidden(llm, curator, signed_in):
    llm.answer = ruling()
    hidden = flagged_run(3, dataset="merger")
    set_rubric(rubric="About the merger.", dataset=flagged_run(1, dataset="plans").dataset, by=None)
    for run, model in ((hidden, "wise"), (hidden, "merger-bot"), (flagged_run(1), "wise")):
        judge(run, model=model)
    for dataset in Dataset.objects.exclude(name="quiz"):
        set_restricted(dataset=dataset, restricted=True, by=None)
    page = signed_in(curator).get("/judges/")
    assert [(one.model, asked) for one, _, asked, _ in page.context["lines"]] == [("wise", 1)]
    assert ("merger" in page.text, "plans" in page.text) == (False, False)
    signed_in(curator).post("/judges/rubric/", {"rubric": "Be strict."})
    assert Prompt.objects.get(rubric="Be strict.").number == 3
