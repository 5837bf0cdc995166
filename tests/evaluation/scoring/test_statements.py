import json

import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig, ScoringError
from evaluation.scoring.statements import answer_correctness

ROW = (["What are bees for?"], ["Bees make honey and silk."], ["Bees make honey and wax."])


def marked(*marks):
    listed = [{"text": f"Claim {n}.", "mark": m, "reason": "So."} for n, m in enumerate(marks)]
    return json.dumps({"statements": listed})


def score(reply, row=ROW, **options):
    return answer_correctness(*row, llm=lambda prompt: reply, similarity="lexical", **options)[0]


def test_the_score_blends_statement_f1_with_similarity():
    found = score(marked("TP", "TP", "FP", "FN", "FN"))
    assert (found.precision, found.recall, found.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert 0 < found.similarity < 1
    assert found.score == pytest.approx(0.75 * 4 / 7 + 0.25 * found.similarity, abs=1e-6)
    assert score(marked("TP", "FP", "FN"), weights=(3, 0)).score == 0.5


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{marked('TP')}</think>Here:\n```json\n{marked('tp', 'False_Positive')}\n```",
        '{"TP": [{"statement": "Honey.", "reason": "Both."}], "FP": ["Silk.", "Silk."], "FN": []}',
        json.dumps(json.loads(marked("TP", "FP"))["statements"]),
    ],
)
def test_other_forms_of_reply_are_read(reply):
    assert [statement.mark for statement in score(reply).statements] == ["TP", "FP"]


@pytest.mark.parametrize(
    "reply",
    [
        marked(),
        None,
        "All true.",
        marked("TP", "TN"),
        marked("TP", "FP")[:-30],
        marked("TP") + marked("FP"),
        json.dumps(json.loads(marked("TP", "FP"))["statements"])[:-30],
    ],
)
def test_no_statements_or_an_unreadable_reply_is_unscored(reply):
    found = score(reply)
    assert (found.score, found.f1) == (None, None)
    assert found.note


def test_an_empty_answer_fails_and_a_missing_one_is_unscored_with_no_request():
    found = answer_correctness(
        ["Q?"] * 2, ["", None], ["A."] * 2, llm=pytest.fail, similarity="lexical"
    )
    assert [each.score for each in found] == [0, None]


def test_the_best_reference_counts():
    case = Case("Who?", "The Bard of Avon", "The Swan of Avon", references=("Shakespeare",))
    config = ScoringConfig(profile="answer_correctness", similarity="lexical")
    llm = lambda prompt: marked("TP") if "Shakespeare" in prompt else marked("FP", "FN")  # noqa: E731
    (found,) = Scorer(config, llm=llm).score([case])
    assert (found.passed, found.explanation["reference"]) == (True, "Shakespeare")
    assert found.explanation["statements"] == [{"text": "Claim 0.", "mark": "TP", "reason": "So."}]


def test_only_verbose_mode_prints_the_statements(capsys):
    score(marked("FP"))
    assert capsys.readouterr().err == ""
    score(marked("FP"), verbose=True)
    assert "FP Claim 0. (So.)" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options",
    [
        {"row": (["Q?"], ["A.", "B."], ["A."])},
        {"row": ("Q", "A", "A")},
        {"weights": (0, 0)},
        {"weights": (2, -1)},
    ],
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(ScoringError):
        score(marked("TP"), **options)
