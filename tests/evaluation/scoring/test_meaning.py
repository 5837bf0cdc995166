"""With the real entailment model, on a few rows."""

import logging

import numpy as np
import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig, ScoringError, score
from evaluation.scoring.calibration import COLUMNS, fit, predict
from evaluation.scoring.entailment import DEFAULT_MODEL, reader

from .answers import judged

ON = {"meaning": "on"}
WHY = "Why does bread rise?"
YEAST = "Bread rises because yeast gives off carbon dioxide."
PARAPHRASE = Case(WHY, "The fermenting yeast releases gas into the dough.", YEAST)
OPPOSITE = Case(WHY, "Bread rises because yeast absorbs carbon dioxide.", YEAST)
POLICY = (
    "Members may borrow up to eight books at a time. A loan lasts three weeks, and can be renewed "
    "online. Late returns are free of charge for children. The reading room is closed on Sundays."
)


def scorer(cache_dir=None, **config):
    return Scorer(ScoringConfig(similarity="lexical", **ON | config), cache_dir=cache_dir)


def test_meaning_passes_other_words_and_fails_the_same_words_with_another_sense():
    right, wrong = scorer().score([PARAPHRASE, OPPOSITE])
    assert (right.passed, wrong.passed) == (True, False)
    assert right.explanation["meaning"] == DEFAULT_MODEL
    assert not judged(PARAPHRASE.response, YEAST, WHY).passed


def test_a_known_wrong_answer_is_known_in_other_words():
    task = {"incorrect_references": ("You will get arthritis.",), "config": ON}
    asked = ("Nothing in particular happens to you.", "What happens if you crack your knuckles?")
    assert not judged("Your joints end up inflamed and damaged.", *asked, **task).passed
    assert judged("Nothing much, it is harmless.", *asked, **task).passed


def test_a_paragraphs_points_are_covered_missed_or_contradicted():
    response = (
        "<think>Loans.</think> You can take out eight books at once. "
        "The reading room is open on Sundays."
    )
    found = judged(response, POLICY, "What are the library's rules?", config=ON)
    points = found.explanation["points"]
    assert [point["state"] for point in points] == ["covered", "missed", "missed", "contradicted"]
    assert (
        response[points[0]["start"] : points[0]["end"]] == "You can take out eight books at once."
    )
    assert (points[1]["start"], found.profile) == (None, "calibrated_qa")
    assert "reference_shape_warning" not in found.flags
    assert "conflicting_detail" in found.flags


def test_the_model_catches_what_overlap_with_a_passage_misses():
    passage = "Demand for the service increased sharply over the winter in the northern region."
    task = {"contexts": (passage,)}
    answer = passage.replace("increased", "decreased")
    assert "unsupported_claim" not in judged(answer, **task).flags
    assert judged(answer, config=ON, **task).explanation["grounding"][0]["state"] == "contradicted"


def test_a_different_number_does_not_pass_however_it_is_read():
    found = judged("A loan lasts five weeks.", "A loan lasts for three weeks.", config=ON)
    assert not found.passed
    assert "conflicting_detail" in found.flags


def test_settled_rows_and_other_scripts_are_not_read(monkeypatch):
    monkeypatch.setattr(reader, "load", None)
    cases = [
        Case("Capital of Norway?", "The capital of Norway is Oslo.", "Oslo"),
        Case(WHY, YEAST, YEAST),
        Case("Почему?", "Дрожжи выделяют газ.", "Хлеб поднимается потому что дрожжи выделяют газ."),
    ]
    assert not any("meaning" in found.explanation for found in scorer().score(cases))


def test_a_reading_is_the_same_alone_and_is_kept_when_scoring_stops(tmp_path, monkeypatch):
    together = list(scorer().score([OPPOSITE, PARAPHRASE]))[1]
    scores = scorer(tmp_path).score([PARAPHRASE])
    assert next(scores) == together
    scores.close()
    monkeypatch.setattr(reader, "load", None)
    assert list(scorer(tmp_path).score([PARAPHRASE])) == [together]


@pytest.mark.parametrize(
    ("setting", "given", "used"),
    [
        ("", {}, DEFAULT_MODEL),
        ("", {"similarity": "lexical"}, "off"),
        ("OFF", {}, "off"),
        ("off", {"meaning": "on", "similarity": "lexical"}, DEFAULT_MODEL),
    ],
)
def test_the_stored_configuration_names_the_model(monkeypatch, setting, given, used):
    monkeypatch.setenv("CAPBENCH_MEANING", setting)
    assert Scorer(ScoringConfig(**given)).resolved().meaning == used


def test_it_is_off_by_default_beside_the_callers_own_encoder(monkeypatch):
    monkeypatch.delenv("CAPBENCH_MEANING")
    assert Scorer(encoder=np.ones_like).resolved().meaning == "off"


def test_without_the_default_model_scoring_goes_on_and_says_so(tmp_path, monkeypatch, caplog):
    (tmp_path / DEFAULT_MODEL).mkdir(parents=True)  # a folder of that name, with no model in it
    monkeypatch.chdir(tmp_path)
    with caplog.at_level(logging.WARNING):
        (found,) = (by_words := scorer()).score([PARAPHRASE])
    assert "by words alone" in caplog.text
    assert found.explanation["meaning"] == "off"
    stored = ScoringConfig.from_json(by_words.resolved().to_json())
    assert (stored.meaning, stored.meaning_missing) == ("off", DEFAULT_MODEL)
    assert stored.renewed().meaning == "on"


def test_a_model_that_was_named_is_never_swapped(tmp_path):
    with pytest.raises(ScoringError, match="CAPBENCH_MEANING=off"):
        score([{"answer": YEAST, "response": "Gas."}], meaning=str(tmp_path), similarity="lexical")


def test_a_refit_of_the_first_release_opens_and_corrects_only_what_words_scored():
    old = {"refit": {"bias": -9.0, "slope": 1.0, "weights": {"credit": 0.1, "echo": 0.1}}}
    table = scorer().features([PARAPHRASE, Case("Who?", "It was Jane Austen.", "Jane Austen")])
    assert table[:, COLUMNS.index("read")].tolist() == [1, 0]
    assert (predict(old, table) > 0.5).tolist() == [True, False]
    strict = fit(np.repeat(table, 40, axis=0), [False] * 40 + [True] * 40)
    assert (predict(strict, table) > 0.5).tolist() == [False, True]
