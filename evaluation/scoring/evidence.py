"""What to mark on the review screen, as spans of the raw texts. Worked out when it is shown."""

from bisect import bisect_right
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from .cleaning import answer_bounds, without_reasoning
from .comparison import Comparison
from .config import ScoringConfig
from .matching.answer import Answer
from .matching.match import SHORT, Match, matches
from .matching.terms import terms
from .text import Text, text_of
from .types import Case

Span = tuple[int, int]
_LONGEST = 20_000  # characters that are marked


def evidence(case: Case) -> list[Span]:
    """In order, and not overlapping: the picked option, the facts, or the matching words."""
    response = case.response or ""
    comparison = Comparison(case, ScoringConfig())
    if not comparison.answer.tokens or not comparison.references:
        return []
    if comparison.choices:
        return list(filter(None, [comparison.pick.span]))
    start, end = answer_bounds(response)
    answer = comparison.match.answer
    found = [comparison.match]
    if comparison.case.facts and comparison.facts.found:
        found = [matches([text_of(fact)], answer)[0] for fact in comparison.facts.found]
    runs = [run for match in found for run in _in_answer(match)]
    return [(a + start, b + start) for a, b in _in_raw(runs, answer.text, response[start:end])]


def reference_spans(reference: str, response: str) -> list[Span]:
    """The reference's words that the response has."""
    return spans_in_each([reference], response)[0]


def spans_in_each(references: Iterable[str], response: str) -> list[list[Span]]:
    """`reference_spans` for several, with the response read once."""
    answer = Answer(Text(without_reasoning(response)), text_of(""))
    return [_words_met(reference, answer) for reference in references]


def _words_met(reference: str, answer: Answer) -> list[Span]:
    if not (text := text_of(reference)).tokens or not answer.text.tokens:
        return []
    match = matches([text], answer)[0]
    if match.contained:
        runs = [(0, len(match.reference.tokens) - 1)]
    else:
        runs = [(at, at) for at in sorted(match.met)]
    return _in_raw(runs, match.reference, reference)


def _in_answer(match: Match) -> list[Span]:
    if match.contained or len(match.reference.tokens) <= SHORT:
        return match.mentions
    read, met = terms(match.answer.text), set(match.met.values())
    return [(at, at) for at in read.content if read.keys[at] in met]


def _in_raw(runs: Iterable[Span], text: Text, raw: str) -> list[Span]:
    """From runs of tokens in the cleaned text to characters of the text as it was given."""
    spans = sorted((text.starts[first], text.ends[last]) for first, last in runs)
    if (offset := raw.find(text.clean)) >= 0:
        return _joined([(start + offset, end + offset) for start, end in spans], raw)
    edits = Levenshtein.opcodes(text.clean[:_LONGEST], raw[:_LONGEST])
    blocks = [block for block in edits if block.src_end > block.src_start]
    starts = [block.src_start for block in blocks]

    def place(at: int) -> int:
        block = blocks[bisect_right(starts, at) - 1]
        return min(block.dest_start + at - block.src_start, block.dest_end)

    def end_place(end: int) -> int:
        at = min(place(end - 1) + 1, len(raw))
        while at < len(raw) and "\u0300" <= raw[at] <= "\u036f":  # an accent stays with its letter
            at += 1
        return at

    return _joined([(place(start), end_place(end)) for start, end in spans if end <= _LONGEST], raw)


def _joined(spans: list[Span], raw: str) -> list[Span]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and start - joined[-1][1] <= 1 and raw[joined[-1][1] : start] in ("", " "):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif start < end:
            joined.append((start, end))
    return joined
