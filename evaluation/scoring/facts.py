"""Facts as FMEval writes them: <AND> separates facts, <OR> the variants of one."""

from collections.abc import Callable
from dataclasses import dataclass

from .text import Text, quasi, text_of


@dataclass(frozen=True, slots=True)
class FactCheck:
    found: tuple[str, ...]  # for each fact that is there, the variant that matched
    missing: tuple[str, ...]
    exact: bool  # FMEval's rule: a lower-case substring
    quasi_exact: bool  # the same after FMEval's normalising

    bare: bool  # the answer is little more than the facts

    @property
    def holds(self) -> bool:
        return bool(self.found) and not self.missing


def parse(facts: str) -> list[list[str]]:
    groups = ([text.strip() for text in fact.split("<OR>")] for fact in facts.split("<AND>"))
    return [variants for group in groups if (variants := [text for text in group if text])]


def check(facts: list[list[str]], answer: Text) -> FactCheck:
    found, missing = [], []
    for variants in facts:
        # On word boundaries and by value: 8 is not in 18, and 1,000 is 1000.
        if match := next((text for text in variants if _stands_in(text_of(text), answer)), None):
            found.append(match)
        else:
            missing.append(variants[0])
    exact = _all_within(facts, answer.raw.lower(), str.lower)
    loose = _all_within(facts, quasi(answer.raw), lambda text: quasi(text) or text.lower())
    bare = len(answer.tokens) <= sum(len(text_of(text).tokens) for text in found) + 1
    return FactCheck(tuple(found), tuple(missing), exact, loose, bare)


def _all_within(facts: list[list[str]], answer: str, form: Callable[[str], str]) -> bool:
    return bool(facts) and all(any(form(text) in answer for text in fact) for fact in facts)


def _stands_in(fact: Text, answer: Text) -> bool:
    if not fact.tokens:
        return False
    possessive = f" {fact.normal}s " in answer.padded and f"{fact.clean}'s" in answer.clean
    return possessive or fact.padded in answer.padded
