from collections import defaultdict
from pathlib import Path

import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig


def read_kinds():
    kinds = defaultdict(list)
    text = Path(__file__).with_name("short_answers.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        mark, rest = line[:1], line[2:].replace("\\n", "\n")
        if mark == "=":
            kind = rest
        elif mark == "?":
            question, expected, *others = rest.split(" | ")
        elif mark in ("+", "-"):
            kinds[kind].append((Case(question, rest, expected, tuple(others)), mark == "+"))
    return kinds


KINDS = read_kinds()


@pytest.mark.parametrize("kind", KINDS)
def test_right_answers_pass_and_wrong_ones_fail(kind):
    cases, labels = zip(*KINDS[kind], strict=True)
    scores = Scorer(ScoringConfig(similarity="lexical")).score(cases)
    misjudged = [
        (case.expected_output, case.response, score.p_correct, score.explanation["flags"])
        for case, label, score in zip(cases, labels, scores, strict=True)
        if score.passed != label
    ]
    assert misjudged == []
