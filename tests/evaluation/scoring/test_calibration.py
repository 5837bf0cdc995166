import json

import numpy as np
import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig, ScoringError
from evaluation.scoring.calibration import features, fit, predict, shipped_weights
from evaluation.scoring.calibration.labelled import folds
from evaluation.scoring.calibration.training import example_chances, rebuild

NAMES = [
    f"{a} {b}" for a in ("Maria", "Peter", "Ingrid", "Omar") for b in ("Lind", "Okafor", "Weiss")
]
SURNAMES = [Case("Who signed?", name.split()[1], name) for name in NAMES]
IN_FULL = [Case("Who signed?", f"It was {name}.", name) for name in NAMES]


def chances(cases, weights=None):
    scorer = Scorer(ScoringConfig(similarity="lexical", weights=weights))
    return np.array([score.p_correct for score in scorer.score(cases)])


def test_predict_gives_what_the_scorer_gives_under_any_back_end():
    cases = [*SURNAMES, Case("", "B", "B", choices=("x", "y")), Case("", "", "x")]
    expected = predict(shipped_weights(), features(cases))
    assert chances(cases) == pytest.approx(expected, abs=1e-4)
    assert [score.p_correct for score in Scorer().score(cases)] == list(chances(cases))


def test_a_refit_learns_that_a_team_wants_full_names():
    assert (chances(SURNAMES) > 0.5).all()
    labels = ([False] * 12 + [True] * 12) * 5
    weights = json.loads(json.dumps(fit(features((SURNAMES + IN_FULL) * 5), labels)))
    assert (chances(SURNAMES, weights) < 0.5).all()
    assert (chances(IN_FULL, weights) > 0.5).all()


def test_a_strong_prior_or_no_labels_change_nothing():
    table = features(SURNAMES)
    held = fit(table, [False] * 12, strength=1e9)
    assert predict(held, table) == pytest.approx(predict(None, table), abs=1e-3)
    assert predict(fit(features([]), []), table) == pytest.approx(predict(None, table))


def test_a_refit_can_start_from_an_earlier_one():
    table = features(SURNAMES + IN_FULL)
    first = fit(table, [False] * 12 + [True] * 12)
    again = fit(table, [True] * 24, prior=first, strength=1e9)
    assert predict(again, table) == pytest.approx(predict(first, table), abs=1e-3)


def test_sample_weights_count():
    table = features(SURNAMES * 2)
    labels = [False] * 12 + [True] * 12
    strict, lenient = (fit(table, labels, [a] * 12 + [b] * 12) for a, b in ((9, 1), (1, 9)))
    assert predict(strict, table).max() < 0.5 < predict(lenient, table).min()


def test_guards_survive_any_refit():
    cases = [Case("How far?", "5 miles", "5 km")] * 50
    assert chances(cases, fit(features(cases), [True] * 50, strength=0.1)).max() < 0.5


@pytest.mark.parametrize(
    "weights", [{}, {"refit": {"bias": 0, "weights": {"gone": 1}}}, {"trees": 3}]
)
def test_unreadable_weights_are_refused(weights):
    with pytest.raises(ScoringError, match="Fit them again"):
        Scorer(ScoringConfig(weights=weights))


def test_labels_must_match_the_rows():
    with pytest.raises(ScoringError, match="one label"):
        fit(features(SURNAMES), [True])


def test_the_shipped_weights_still_fit_the_features():
    """When this fails, run `rebuild_weights`."""
    drift = np.abs(np.subtract(example_chances(None), shipped_weights()["examples"]))
    assert drift.mean() < 0.01


def test_answers_to_one_question_are_held_out_together():
    assert len(set(folds([Case("Who?", answer, "x") for answer in NAMES]))) == 1


def test_weights_are_rebuilt_from_a_folder_of_labels(tmp_path):
    (tmp_path / "evouna/verdicts").mkdir(parents=True)
    (tmp_path / "long-answers").mkdir()
    rows, verdicts = [], ["task_id,decision"]
    for n in range(120):
        answer = f"It was {NAMES[n % 12] if n % 2 else 'nobody'}."
        task = {
            "task_id": f"t{n}",
            "input_text": f"Who signed {n}?",
            "expected_output": NAMES[n % 12],
        }
        rows.append(json.dumps({**task, "response": answer}))
        verdicts.append(f"t{n},{'correct' if n % 2 else 'incorrect'}")
    (tmp_path / "evouna/run.jsonl").write_text("\n".join(rows))
    (tmp_path / "evouna/verdicts/run.csv").write_text("\n".join(verdicts))
    pair = {"input_text": "Who?", "expected_output": " ".join(NAMES), "preferences": [2]}
    pair |= {"first": "Nobody did.", "second": " ".join(NAMES[:2])}
    (tmp_path / "long-answers/pairs.jsonl").write_text(json.dumps(pair))

    assert rebuild(tmp_path, tmp_path / "weights.json")["held_out_agreement"] == 1
    weights = json.loads((tmp_path / "weights.json").read_text())
    right, wrong = chances([IN_FULL[0], Case("Who signed?", "It was nobody.", NAMES[0])], weights)
    assert wrong < 0.5 < right


def test_a_folder_without_labels_is_named(tmp_path):
    with pytest.raises(ScoringError, match="evouna has no runs"):
        rebuild(tmp_path, tmp_path / "weights.json")
