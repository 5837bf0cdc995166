import re
from collections.abc import Callable, Iterator

from datasets.lint.registry import Fault, Severity, check
from datasets.lint.text import answer_texts, phrase, quoted
from datasets.lint.variants import date_variants, unit_variants
from datasets.tasks.state import TaskState
from datasets.versions.edits import LONG_FACT

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_FIGURES = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())}


def _facts(task: TaskState) -> Iterator[tuple[int, list[str]]]:
    """Each fact's place among the <AND> parts, and its variants."""
    for place, fact in enumerate(task.facts.split("<AND>")):
        if variants := [text.strip() for text in fact.split("<OR>") if text.strip()]:
            yield place, variants


@check(
    Severity.WARNING,
    "A fact is a sentence, which a right answer will seldom repeat word for word.",
    mend="Cut it to the few words that matter, or split it with <AND>.",
)
def long_fact(task: TaskState) -> Iterator[Fault]:
    for _, variants in _facts(task):
        shortest = min(variants, key=lambda text: len(text.split()))
        if (words := len(shortest.split())) > LONG_FACT:
            yield Fault(f"The fact {quoted(shortest)} has {words} words.")


@check(
    Severity.WARNING,
    "A fact is a short number alone, which a wrong answer can hold by chance.",
    mend="Add its unit or its noun, as in “12 players”.",
)
def bare_number_fact(task: TaskState) -> Iterator[Fault]:
    for _, variants in _facts(task):
        if bare := [text for text in variants if re.fullmatch(r"-?(?:\d{1,3}|\d\.\d)\.?", text)]:
            yield Fault(f"The fact {quoted(bare[0])} is a bare number.")


@check(
    Severity.ERROR,
    "The reference itself lacks one of the facts, so the ideal answer may fail.",
    mend="Add the reference’s own wording as a variant, or correct whichever is wrong.",
)
def fact_not_in_reference(task: TaskState) -> Iterator[Fault]:
    if not (task.facts and task.accepted):
        return
    main = answer_texts(task)[0]
    reference = _by_value(main.replace("<AND>", " ").replace("<OR>", " "))
    for _, variants in _facts(task):
        if not any(_by_value(text) in reference for text in variants):
            yield Fault(
                f"The reference {quoted(main)} does not hold the fact {quoted(variants[0])}."
            )


def _worded(variant: str) -> bool:
    """A variant with no figure gives the number in words."""
    return not any(character.isdigit() for character in variant)


def _by_value(text: str) -> str:
    return " ".join(_FIGURES.get(word, word) for word in phrase(text).split(" "))


def _lacking(task: TaskState, variants_of: Callable[[str], Iterator[str]]) -> Iterator[Fault]:
    for place, variants in _facts(task):
        ways = [ways for text in variants if len(text) < 200 and (ways := list(variants_of(text)))]
        # Where two variants spell it out, someone has already thought about it.
        if len(ways) != 1 or any(map(_worded, variants)):
            continue
        have = {text.casefold() for text in variants}
        if new := [text for text in ways[0] if text.casefold() not in have]:
            others = " or ".join(map(quoted, new))
            value = {"text": "<OR>".join(new), "fact": place}
            message = f"An answer may write {quoted(variants[0])} as {others}."
            yield Fault(message, "add_fact_variant", value)


@check(
    Severity.HINT,
    "A fact gives a quantity in one form only.",
    mend="Add the other units and spellings with <OR>.",
)
def fact_lacks_unit_variants(task: TaskState) -> Iterator[Fault]:
    return _lacking(task, unit_variants)


@check(
    Severity.HINT,
    "A fact gives a date in one form only.",
    mend="Add the other orders of day, month and year with <OR>.",
)
def fact_lacks_date_variants(task: TaskState) -> Iterator[Fault]:
    return _lacking(task, date_variants)
