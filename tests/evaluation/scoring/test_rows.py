import itertools

import numpy as np
import pandas as pd
import pytest

from datasets.reading.fields import BY_NAME
from evaluation.scoring import Case, Scorer, ScoringConfig, ScoringError, score
from evaluation.scoring.columns import COLUMN_NAMES

FIELDS = ["profile", "score", "passed", "p_correct", "metrics", "option", "flags", "priority"]


@pytest.fixture(autouse=True)
def lexical(monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")


@pytest.mark.parametrize(
    "row",
    [
        {"input_text": "Capital?", "expected_output": "Oslo", "response": "Oslo"},
        {"Question": "Capital?", "Ground Truth": "Oslo", "answer": "Oslo"},
        {"question": "Capital?", "answer": ["Christiania", "Oslo"], "prediction": "Oslo"},
        {"question": "Capital?", "references": "['Oslo']", "model_output": "Oslo"},
        {"question": "Capital?", "answer": "Christiania<OR>Oslo", "output": "Oslo"},
        {"question": "Capital?", "choices": ["Bergen", "Oslo"], "answer": 1, "response": "B"},
        {"question": "9 - 9?", "answer": 0, "response": 0},
    ],
)
def test_rows_under_the_usual_names_come_back_with_their_scores(row):
    (result,) = score([row])
    assert list(result) == [*row, *FIELDS]
    assert result["passed"] is True


def test_a_notebook_knows_the_column_names_that_a_file_may_have():
    assert {field: BY_NAME[field].column_names for field in COLUMN_NAMES} == COLUMN_NAMES


def test_a_column_or_a_function_becomes_a_metric():
    rows = [{"answer": "x", "response": "yes", "tone": value} for value in ("0.5", "n/a", 4)]
    functions = {"length": lambda row: len(row["response"])}
    metrics = [row["metrics"] for row in score(rows, metric_columns="tone", functions=functions)]
    assert [(each["tone"], each["length"]) for each in metrics] == [(0.5, 3), (None, 3), (4, 3)]
    for name, message in (("tome", "No row has a number"), ("bleu", "has its own bleu")):
        with pytest.raises(ScoringError, match=message):
            score(rows, metric_columns=[name])


def test_similarity_can_wait_wherever_the_verdict_does_not_need_it():
    rows = [
        {"answer": "rain", "response": "It is rain.", "scoring_profile": profile}
        for profile in ("calibrated_qa", "short_answer_qa")
    ]
    early, full = (score(rows, similarity="onnx", defer_similarity=wait) for wait in (True, False))
    assert early[0]["metrics"]["semantic_similarity"] is None
    assert (early[0]["score"], early[1]) == (full[0]["score"], full[1])


def test_a_grade_called_label_is_no_reference():
    (result,) = score([{"references": ["4"], "label": 1, "response": "1"}])
    assert result["passed"] is False


def test_a_dataframe_keeps_its_index_and_a_missing_response_is_unscored():
    frame = pd.DataFrame(
        {"references": [np.array(["4"])] * 3, "response": [4, 5, None]}, index=[7, 7, 9]
    )
    scored = score(frame, explain=True)
    assert list(scored.index) == [7, 7, 9]
    assert list(scored["passed"]) == [True, False, None]
    assert scored["explanation"].iloc[0]["encoder"] == "lexical"
    assert list(frame.columns) == ["references", "response"]
    assert list(score(frame[:0]).columns) == ["references", "response", *FIELDS]


def test_columns_and_settings_are_keywords():
    rows = [{"gold": "Oslo", "said": "I say that it is Oslo", "metadata": {"scoring_profile": "x"}}]
    (result,) = score(rows, columns={"response": "said"}, profile="short_answer_qa")
    assert (result["profile"], result["passed"]) == ("short_answer_qa", False)


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        ([{"answer": "a", "response": "a"}, {"response": "a"}], {}, "Row 2 has no reference"),
        ([{"answer": "a", "said": "a"}], {}, "Row 1 has no response"),
        (["text"], {}, "Row 1 is a str"),
        ({"answer": "a"}, {}, "list of rows"),
        ([], {"profil": "x"}, "Unknown setting 'profil'"),
        ([], {"profile": "x"}, "Choose from: source_preserved"),
        ([], {"threshold": 70}, "from 0 to 1"),
        ([], {"threshold": float("nan")}, "from 0 to 1"),
        ([], {"extra_metrics": ["bertscore"]}, "onnx or sentence-transformers"),
    ],
)
def test_bad_input_is_named(rows, settings, message):
    with pytest.raises(ScoringError, match=message):
        score(rows, **settings)


def test_a_stored_config_opens_with_keys_missing_or_unknown():
    config = ScoringConfig(threshold=0.6, extra_metrics=("fmeval",))
    assert ScoringConfig.from_json(config.to_json()) == config
    assert ScoringConfig.from_json({"retired": 1}) == ScoringConfig(scorer=1)


def test_the_environments_model_goes_only_with_its_back_end(monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "openai")
    monkeypatch.setenv("CAPBENCH_ENCODER", "hosted")
    assert ScoringConfig.from_env(profile=None).model == "hosted"
    assert ScoringConfig.from_env(similarity="onnx").model == ""


def test_scores_stream_from_an_endless_source():
    cases = (Case("", str(number), "2") for number in itertools.count())
    scores = Scorer(ScoringConfig.from_env()).score(cases)
    assert [found.passed for found in itertools.islice(scores, 4)] == [False, False, True, False]
