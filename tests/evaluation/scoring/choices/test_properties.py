import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.scoring.choices import key_letter, read_option
from evaluation.scoring.choices.pick import LETTERS
from evaluation.scoring.choices.reader import read_fully

from .answers import ANSWERS, METAL

seeded = settings(
    derandomize=True, deadline=None, max_examples=int(os.environ.get("FUZZ_EXAMPLES", "200"))
)
PIECES = sorted({piece for *_, text, _ in ANSWERS for piece in re.findall(r"\w+|\W", text)})
GLUE = st.sampled_from([*" \n.,:()-", "A", "B", "I", " or ", "answer is ", "not ", "</think>"])
texts = st.lists(st.sampled_from(PIECES) | GLUE | st.text(max_size=3), max_size=25).map("".join)
options = st.sampled_from([task[1] for _, task, *_ in ANSWERS]) | st.lists(texts, max_size=28)


@seeded
@given(texts, options, texts)
def test_any_text_gives_a_well_formed_pick(answer, choices, question):
    pick = read_option(answer, choices, question)
    letters = set(LETTERS[: len(choices)])
    assert pick.option is None or (pick.option in letters and pick.span and not pick.candidates)
    assert set(pick.candidates) <= letters
    assert len(pick.candidates) != 1
    assert pick.span is None or 0 <= pick.span[0] < pick.span[1] <= len(answer)
    assert pick.how
    assert 0 < pick.confidence <= 1
    assert key_letter(answer, choices) in {None, *letters}


@seeded
@given(texts, st.sampled_from(ANSWERS))
def test_reasoning_never_changes_the_pick(reasoning, labelled):
    _, (question, choices), answer, _ = labelled
    after_reasoning = read_option(f"<think>{reasoning}</think>{answer}", choices, question)
    assert after_reasoning.option == read_option(answer, choices, question).option


@seeded
@given(texts, st.sampled_from(["\nAnswer: B", "\nThe answer is (A).", "\nSo, the answer is D"]))
def test_shortcuts_read_as_the_full_reader_does(middle, closing):
    answer = f"Let us think about it. {middle}{closing}"
    assert read_option(answer, METAL[1]).option == read_fully(answer, METAL[1]).option
