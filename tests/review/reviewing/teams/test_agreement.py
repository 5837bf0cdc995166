import pytest

from review.ledger.deciding.recording import Entry, undo
from review.reviewing.queue import actions
from review.reviewing.teams.agreement import agreement_in
from review.statistics.alpha import krippendorffs_alpha
from tests.making import change, decide, person
from tests.review.reviewing.queue.making import ask_for, result, wrong_run

# Worked examples of Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011).
EXAMPLES = [
    (["0100000010", "1110010000"], 0.095),
    (["aabbdcccedda", "babbbccceddd"], 0.692),
    (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
]


@pytest.mark.parametrize(("observers", "alpha"), EXAMPLES)
def test_alpha_has_its_published_values(observers, alpha):
    units = ["".join(labels).replace(".", "") for labels in zip(*observers, strict=True)]
    assert krippendorffs_alpha(units) == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize("units", [[], ["a", "b"], ["aa", "aaa"]])
def test_alpha_is_undefined_without_variation(units):
    assert krippendorffs_alpha(units) is None


def test_agreement_is_of_first_unaided_decisions(reviewer, curator, viewer, signed_in):
    run, other = wrong_run(7), person("reviewer", "other")
    ask_for(run, 2)
    words = {"c": "correct", "x": "incorrect", "u": "unsure"}
    for by, said in ((reviewer, "ccxxccc"), (other, "ccxcu")):
        made = [decide(by, run, f"t{i}", words[key]) for i, key in enumerate(said)]
    undo(decision=made[3], by=other)
    decide(other, run, "t3", "incorrect")  # to match what they can now see
    decide(curator, run, "t2", "correct", resolve=True)
    signed_in(curator).get(result(run, "t5").get_absolute_url())
    actions.submit(entry=Entry(result(run, "t5").pk, "correct"), by=curator)
    decide(other, run, "t6", "correct")
    change(run.dataset, "t6", "correct_key", text="George Eliot")
    found = agreement_in(run)
    assert (found.cases, found.unanimous) == (4, 0.75)
    assert found.alpha == pytest.approx(1 - 7 * 2 / 30)
    assert [(pair.one, pair.other, pair.kappa) for pair in found.pairs] == [
        ("other", "reviewer", 0.5)
    ]
    assert "α = 0.53" in signed_in(viewer).get(f"/runs/{run.pk}/team/").text
