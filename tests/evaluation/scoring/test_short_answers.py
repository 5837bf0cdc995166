from collections import defaultdict
from pathlib import Path

import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig


def read_kinds(path, line_break="\\n"):
    kinds = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        mark, rest = line[:1], line[2:].replace(line_break, "\n")
        if mark == "=":
            kind = rest
        elif mark == "?":
            question, expected, *others = rest.split(" | ")
        elif mark in ("+", "-"):
            kinds[kind].append((Case(question, rest, expected, tuple(others)), mark == "+"))
    return kinds


def misjudged(labelled):
    cases, labels = zip(*labelled, strict=True)
    scores = Scorer(ScoringConfig(similarity="lexical")).score(cases)
    return [
        (case.expected_output, case.response, score.p_correct, score.explanation["flags"])
        for case, label, score in zip(cases, labels, scores, strict=True)
        if score.passed != label
    ]


KINDS = read_kinds(Path(__file__).with_name("short_answers.txt"))


@pytest.mark.parametrize("kind", KINDS)
def test_right_answers_pass_and_wrong_ones_fail(kind):
    assert misjudged(KINDS[kind]) == []
