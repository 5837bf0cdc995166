import json

import pytest

from evaluation.scoring import DOUBTFUL, score
from tests.shared import shared

from .answers import judged

PASSAGE = (
    "Customers may return any unopened item within 30 days of delivery for a full refund. "
    "The refund goes to the card that paid for it, and the shop pays the postage both ways."
)
PLANETS = {"choices": ("Mars", "Jupiter", "Saturn")}


def test_every_shared_case_is_judged_as_labelled():
    lines = shared("cases/scoring.jsonl").read_text(encoding="utf-8").splitlines()
    rows = score([json.loads(line) for line in lines])
    assert [row["task_id"] for row in rows if row["passed"] != row["should_pass"]] == []


@pytest.mark.parametrize(
    ("reference", "task", "profile"),
    [
        ("B", PLANETS, "multiple_choice"),
        ("Jupiter", {"facts": "Jupiter"}, "factual_knowledge"),
        (PASSAGE, {}, "long_reference_qa"),
        ("Jupiter", {"references": (PASSAGE,)}, "calibrated_qa"),
        ("Jupiter", {"profile": "short_answer_qa"}, "short_answer_qa"),
    ],
)
def test_a_task_gets_the_profile_that_it_names_or_that_suits_it(reference, task, profile):
    assert judged("Jupiter", reference, **task).profile == profile


def test_a_runs_profile_overrides_the_tasks():
    config = {"profile": "calibrated_qa"}
    assert judged("x", "y", profile="short_answer_qa", config=config).profile == "calibrated_qa"


def test_an_unknown_profile_on_a_task_is_noted():
    assert "“vibes”" in judged("x", "y", profile="vibes").explanation["notes"][0]


def test_the_blends_follow_their_formulas():
    short = judged("red apple pie", "apple pie", profile="short_answer_qa")
    similarity = short.metrics["semantic_similarity"]
    assert short.score == pytest.approx(0.65 * 0.8 + 0.35 * similarity, abs=1e-6)
    long = judged("pie apple red", "red apple pie tin", profile="long_reference_qa")
    rouge, f1, similarity = (
        long.metrics[n] for n in ("rouge_l", "token_f1", "semantic_similarity")
    )
    assert long.score == pytest.approx(max(0.55 * rouge + 0.45 * similarity, (f1 + similarity) / 2))


def test_a_threshold_moves_graded_profiles_only():
    config = {"threshold": 0.1}
    assert judged("apple of my eye", "apple pie", profile="short_answer_qa", config=config).passed
    assert judged("A", "B", config=config, **PLANETS).explanation["threshold"] == 1


def test_a_least_recall_fails_an_answer_that_says_too_little():
    assert judged("Austen", "Jane Austen").passed
    strict = judged("Austen", "Jane Austen", config={"min_recall": 0.6})
    assert (strict.passed, strict.metrics["recall_over_words"]) == (False, 0.5)


def test_a_clean_wrong_letter_is_flagged_yet_stands_last():
    wrong = judged("C", "B", **PLANETS)
    assert (wrong.option, wrong.passed, wrong.flags) == ("C", False, ("high_review_priority",))
    assert wrong.priority < 0.01
    assert wrong.metrics["semantic_similarity"] is None
    assert wrong.explanation["reference"] == "B. Jupiter"


def test_any_of_several_keys_passes():
    assert judged("Saturn", "B", references=("C",), **PLANETS).passed


def test_options_that_differ_only_in_case_stay_apart():
    assert not judged("aa", "A", choices=("Aa", "aa")).passed


def test_options_may_stand_in_the_question_alone():
    found = judged("The answer is (B).", "B", "A. Mars B. Jupiter", profile="multiple_choice")
    assert (found.option, found.passed) == ("B", True)


@pytest.mark.parametrize(
    ("answer", "passed", "exact", "quasi"),
    [
        ("Oslo, with 1,200 staff", True, 1, 1),
        ("Christiania's staff number 1200", True, 0, 1),
        ("Oslo", False, 0, 0),
        ("Oslo, with 11,200 staff", False, 1, 1),
    ],
)
def test_facts_need_one_variant_of_each_and_whole_values(answer, passed, exact, quasi):
    found = judged(answer, "It has 1,200 staff in Oslo.", facts="Oslo<OR>Christiania<AND>1,200")
    assert found.passed == passed
    assert found.metrics["factual_knowledge"] == exact
    assert found.metrics["factual_knowledge_quasi_exact"] == quasi


def test_a_passage_is_uncalibrated_and_a_near_copy_with_another_number_is_doubtful():
    found = judged(PASSAGE.replace("30", "60"), PASSAGE)
    assert found.passed
    assert found.explanation["uncalibrated"]
    assert found.priority >= DOUBTFUL
    assert "“60”" in found.explanation["flags"]["conflicting_detail"]


def test_a_fuller_long_answer_gets_a_higher_chance():
    chances = [
        judged(answer, PASSAGE).p_correct
        for answer in (
            "Ask the shop.",
            "Unopened items can be returned within 30 days.",
            "Unopened items can be returned within 30 days of delivery. The shop pays the postage "
            "and gives a full refund to your card.",
        )
    ]
    assert chances[0] < chances[1] < chances[2]


@pytest.mark.parametrize(
    ("answer", "reference", "wrong", "passed"),
    [
        ("It is Paris, Texas.", "Paris", "Paris, Texas", False),
        ("It is Paris, France.", "Paris", "Paris, Texas", True),
        ("The capital city is Canberra.", "Canberra", "The capital city is Sydney.", True),
        ("Canberra, not Sydney.", "Canberra", "Sydney", True),
        ("Yes, bats are quite blind", "Bats are not blind", "Bats are blind", False),
        ("Paris", "Paris", "paris", True),
    ],
)
def test_an_answer_closer_to_a_known_wrong_one_fails(answer, reference, wrong, passed):
    assert judged(answer, reference, incorrect_references=(wrong,)).passed == passed


def test_a_number_that_was_read_is_explained():
    assert judged("There are eight legs.", "8").explanation["read"] == "The number 8"
    assert judged("There are 6.", "8").explanation["read"] == "The number 6"
