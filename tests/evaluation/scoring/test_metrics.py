import json

import pytest
import sacrebleu
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from evaluation.scoring import score
from tests.shared import shared

from .answers import judged

ROUGE = RougeScorer(["rougeL"])
WORDS = "the a cat Cat sat mat on 3.5 1,000 5-6 it's co-op , . ( ) $ % x".split(" ")
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join)


def their_bleu(answer, reference):
    return sacrebleu.sentence_bleu(answer, [reference], lowercase=True).score / 100


@settings(derandomize=True, max_examples=200, deadline=None)
@given(SENTENCES, SENTENCES)
@example("cat cat cat cat", "cat cat cat")
def test_rouge_l_and_bleu_equal_the_libraries_that_define_them(answer, reference):
    metrics = judged(answer, reference).metrics
    rouge = ROUGE.score(reference, answer)["rougeL"].fmeasure
    assert metrics["rouge_l"] == pytest.approx(rouge, abs=1e-9)
    assert metrics["bleu"] == pytest.approx(their_bleu(answer, reference), abs=1e-9)


def test_rouge_l_equals_rouge_score_on_real_answers():
    lines = shared("data/evouna/nq-newbing.jsonl").read_text(encoding="utf-8").splitlines()
    rows = score([json.loads(line) for line in lines[:500]], similarity="lexical")
    for row in rows:
        text = row["response"] + "".join(row["references"])
        if all(character.isascii() or not character.isalpha() for character in text):
            theirs = ROUGE.score_multi(row["references"], row["response"])["rougeL"].fmeasure
            assert row["metrics"]["rouge_l"] == pytest.approx(theirs, abs=1e-9)


def test_rouge_l_keeps_every_script():
    assert judged("Это Москва", "Москва").metrics["rouge_l"] == pytest.approx(2 / 3)
    assert judged("是北京", "北京").metrics["rouge_l"] == pytest.approx(0.8)


def test_token_f1_counts_tokens_as_multisets():
    metrics = judged("the cat cat cat dog", "cat cat bird").metrics
    assert metrics["token_precision"] == 0.5
    assert metrics["token_recall"] == pytest.approx(2 / 3)
    assert metrics["token_f1"] == pytest.approx(4 / 7)


def test_each_metric_takes_its_best_reference():
    metrics = judged("Sam Clemens", "Mark Twain", references=("Sam Clemens",)).metrics
    assert set(metrics.values()) == {1.0}


@pytest.mark.parametrize(
    ("answer", "reference", "found"),
    [("It is Niger.", "Niger", 1), ("Nigeria", "Niger", 0), ("6,400", "400", 0), ("10⁵", "10", 0)],
)
def test_contains_match_respects_word_boundaries(answer, reference, found):
    assert judged(answer, reference).metrics["contains_match"] == found


def test_fmeval_uses_word_sets_and_deletes_punctuation():
    config = {"extra_metrics": ["fmeval"]}
    metrics = judged("Red, red, co-op wine!", "The red coop hen coop", config=config).metrics
    assert metrics["recall_over_words"] == metrics["precision_over_words"] == pytest.approx(2 / 3)
    assert metrics["f1_over_words"] == pytest.approx(2 / 3)
    metrics = judged("the 35", "3.5", config=config).metrics
    assert (metrics["fmeval_exact_match"], metrics["fmeval_quasi_exact_match"]) == (0, 1)
    assert metrics["exact_match"] == 0


def test_bertscore_sees_a_synonym_and_tells_precision_from_recall():
    config = {"similarity": "onnx", "extra_metrics": ["bertscore"]}
    close, far, padded = (
        judged(answer, "a doctor", config=config).metrics
        for answer in ("a physician", "a bicycle", "a doctor who keeps bees in Wales")
    )
    assert 1 > close["bertscore"] > far["bertscore"] + 0.2
    assert padded["bertscore_recall"] > padded["bertscore"] > padded["bertscore_precision"]


def test_rouge_1_and_2_come_on_request_and_keep_every_script():
    config = {"extra_metrics": ["rouge_1", "rouge_2"]}
    found = judged("Москва это столица", "Москва это город", config=config).metrics
    assert (found["rouge_1"], found["rouge_2"]) == pytest.approx((2 / 3, 1 / 2))
    assert "rouge_1" not in judged("x", "y").metrics
