import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from review.reporting.runs.wording import describe
from tests.making import change, choice_row, command, decide, make_run, row
from tests.review.reporting.reports.making import varied_run
from tests.review.reviewing.audits.making import audit_of, judge, quiz

BIN = r'<a href="([^"]+)" aria-label="[^"]+: (\d+)">'
PART = r'<a href="([^"]+)">(\d+) (?:correct|incorrect|excluded|unscored)</a>'
FLAG = r'href="([^"]+flag=[^"]+)">.*?class="value">(\d+)<'
SLICE = r'whole" href="([^"]+(?:source|category)=[^"&]+)">.*?, of (\d+)<'


def links(pattern, page):
    return [(html.unescape(url), int(count)) for url, count in re.findall(pattern, page, re.S)]


def behind(client, url):
    return [verdict for verdict, _ in client.get(url).context["lines"]]


def steps(client, run):
    found = client.get(f"/runs/{run.pk}/").context["steps"]
    return [step.action + " (not mine)" * (not mine) for step, mine in found]


def test_every_bar_leads_to_its_rows_and_blind_cases_are_in_none(reviewer, signed_in):
    answers = ["Jane Austen", "Austen", "Charles Dickens", None, "Jane Austen, I think"]
    rows = [
        row(f"t{n}", answers[n % 5], category=f"a&b {n % 2}" * bool(n % 3), subcategory=f"s{n % 4}")
        | {"metadata": {"source_dataset": "a/b?" if n % 2 else "mmlu"}}
        for n in range(40)
    ]
    run, client = make_run(rows, similarity="lexical"), signed_in(reviewer)
    decide(reviewer, run, "t2", "correct")
    audit_of(run, size=20)
    page = client.get(f"/runs/{run.pk}/").text
    assert "The charts leave out 20 results" in page
    views = re.findall(r'href="([^"]+/source/[^"]+)"', page)
    assert len(views) == 2
    page += client.get(html.unescape(views[0])).text
    for pattern in (BIN, PART, FLAG):
        assert links(pattern, page)
        for url, count in links(pattern, page):
            assert len(behind(client, url)) == count, url
    assert any("subcategory=" in url for url, _ in links(SLICE, page))
    for url, count in links(SLICE, page):
        assert sum(v.value != "unscored" for v in behind(client, url)) == count, url
    assert client.get(f"/runs/{run.pk}/source/?name=other").status_code == 404


def test_distributions_follow_a_new_version(curator, signed_in):
    run, client = quiz(20), signed_in(curator)
    before = links(BIN, client.get(f"/runs/{run.pk}/").text)
    for task in ("t2", "t7"):
        change(run.dataset, task, "accept_answer", text="Charles Dickens")
    after = links(BIN, client.get(f"/runs/{run.pk}/").text)
    assert after != before
    assert [len(behind(client, url)) for url, _ in after] == [count for _, count in after]


def test_the_next_step_follows_the_run_and_the_role(administrator, reviewer, viewer, signed_in):
    rows = [row(f"t{n}", "I am sure that the author of it was Jane Austen.") for n in range(30)]
    run = make_run(rows, similarity="lexical", profile="short_answer_qa")
    client = signed_in(administrator)
    assert "would change the metric&#x27;s verdict on 30" in client.get(f"/runs/{run.pk}/").text
    assert steps(client, run)[:2] == ["Score with calibrated_qa", "Plan an audit"]
    page = signed_in(reviewer).get(f"/runs/{run.pk}/").text
    assert page.count(f"/review/?run={run.pk}") == 1
    assert re.search(r'Review <span id="waiting"[^>]*>30<', page)
    assert steps(signed_in(viewer), run)[1] == "Score with calibrated_qa (not mine)"
    command("rescore", run.name, "--profile", "calibrated_qa")
    run.refresh_from_db()
    sample = audit_of(run, size=20, least_accuracy=0.99)
    assert steps(client, run)[0] == "Finish the audit"
    judge(reviewer, run, sample[:1], "unsure")
    assert steps(client, run)[:2] == ["Resolve 1 case", "Finish the audit"]
    judge(reviewer, run, sample)
    assert steps(client, run) == ["Extend the audit", "Sign the run off"]
    command("sign_off", run.name)
    assert steps(client, run)[-1] == "Read the signed report"


def test_long_answers_are_called_uncalibrated(administrator, signed_in):
    passage = " ".join(f"word{n}" for n in range(40))
    run = make_run([row("t", "Something else.", passage)], similarity="lexical")
    client = signed_in(administrator)
    page = client.get(f"/runs/{run.pk}/").text
    assert "p_correct is uncalibrated" in page
    assert "likely mistaken" not in page
    assert steps(client, run)[:2] == ["Plan an audit", "Ask a judge"]


@pytest.mark.parametrize("tab", ["", "report/"])
def test_the_page_reads_no_row_of_the_run(viewer, signed_in, tab):
    run = make_run([choice_row(f"t{n}", "AB"[n % 2], category=f"c{n % 3}") for n in range(30)])
    client = signed_in(viewer)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(f"/runs/{run.pk}/{tab}").status_code == 200
    large = r'FROM "(evaluation_result|evaluation_score|review_verdict|datasets_task)"'
    assert [query["sql"] for query in queries if re.search(large, query["sql"])] == []


def test_a_fully_decided_run_says_so(reviewer, signed_in):
    run = varied_run(reviewer)
    small = quiz(5, dataset="small")
    judge(reviewer, small, [f"t{n}" for n in range(5)])
    client = signed_in(reviewer)
    assert "Fully reviewed" in client.get(f"/runs/{small.pk}/").text
    assert "Audit finished" in client.get(f"/runs/{run.pk}/").text


def test_a_pass_rate_is_called_unchecked_until_a_sample_is_judged(reviewer, signed_in):
    run, client = quiz(), signed_in(reviewer)

    def said():
        pages = (client.get(path).text for path in (f"/runs/{run.pk}/", "/"))
        return {"unchecked" in text for text in (*pages, describe(command("summary", run.name)))}

    assert said() == {True}
    judge(reviewer, run, audit_of(run, size=30))
    assert said() == {False}


def test_an_unchecked_pass_rate_on_paragraphs_gets_no_rating(reviewer, signed_in):
    paragraph = " ".join(f"word{n}" for n in range(40))
    run = make_run([row(f"t{n}", f"Else {n}.", paragraph) for n in range(30)], similarity="lexical")
    found = command("summary", run.name)
    assert (found["pass_rate"], found["capability"]) == (0, None)
    assert "unchecked on these paragraphs" in signed_in(reviewer).get(f"/runs/{run.pk}/").text
    judge(reviewer, run, audit_of(run, size=25), "correct")
    assert command("summary", run.name)["capability"] == "Strong"


def test_a_run_on_an_older_scorer_says_so(viewer, signed_in):
    run = quiz(5)
    del run.scoring.config["scorer"]
    run.scoring.save()
    assert command("summary", run.name)["scorer"]["outdated"]
    for path in (f"/runs/{run.pk}/", f"/runs/{run.pk}/scoring/", "/"):
        assert "older scorer" in signed_in(viewer).get(path).text
