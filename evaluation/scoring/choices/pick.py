"""What was read from a multiple-choice answer."""

from dataclasses import dataclass

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True, slots=True)
class Pick:
    option: str | None  # the letter; None when the answer commits to no option, or to several
    candidates: tuple[str, ...] = ()  # the letters, when there are several
    span: tuple[int, int] | None = None  # where it was read, in the raw response
    how: str = ""  # for the reviewer: how it was read, or why it could not be
    confidence: float = 1.0  # the chance that a person would read the same
