"""What to mark on the review screen."""

from .text import text_of
from .types import Case


def evidence(case: Case) -> list[tuple[int, int]]:
    return reference_spans(case.response or "", " ".join((case.expected_output, *case.references)))


def reference_spans(reference: str, response: str) -> list[tuple[int, int]]:
    ours, theirs = text_of(reference), set(text_of(response).tokens)
    if ours.clean != reference.rstrip():
        return []
    return [span for token, span in zip(ours.tokens, ours.spans, strict=True) if token in theirs]
