"""Facts as FMEval writes them: <AND> separates facts, <OR> the variants of one."""

from dataclasses import dataclass

from .text import Text, text_of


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
    from .metrics.fmeval import quasi

    found, missing = [], []
    for variants in facts:
        # On word boundaries and by value: 8 is not in 18, and 1,000 is 1000.
        match = next((text for text in variants if _stands_in(text_of(text), answer)), None)
        if match is None:
            missing.append(variants[0])
        else:
            found.append(match)
    lowered, plain = answer.raw.lower(), quasi(answer.raw)
    exact = all(any(text.lower() in lowered for text in variants) for variants in facts)
    loose = all(
        any((quasi(text) or text.lower()) in plain for text in variants) for variants in facts
    )
    bare = len(answer.tokens) <= sum(len(text_of(text).tokens) for text in found) + 1
    return FactCheck(
        tuple(found), tuple(missing), bool(facts) and exact, bool(facts) and loose, bare
    )


def _stands_in(fact: Text, answer: Text) -> bool:
    if not fact.tokens:
        return False
    possessive = f" {fact.normal}s " in answer.padded and f"{fact.clean}'s" in answer.clean
    return possessive or fact.padded in answer.padded
