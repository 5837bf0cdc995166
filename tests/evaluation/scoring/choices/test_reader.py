import json
from pathlib import Path

import pytest

from benchmarks.choices import stated_options
from evaluation.scoring.choices import key_letter, read_option
from evaluation.scoring.choices.reader import read_fully
from tests.shared import shared

from .answers import ANSWERS, METAL

QUESTION, METALS = METAL


def reading(pick):
    return pick.option or "".join(pick.candidates) or "-"


@pytest.mark.parametrize("kind", sorted({kind for kind, *_ in ANSWERS}))
@pytest.mark.parametrize(
    "saved",
    [str, lambda text: f"\ufeff {text} \n".replace("\n", "\r\n"), "<think>So D.</think>{}".format],
    ids=["plain", "windows", "after_reasoning"],
)
def test_answers_are_read_as_labelled(kind, saved):
    misread = [
        (answer, wanted, got)
        for its_kind, (question, choices), answer, wanted in ANSWERS
        if its_kind == kind
        and (got := reading(read_option(saved(answer), choices, question))) != wanted
    ]
    assert misread == []


def test_answers_to_varied_questions_are_read_as_labelled():
    misread, read = [], 0
    text = Path(__file__).with_name("varied_answers.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        mark, rest = line[:1], line[2:].replace("¶", "\n")
        if mark == "?":
            question, *choices = rest.split(" | ")
        elif mark.isalpha() or mark == "-":
            read += 1
            if (got := read_option(rest, choices, question).option or "-") != mark:
                misread.append((rest, mark, got))
    assert read > 500
    assert misread == []


@pytest.mark.parametrize(
    ("answer", "marked"),
    [
        ("<think>C?</think> The answer is (B), not C.", "(B)"),
        ("答案是Ｂ。", "Ｂ"),
        ("Surely **silver**, I think.", "silver"),
        ("Answer: A. No wait, B. Silver", "B. Silver"),
        ("It is B or C.", "B or C"),
    ],
)
def test_the_span_marks_the_pick_in_the_raw_answer(answer, marked):
    assert answer[slice(*read_option(answer, METALS).span)] == marked


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (" ", "empty"),
        ("<think>B", "no answer after it"),
        ("I cannot answer.", "declines"),
        ("Not B.", "rejects options"),
        ("B or C", "names B and C"),
        ("B. Copper", "the letter B with the text of option C"),
        ("Answer: F", "F, which is no option"),
        ("None of these fits.", "no option is right"),
        ("The shiny one.", "chooses no option"),
    ],
)
def test_an_unread_answer_says_why(answer, reason):
    pick = read_option(answer, METALS)
    assert pick.option is None
    assert reason in pick.how


@pytest.mark.parametrize("answer", ["B", "**Answer: B**", "Silver", r"\boxed{B}"])
def test_a_clean_pick_is_beyond_doubt(answer):
    assert read_option(answer, METALS).confidence >= 0.995


@pytest.mark.parametrize(
    "answer",
    [
        "The answer is A. The answer is B.",
        "B. Copper",
        "Gold is costly, silver conducts best.",
        "The shiny one.",
    ],
)
def test_a_reading_that_people_could_dispute_is_doubtful(answer):
    assert read_option(answer, METALS, QUESTION).confidence <= 0.8


def test_options_with_the_same_text_are_both_candidates():
    assert read_option("eleven", ["9", "11", "13", "11"]).candidates == ("B", "D")


def test_a_pick_is_found_at_either_end_of_a_huge_answer():
    filler = "C is a metal, as is copper. " * 4000
    assert read_option(f"The answer is B. {filler}", METALS).option == "B"
    assert read_option(f"{filler} Answer: **B**", METALS).option == "B"


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_every_reported_fault_is_avoided():
    cases = [row for row in rows(shared("cases/scoring.jsonl")) if row["kind"].startswith("mc_")]
    assert cases
    for case in cases:
        pick = read_option(case["response"], case["choices"], case["input_text"])
        key = key_letter(case["expected_output"], case["choices"])
        assert (pick.option == key) is case["should_pass"], case["task_id"]


def test_real_reasoning_is_read_as_published_and_shortcuts_change_nothing():
    agreed = []
    for path in shared("data/choices").glob("*.jsonl"):
        for row in rows(path):
            given = row["response"], row["choices"], row["input_text"]
            option = read_option(*given).option
            assert option == read_fully(*given).option, row["task_id"]
            if len(stated_options(row["response"])) == 1:
                agreed.append(option == row["published_option"])
    assert len(agreed) > 2000
    assert sum(agreed) / len(agreed) >= 0.99
