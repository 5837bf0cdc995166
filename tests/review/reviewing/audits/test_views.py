import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from review.reviewing.audits.models import Audit
from tests.making import decide, make_run, row, run_jobs
from tests.review.reviewing.audits.making import audit_of, judge, quiz

pytestmark = pytest.mark.django_db


def test_an_administrator_sees_the_cost_first_and_a_double_submit_draws_once(
    signed_in, administrator
):
    run, other, client = quiz(), quiz(shift=1), signed_in(administrator)
    asked = {
        "ask": "size",
        "size": 25,
        "others": other.pk,
        "least_accuracy": 72.5,
        "token": uuid.uuid4(),
    }
    assert client.get(f"/runs/{run.pk}/audits/new/", asked).context["cost"].labels == 50
    assert not Audit.objects.exists()
    for _ in range(2):
        client.post(f"/runs/{run.pk}/audits/draw/", asked)
    run_jobs()
    audit = Audit.objects.get()
    assert (audit.size, audit.least_accuracy, audit.parts.count()) == (25, 0.725, 2)
    assert 'value="72.5"' in client.get(f"/runs/{run.pk}/audits/new/").text


def test_a_plan_with_no_width_says_so(signed_in, administrator):
    asked = {"ask": "width", "token": uuid.uuid4()}
    page = signed_in(administrator).post(f"/runs/{quiz().pk}/audits/draw/", asked)
    assert "Give a width." in page.text


def test_a_reviewer_may_neither_draw_nor_take_the_sheet(signed_in, reviewer):
    run, client = quiz(), signed_in(reviewer)
    audit_of(run)
    assert client.post(f"/runs/{run.pk}/audits/draw/").status_code == 403
    assert client.get(f"/runs/{run.pk}/audits/sheet/").status_code == 403


def test_the_tab_is_the_same_whichever_way_the_metric_scored_the_undecided_cases(
    signed_in, reviewer
):
    def findings(answer):
        rows = [row(f"t{n}", answer) for n in range(9)]
        run = make_run(rows, dataset=answer, similarity="lexical")
        audit_of(run, size=5)
        page = signed_in(reviewer).get(f"/runs/{run.pk}/audits/").text
        tab = page[page.index('id="findings"') :]
        return tab.replace(f"/{run.pk}/", "").replace(f"run={run.pk}", "")

    assert findings("Jane Austen") == findings("Charles Dickens")


def test_the_tab_tells_a_curator_what_holds_the_audit_up(signed_in, reviewer, curator):
    run = quiz()
    drawn = audit_of(run)
    judge(reviewer, run, drawn[:4] + drawn[5:9])
    decide(reviewer, run, drawn[4], "unsure")
    page = signed_in(curator).get(f"/runs/{run.pk}/audits/").text
    assert "8 of 20 judged" in page
    assert "4 of them come after a case that is still undecided" in page
    assert "A curator must resolve 1 blind case." in page


def test_an_upload_that_is_no_sheet_fails_with_its_name(signed_in, curator):
    run = quiz()
    audit_of(run)
    upload = {"file": SimpleUploadedFile("notes.csv", b"a,b\n1,2\n"), "reviewer": "expert"}
    signed_in(curator).post(f"/runs/{run.pk}/audits/sheet/upload/", upload)
    with pytest.raises(AssertionError, match=r"notes\.csv"):
        run_jobs()
