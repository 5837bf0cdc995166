import html
import re

import pytest

from review.ledger.exports.rows import result_rows
from review.ledger.scorecards.cards import card_of, set_scorecard
from review.reporting.causes import grouping
from review.reporting.causes.counting import causes_from_rows
from review.reporting.causes.selectors import Causes
from review.reviewing.audits.listing import descriptions_of
from review.reviewing.teams.policy import set_policy
from tests.making import command, decide, make_run, person, row, run_jobs
from tests.review.api.calling import Api

pytestmark = pytest.mark.django_db

REFUNDS = [
    "What is the refund deadline?",
    "Refund deadline for sale items?",
    "When does the refund deadline end?",
    "Is it too late to ask for a refund after 40 days?",
    "How many days do I have to get my money back?",
]
OTHERS = """Do you ship to Norway?|How long does delivery take?|Where is my parcel?
What does express shipping cost?|Can I change the delivery address?|How do I reset my password?
I cannot log in|How do I delete my account?|Is there two-factor authentication?|My account is locked
Do you take PayPal?|Can I pay by invoice?|Where do I enter a discount code?|Is the mixer in stock?
Is the kettle dishwasher safe?|Does the toaster have a warranty?|How do I descale the kettle?"""


def shop(**config):
    """Every question on refunds fails, and two others."""
    questions = [*REFUNDS, *re.split("[|\n]", OTHERS)]
    wrong = {*range(len(REFUNDS)), 10, 21}
    rows = [
        row(str(n), "Tolstoy" if n in wrong else "Jane Austen", question=question)
        for n, question in enumerate(questions)
    ]
    return make_run(rows, name="shop", **config)


def link(page, words):
    found = re.findall(r'(?s)<a [^>]*href="([^"]*causes/cases/[^"]*)"(.*?)</a>', page.text)
    return next(html.unescape(address) for address, text in found if words in text)


def test_a_weak_topic_stands_out_by_meaning_and_is_named_by_its_words():
    shop()
    (group,) = command("causes", "shop")["groups"]
    assert group["name"].startswith("refund deadline")
    assert group["task_ids"] == ["0", "1", "2", "3", "4"]  # the last shares no word with the rest


def test_a_large_run_with_no_encoder_is_grouped_by_words_in_the_worker(
    viewer, signed_in, monkeypatch
):
    monkeypatch.setattr(grouping, "AT_ONCE", 0)
    run, client = shop(similarity="lexical"), signed_in(viewer)
    url = f"/runs/{run.pk}/causes/"
    assert client.get(url).context["job"] == client.get(url).context["job"]
    assert Api(viewer).get(f"runs/{run.pk}/causes/")["groups"] is None
    run_jobs()
    cases = client.get(link(client.get(url), "refund deadline")).context["verdicts"]
    assert [verdict.task.input_text for verdict in cases][:4] == REFUNDS[:4]


def test_reasons_and_marks_are_counted_once_a_result_and_lead_to_their_cases(reviewer, signed_in):
    run = shop(similarity="lexical")
    cause = {"name": "cause", "question": "Why?", "kind": "one_of", "values": ["search", "logic"]}
    set_scorecard(dataset=run.dataset, aspects=[*card_of(run.dataset_id).to_json(), cause], by=None)
    for by in (reviewer, person("reviewer", "bob")):
        decide(by, run, "0", "incorrect", reasons=["hallucination"], marks={"cause": "search"})
    decide(reviewer, run, "1", "incorrect", reasons=["refusal"])
    decide(reviewer, run, "1", "incorrect", reasons=["hallucination"])
    decide(reviewer, run, "7", "correct", reasons=["wordy"])
    counts = [(one["value"], one["results"], one["errors"]) for one in Causes(run).counted()]
    assert counts == [("hallucination", 2, 2), ("search", 1, 1), ("wordy", 1, 0)]
    client = signed_in(reviewer)
    page = client.get(f"/runs/{run.pk}/causes/")
    for words, ids in [("Hallucination", ["0", "1"]), ("Cause: search", ["0"])]:
        assert [v.task.task_id for v in client.get(link(page, words)).context["verdicts"]] == ids


def test_an_audit_gives_each_causes_share_of_all_errors_and_the_rows_give_it_again(reviewer):
    run = make_run([row(str(n), "Tolstoy") for n in range(40)], name="bad", similarity="lexical")
    for n in range(10):  # picked by hand, so they count only for themselves
        decide(reviewer, run, str(n), "incorrect", reasons=["refusal"])
    assert Causes(run).counted()[0]["share_of_errors"] is None
    for task_id in command("audit", "bad", "--size", 10, "--seed", 1)["task_ids"]:
        decide(reviewer, run, task_id, "incorrect", reasons=["hallucination"])
    found = Causes(run).counted()
    shares = {one["value"]: one["share_of_errors"] for one in found}
    assert (shares["refusal"]["estimate"], shares["hallucination"]["estimate"]) == (0.25, 0.75)
    assert shares["hallucination"]["low"] < 0.75
    assert causes_from_rows(result_rows(run), [], descriptions_of(run)[0]) == found


def test_a_reviewer_learns_nothing_of_a_case_that_waits_for_a_second_review(reviewer, curator):
    run = shop(similarity="lexical")
    set_policy(run=run, reviews=2, by=curator)
    run_jobs()
    decide(curator, run, "0", "incorrect", reasons=["refusal"])
    assert (len(Causes(run, curator).counted()), Causes(run, reviewer).counted()) == (1, [])
