"""Finds the answer in a reply, and compares it by its kind: maths, a figure, yes or no, a list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..text import Text, once_per_text
from . import figures, lists, maths, yes_no
from .figures import figures_met
from .finding import no_answer, the_answer
from .ruling import Ruling

__all__ = ["Ruling", "figures_met", "settle", "the_answer"]

_NOT_A_NAME = re.compile(r"[^a-zA-Z .'-]|(?:\b\w|\bpi) ?-|^-|\b(?:then|pi|sin|cos|tan|ln|log)\b")
_KINDS = (yes_no.rule, lists.rule, maths.rule, figures.rule)


def settle(
    answer: Text, question: Text, references: Sequence[Text], *, tolerance: float | None = None
) -> Ruling | None:
    """A ruling, where the kind of answer decides it. None leaves it to words and meaning."""
    if not answer.tokens or not references:
        return None
    if empty := no_answer(answer, question, references):
        return empty
    rulings = []
    ordered = lists.asks_for_order(question)
    for reference in references if ordered else filter(_may_be_of_a_kind, references):
        for rule in _KINDS:
            if ruling := rule(answer, question, reference, tolerance):
                rulings.append(replace(ruling, reference=reference.raw))
                break
    best = max(rulings, key=lambda ruling: ruling.chance, default=None)
    if best is None or len(rulings) == len(references):
        return best
    # It may still meet a reference of another kind. Beside sentences, a "No" is half an answer.
    return best if best.agrees and best.kind != "yes_no" else None


@once_per_text
def _may_be_of_a_kind(reference: Text) -> bool:
    """Most references are a name or a few words, and need no closer look."""
    special = _NOT_A_NAME.search(reference.raw) or _NOT_A_NAME.search(reference.normal)
    return bool(special) or reference.tokens[-1] in yes_no.WORDS
