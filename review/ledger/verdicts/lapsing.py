"""A decision lapses when the references change in a way that could alter it."""

import re

from datasets.tasks.state import TaskState, plain_spacing
from review.ledger.decisions.models import FINAL, Ruling

_WORD = re.compile(r"\w+")
_SMALL_WORDS = frozenset(("a", "an", "the", "of", "and", "in", "on", "to", "is", "or"))


def has_lapsed(
    ruling: str, then: TaskState, now: TaskState, *, response: str, plainly_wrong: bool
) -> bool:
    """`plainly_wrong`: against today's references, the metric fails the answer beyond doubt."""
    if then.is_open and ruling in FINAL:
        # It rested on no reference, so only the opposite said of this very answer overturns it.
        opposite = now.incorrect_references if ruling == Ruling.CORRECT else now.accepted
        return plain_spacing(response) in _spaced(opposite)
    dropped, added = _right(then) - _right(now), _right(now) - _right(then)
    was_wrong, is_wrong = _spaced(then.incorrect_references), _spaced(now.incorrect_references)
    if ruling == Ruling.CORRECT:
        more_facts = now.facts.count("<AND>") > then.facts.count("<AND>")
        return bool(dropped) or more_facts or _bears_on(is_wrong - was_wrong, response, now)
    if ruling == Ruling.INCORRECT:
        if dropped and added:  # another key
            return True
        easier = added | (was_wrong - is_wrong)
        fewer_facts = now.facts.count("<AND>") < then.facts.count("<AND>")
        # A further alias must not send every settled wrong answer to that task back to people.
        return fewer_facts or (
            bool(easier) and (not plainly_wrong or _bears_on(easier, response, now))
        )
    return bool(dropped or added)  # the task that was doubted has been mended


def key_was_dropped(then: TaskState, now: TaskState) -> bool:
    return not now.is_open and bool(_right(then) - _right(now))


def _spaced(texts: tuple[str, ...]) -> set[str]:
    return {plain_spacing(text) for text in texts} - {""}


def _right(task: TaskState) -> set[str]:
    return _spaced((*task.accepted, *re.split("<OR>|<AND>", task.facts)))


def _bears_on(references: set[str], response: str, task: TaskState) -> bool:
    """Whether one of them shares a word with the answer. With options, any key does."""
    if task.choices:
        return bool(references)
    text = response.casefold()
    words = set(_WORD.findall(text)) - _SMALL_WORDS
    return any(
        reference.casefold() in text or words.intersection(_WORD.findall(reference.casefold()))
        for reference in references
    )
