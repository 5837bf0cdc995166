"""Finds the answer in a reply, and compares it by its kind: maths, a figure, yes or no, a list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..text import Text, once_per_text
from . import figures, lists, maths, yes_no
from .figures import figures_met
from .finding import no_answer, the_answer
from .ruling import Ruling

__all__ = ["Ruling", "figures_met", "settle", "the_answer"]

_KINDS = (yes_no, lists, maths, figures)  # each has `suits(reference)` and `rule`


def settle(
    answer: Text, question: Text, references: Sequence[Text], *, tolerance: float | None = None
) -> Ruling | None:
    """A ruling, where the kind of answer decides it. None leaves it to words and meaning."""
    if not answer.tokens or not references:
        return None
    if empty := no_answer(answer, question, references):
        return empty
    rulings = list(_rulings(answer, question, references, tolerance))
    best = max(rulings, key=lambda ruling: ruling.chance, default=None)
    if best is None or len(rulings) == len(references):
        return best
    # It may still meet a reference of another kind. Beside sentences, a "No" is half an answer.
    return best if best.agrees and best.kind != "yes_no" else None


def _rulings(
    answer: Text, question: Text, references: Sequence[Text], tolerance: float | None
) -> Iterator[Ruling]:
    ordered = (lists,) * lists.asks_for_order(question)
    for reference in references:
        for kind in ordered + _kinds_of(reference):
            if ruling := kind.rule(answer, question, reference, tolerance):
                yield replace(ruling, reference=reference.raw)
                break


@once_per_text
def _kinds_of(reference: Text) -> tuple[Any, ...]:
    """Most references are a name or a few words, and are of none."""
    return tuple([kind for kind in _KINDS if kind.suits(reference)])
