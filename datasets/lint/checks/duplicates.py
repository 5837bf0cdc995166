from collections.abc import Iterator

from datasets.lint.registry import Fault, Severity, check, flagging
from datasets.lint.text import quoted
from datasets.lint.twins import Pair


@check(
    Severity.ERROR,
    "The same question, or nearly, is asked twice with different answers.",
    mend="Correct the wrong one, or accept both answers, and then exclude one of the tasks.",
    of_pairs=True,
)
def conflicting_duplicate(pair: Pair) -> Iterator[Fault]:
    if not pair.same_answer:
        same = "the same" if pair.verbatim else "nearly the same"
        answers = f"{quoted(pair.earlier_answer)}, not {quoted(pair.answer)}"
        yield Fault(f"Task {pair.earlier} asks {same}, but expects {answers}.", other=pair.earlier)


@check(
    Severity.WARNING,
    "A question is asked twice, so it counts twice.",
    mend="Exclude the later task.",
    of_pairs=True,
)
def duplicate(pair: Pair) -> Iterator[Fault]:
    if pair.same_answer and pair.verbatim:
        yield flagging("exclude_from_score", f"It repeats task {pair.earlier}.", pair.earlier)


@check(
    Severity.WARNING,
    "Two questions differ by a few words, and have the same answer.",
    mend="Read both. If they test the same thing, exclude one.",
    of_pairs=True,
)
def near_duplicate(pair: Pair) -> Iterator[Fault]:
    if pair.same_answer and not pair.verbatim:
        message = f"It nearly repeats task {pair.earlier}."
        yield flagging("exclude_from_score", message, pair.earlier)
