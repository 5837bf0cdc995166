from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evaluation.scoring.kinds import checker, figures_met, maths, settle, the_answer
from evaluation.scoring.text import Text
from tests.evaluation.scoring.answers import judged
from tests.evaluation.scoring.test_short_answers import misjudged, read_kinds
from tests.homes import sqlite_pass

pytestmark = sqlite_pass
KINDS = read_kinds(Path(__file__).with_name("answers.txt"), line_break="⏎")


def ruled(response, reference, question="What is it?", **options):
    return settle(Text(response), Text(question), [Text(reference)], **options)


@pytest.mark.parametrize("kind", KINDS)
def test_right_answers_pass_and_wrong_ones_fail(kind):
    assert misjudged(KINDS[kind]) == []


@pytest.mark.parametrize(("response", "reference"), [("(1, 6]", "[1, 6)"), ("5", "5!")])
def test_another_expression_is_no_exact_match(response, reference):
    assert judged(response, reference).metrics["exact_match"] == 0


@pytest.mark.parametrize(("response", "reference"), [("It is 7.", "(3, 4)"), ("-2.5", "[1, 6)")])
def test_one_number_is_no_tuple_and_starts_no_checker(response, reference, monkeypatch):
    monkeypatch.setattr(maths, "equivalent", None)
    assert not ruled(response, reference).agrees


def test_a_comparison_that_would_never_end_is_stopped_in_any_thread(monkeypatch):
    monkeypatch.setattr(checker, "TIME_LIMIT", 0.5)
    with ThreadPoolExecutor(1) as pool:
        endless = pool.submit(ruled, r"$9^{9^{9^{9}}} + 1$", r"$\sqrt{2}$").result()
        monkeypatch.undo()
        afterwards = pool.submit(ruled, "2/√2", r"\sqrt{2}").result()
    assert (endless.agrees, "in time" in endless.reason) == (False, True)
    assert afterwards.agrees


@pytest.mark.parametrize(
    ("response", "tolerance", "passes"),
    [("It is 204 kg.", 0.02, True), ("It is 205 kg.", 0.02, False), ("It is 204 kg.", None, False),
     ("204 miles", 0.02, False), ("200.2 kg", None, True), ("200.2 kg", 0.0, False)],
)  # fmt: skip
def test_a_tolerance_is_a_share_of_the_reference(response, tolerance, passes):
    assert (
        judged(response, "200 kg", "How heavy?", config={"tolerance": tolerance}).passed is passes
    )


def test_a_tolerance_does_not_move_a_year():
    assert not judged("1975", "1969", "When was it?", config={"tolerance": 0.02}).passed


def test_a_sentences_figures_count_at_their_own_precision():
    reference = Text("In 2022 sales rose by 4.2% to $8.9 billion, with 310 stores.")
    answer = Text("Sales were $8,912 million in 2022, up 4.18%.")
    assert figures_met(answer, Text("How did sales do in 2022?"), reference) == (2, 3)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Write a short quiz on rivers.", "Rivers\n\nQ: Which is longest?\nA: The Nile"),
        (
            "Why is my router slow?",
            "Here is a summary:\n\nProblem: Is it the cable?\nFix: Swap it.",
        ),
        ("Sum up the ticket.", "It is open.\n\nContext: the customer moved house."),
    ],
)
def test_questions_that_belong_to_the_answer_are_kept(question, reply):
    assert the_answer(reply, question) == reply


def test_a_denial_that_cannot_be_read_for_sure_is_flagged():
    score = judged("Ich halte Bern da wirklich nicht für die richtige Wahl", "Bern", "Wo tagt er?")
    assert "conflicting_detail" in score.flags
    assert score.priority >= 0.2


@pytest.mark.parametrize(
    ("response", "passes"),
    [("ANSWER: B,C", True), ("C and B", True), ("BC", True), ("ANSWER: B", False),
     ("B or C", False), ("ANSWER: B,C,D", False)],
)  # fmt: skip
def test_a_question_with_several_keys_wants_them_all(response, passes):
    score = judged(response, "B<AND>C", "Which are primes?", choices=("4", "5", "7", "9"))
    assert score.passed is passes


@pytest.mark.parametrize(("figure", "conflicts"), [("$110,239", False), ("$120,239", True)])
def test_a_sentences_figure_may_be_given_more_finely(figure, conflicts):
    reference = "Deposits were the largest liability, at $110 billion."
    score = judged(f"Deposits were the largest liability, at {figure} million.", reference)
    assert ("conflicting_detail" in score.flags) is conflicts
