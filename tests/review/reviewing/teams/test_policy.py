import pytest

from capbench_site.core.errors import UserError
from review.ledger.policies.reviews import ReviewPolicies
from review.reviewing.teams.policy import set_policy
from tests.making import decide, person, run_jobs, verdict
from tests.review.reviewing.queue.making import ask_for, work_through, wrong_run


def test_a_verdict_waits_for_as_many_reviews_as_the_run_asks(reviewer, curator, signed_in):
    run = wrong_run(1)
    decide(reviewer, run, "t0", "correct")
    signed_in(curator).post(f"/runs/{run.pk}/team/policy/", {"reviews": 2, "percent": 100})
    run_jobs()
    assert (verdict(run, "t0").source, verdict(run, "t0").queue) == ("metric", "open")
    decide(person("reviewer", "other"), run, "t0", "correct")
    assert (verdict(run, "t0").source, verdict(run, "t0").queue) == ("human", "none")


def test_a_share_is_of_that_size_and_a_larger_one_holds_it(db):
    run = wrong_run(1)

    def chosen(share):
        ask_for(run, 3, share)
        policies = ReviewPolicies(run.dataset)
        return {pk for pk in range(5000) if policies.needed(run.pk, pk) == 3}

    tenth, half = chosen(0.1), chosen(0.5)
    assert tenth < half
    assert (len(tenth), len(half)) == pytest.approx((500, 2500), rel=0.1)


@pytest.mark.parametrize(("reviews", "share"), [(0, 1), (10, 1), (2, 0), (2, float("nan"))])
def test_a_senseless_policy_is_refused(db, reviews, share):
    with pytest.raises(UserError):
        set_policy(run=wrong_run(1), reviews=reviews, share=share, by=None)


def test_one_review_in_a_laxer_run_does_not_settle_the_same_answer_in_a_stricter(reviewer):
    lax, strict = wrong_run(1), wrong_run(1)
    ask_for(strict, 2)
    assert len(work_through(reviewer)) == 1
    assert verdict(strict, "t0").source == "metric"
    assert len(work_through(person("reviewer", "other"))) == 1
    assert [verdict(run, "t0").source for run in (strict, lax)] == ["human", "human"]
