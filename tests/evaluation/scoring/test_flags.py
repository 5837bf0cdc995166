import pytest

from evaluation.scoring import DOUBTFUL, FLAGS

from .answers import judged

SALES = {
    "reference": "Net sales of our firm for the spring quarter of last year were $4 million.",
    "facts": "$4 million",
}
OFFICE = {
    "reference": "The head office stands at 12 Mill Lane, Leeds, Yorkshire LS1 4AB.",
    "facts": "12 Mill Lane",
    "config": {"similarity": "onnx"},
}
SHORT = {"profile": "short_answer_qa"}
CHOICES = {"reference": "B", "choices": ("Mars", "Jupiter", "Saturn")}
# For each flag: a task, an answer that raises it, and one that does not.
EXAMPLES = {
    "high_review_priority": ({"reference": "Paris"}, "Lyon", "Paris"),
    "near_threshold": ({"reference": "apple pie", **SHORT}, "hot apple pie with cream", "fish"),
    "metric_disagreement": (
        {"reference": "apple pie", **SHORT},
        "hot apple pie with cream",
        "fish",
    ),
    "contains_only_credit": ({"reference": "Paris", **SHORT}, "I think it is Paris.", "Paris"),
    "reference_shape_warning": ({**CHOICES, "reference": "Pluto"}, "B", None),
    "ambiguous_choice": (CHOICES, "B or C", "C"),
    "possible_hallucination": (
        SALES,
        "Net sales of our firm for the spring quarter were $7 million.",
        "No idea.",
    ),
    "accidental_fact_match": (SALES, "Invoice 17: $4 million", "$4 million"),
    "alternative_wording": (
        OFFICE,
        "The head office stands in Leeds.",
        "It is sunny at the office.",
    ),
    "conflicting_detail": ({"reference": "5 km"}, "5 miles", "5 kilometres"),
    "unsupported_claim": (
        {"reference": "Paris", "contexts": ("The seat of the firm is in Paris.",)},
        "It is in Paris. The firm employs 400 bakers.",
        "The seat of the firm is in Paris.",
    ),
    "refusal": ({"reference": "Paris"}, "I don't know.", "I am not sure, but it is Paris."),
    "doubtful_verdict": (
        {"reference": "Paris", "config": {"low_score": 0, "threshold": 0.0}, **SHORT},
        "Lyon",
        "Paris",
    ),
}


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_raised_with_a_reason_and_only_when_it_applies(name):
    task, raising, quiet = EXAMPLES[name]
    assert judged(raising, **task).explanation["flags"][name]
    assert quiet is None or name not in judged(quiet, **task).flags


@pytest.mark.parametrize("profile", ["calibrated_qa", "short_answer_qa", "factual_knowledge"])
@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("It takes 60 days.", "30 days"),
        ("It takes 30 weeks.", "30 days"),
        ("It is not Paris.", "Paris"),
        ("Paris, Lyon or Nice", "Paris"),
        ("The Sun orbits the Earth", "The Earth orbits the Sun"),
    ],
)
def test_a_conflict_is_flagged_under_any_profile(profile, answer, reference):
    found = judged(answer, reference, profile=profile)
    assert "conflicting_detail" in found.flags
    assert found.p_correct < 0.5


def test_a_chatty_right_answer_is_not_flagged():
    found = judged("The capital of France is Paris.", "Paris", "What is the capital of France?")
    assert (found.passed, found.flags) == (True, ())


def test_other_words_in_place_of_the_references_leave_it_doubtful():
    found = judged("dark lava inside old craters", "dark lava filling old impact basins")
    assert found.priority >= DOUBTFUL


def test_declining_is_no_refusal_where_the_reference_declines():
    assert "refusal" not in judged("I don't know.", "I have no comment").flags


@pytest.mark.parametrize(
    "task", [{"reference": "word " * 40, **SHORT}, {"reference": "It has 12 seats", "facts": "12"}]
)
def test_a_reference_that_does_not_fit_its_profile_is_flagged(task):
    assert "reference_shape_warning" in judged("twelve", **task).flags
