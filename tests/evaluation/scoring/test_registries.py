"""What holds for every metric, profile and flag, however it was added."""

import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.scoring import DOUBTFUL, FLAGS, METRICS, PROFILES, Case, Scorer, ScoringConfig
from evaluation.scoring.evidence import evidence, reference_spans

from .test_short_answers import KINDS

PASSAGE = "Customers may return any unopened item within 30 days of its delivery. " * 4
TEA = "green tea leaves"
RESPONSES = [
    "",
    " \n",
    "?",
    "Paris",
    "It is not Paris.",
    "B",
    "A or B",
    "I cannot say.",
    "<think>Paris</think>",
    "巴黎 \ud800 \x00",
    PASSAGE.replace("30", "60"),
]
TASKS = [
    {"expected_output": "Paris", "references": ("City of Light",)},
    {"expected_output": "Paris", "incorrect_references": ("B",)},
    {"expected_output": "B", "choices": ("Lyon", "Paris")},
    {"expected_output": "Rome", "choices": ("Lyon", "Paris")},
    {"expected_output": "The capital is Paris.", "facts": "Paris<OR>Lutetia"},
    {"facts": "Paris<AND>France"},
    {"expected_output": PASSAGE},
]
CASES = [Case("Which city?", response, **task) for response in RESPONSES for task in TASKS]
PIECES = (
    "Paris not or and the a A 1 2.5 -3 km May 1999 second 10^2 = x , . \n ( ) - / $ yes no is "
    "answer by North 北 京 one half I II % : ? maybe than between é"
).split(" ")
TEXTS = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | st.text(max_size=12)


def scores(cases, **config):
    return list(Scorer(ScoringConfig(**{"similarity": "lexical", **config})).score(cases))


def assert_sound(score):
    json.dumps(asdict(score), allow_nan=False)
    assert all(value is None or 0 <= value <= 1 for value in score.metrics.values())
    assert {"reference", "read", "encoder", "threshold", "flags", "notes"} <= set(score.explanation)
    if score.passed is None:
        assert score.score is None
        assert score.explanation["notes"]
        return
    assert 0 <= score.score <= 1
    assert 0 < score.p_correct < 1
    wrong = 1 - score.p_correct if score.passed else score.p_correct
    assert score.priority == pytest.approx(wrong)
    assert score.flags or score.priority < DOUBTFUL
    assert list(score.flags) == list(score.explanation["flags"])
    assert all(why.endswith(".") for why in score.explanation["flags"].values())


@pytest.mark.parametrize("registry", [METRICS, PROFILES, FLAGS], ids=["metric", "profile", "flag"])
def test_every_entry_carries_its_name_and_a_sentence(registry):
    for name, entry in registry.items():
        assert entry.name == name
        assert entry.description[0].isupper()
        assert entry.description.endswith(".")


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_gives_a_sound_score_and_fails_an_empty_answer(profile):
    found = scores(CASES, profile=profile, threshold=0)
    for case, score in zip(CASES, found, strict=True):
        assert_sound(score)
        if case.response in ("", " \n", "<think>Paris</think>"):
            assert not score.passed


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_leaves_a_failed_call_unscored(profile):
    (score,) = scores([Case("Which city?", None, "Paris")], profile=profile)
    assert (score.score, score.passed, score.p_correct, score.flags) == (None, None, None, ())


@pytest.mark.parametrize("profile", [name for name in PROFILES if not PROFILES[name].needs_llm])
@pytest.mark.parametrize("choices", [(), ("Lyon", "Paris")])
def test_under_every_profile_a_curator_has_the_last_word(profile, choices):
    accepted, wrong = "The one on the Seine", "Paris, I would think"
    cases = [
        Case("Which city?", answer, "Paris", (accepted,), (wrong,), choices)
        for answer in (accepted.upper(), wrong.lower())
    ]
    passes, fails = scores(cases, profile=profile)
    assert (passes.passed, fails.passed) == (True, False)
    assert max(passes.priority, fails.priority) < 0.01


@pytest.mark.parametrize("name", METRICS)
def test_every_metric_is_highest_for_the_reference_itself(name):
    answers = (TEA, "green coffee", "")
    cases = [Case("", answer, TEA, contexts=(TEA,) * bool(answer)) for answer in answers]
    same, near, empty = (s.metrics for s in scores(cases, similarity="onnx", extra_metrics=[name]))
    assert all(value == pytest.approx(1) for value in same.values())
    assert all(value < 1 for value in near.values())
    assert not any(empty.values())


def test_a_score_does_not_depend_on_the_rows_around_it():
    cases = [case for kind in KINDS.values() for case, _ in kind][::8]
    together = scores(cases, similarity="onnx", profile="short_answer_qa")
    for case, among in list(zip(cases, together, strict=True))[::4]:
        (alone,) = scores([case], similarity="onnx", profile="short_answer_qa")
        assert alone.metrics == pytest.approx(among.metrics, abs=1e-5)
        assert alone.p_correct == among.p_correct


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_texts_can_be_scored_and_marked(question, response, reference, wrong):
    case = Case(question, response, reference, incorrect_references=(wrong,))
    assert_sound(*scores([case]))
    for text, spans in (
        (response, evidence(case)),
        (reference, reference_spans(reference, response)),
    ):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(text) for edge in edges)
