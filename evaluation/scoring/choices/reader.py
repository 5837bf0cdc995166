"""Find the option that an answer commits to."""

import re
from collections.abc import Sequence

from . import vocabulary as v
from .claims import Claim, Force, Grader
from .commitment import Commitment, commitment, only_named
from .mentions import find_mentions, join_lists
from .near_texts import nearest_option
from .pick import LETTERS, Pick
from .reasoning import next_questions, without_reasoning
from .shortcuts import STATED, read_quickly
from .tokens import Tokens

_MOST_MENTIONS = 1000  # of more, the first and the last half are weighed
_EITHER = re.compile(r"\b(?:or|oder|ou|maybe|perhaps)\b|[或/]")
_HOW = {
    Force.NAMED: "The answer states no choice, but points to this option.",
    Force.CONCLUDED: "The answer concludes with this option.",
    Force.ENDORSED: "The answer calls this option correct.",
    Force.ALONE: "The option stands by itself, at the start or the end of the answer.",
    Force.STATED: STATED,
    Force.FINAL: "The answer gives this option as its final choice.",
}


def read_option(response: str, choices: Sequence[str], question: str = "") -> Pick:
    """The option that `response` commits to, with where and how it was read.

    Options are lettered A to Z in order. The question helps with answers that state no choice.
    """
    return read_quickly(response, len(choices)) or read_fully(response, choices, question)


def read_options(response: str, choices: Sequence[str], question: str = "") -> Pick:
    """For a question with several keys: options that are named together are one pick, as "BC"."""
    pick = read_option(response, choices, question)
    if len(pick.candidates) < 2 or pick.span is None or _EITHER.search(response, *pick.span):
        return pick
    how = "The answer names these options together."
    return Pick("".join(pick.candidates), (), pick.span, how, pick.confidence)


def read_fully(response: str, choices: Sequence[str], question: str = "") -> Pick:
    if not response.strip():
        return Pick(None, how="The answer is empty.", confidence=0.999)
    if not choices:
        return Pick(None, how="The task has no options.", confidence=0.999)
    text = without_reasoning(response)
    if not text.strip():
        return Pick(None, how="There is reasoning, but no answer after it.", confidence=0.9)
    return _read(Tokens(text), tuple(choices[: len(LETTERS)]), question)


def _read(tokens: Tokens, choices: tuple[str, ...], question: str) -> Pick:
    claims = _before_runaway(tokens, _claims(tokens, choices, question))
    held = commitment(tokens, claims)
    if held is not None and held.claim is claims[-1] and _is_withdrawn(tokens, held.claim):
        return Pick(None, how="The answer takes its choice back.", confidence=0.75)
    if held is not None and held.claim.force > Force.CONCLUDED:
        return _pick(tokens, held, choices)
    held = held or only_named(tokens, claims)
    if reason := _declines(tokens, held):
        return Pick(None, how=reason, confidence=0.85 if held else 0.98)
    if held is not None:
        return _pick(tokens, held, choices)
    return _unread(tokens, claims, choices)


def _claims(tokens: Tokens, choices: tuple[str, ...], question: str) -> list[Claim]:
    asking = Tokens(question[-400:])
    asked = frozenset(word for word in asking.words if word.isalpha()) - v.STOP
    mentions = join_lists(tokens, find_mentions(tokens, choices, asked))
    if len(mentions) > _MOST_MENTIONS:
        del mentions[_MOST_MENTIONS // 2 : -_MOST_MENTIONS // 2]
    in_range = set(LETTERS[: len(choices)])
    return [
        claim
        for claim in Grader(tokens, asking, asked).claims(mentions)
        if not in_range.isdisjoint(claim.mention.letters) or _is_a_stray_pick(tokens, claim)
    ]


def _unread(tokens: Tokens, claims: list[Claim], choices: tuple[str, ...]) -> Pick:
    if letter := nearest_option(tokens, choices):
        span = (tokens.starts[0], tokens.ends[-1])
        return Pick(letter, (), span, "The answer is nearly this option's text.", 0.78)
    if any(claim.force is Force.REJECTED for claim in claims):
        return Pick(None, how="The answer rejects options, but chooses none.", confidence=0.75)
    # It may still describe one in words of its own.
    return Pick(None, how="The answer chooses no option by letter or by text.", confidence=0.7)


def _is_withdrawn(tokens: Tokens, claim: Claim) -> bool:
    return bool(v.WITHDRAWN.match(tokens.phrase(claim.mention.stop, claim.mention.stop + 14)))


def _is_a_stray_pick(tokens: Tokens, claim: Claim) -> bool:
    """A letter past the last option matters only where it is plainly given as the answer."""
    if tokens.count <= 3:
        return claim.force >= Force.ALONE
    letter = tokens.text[tokens.starts[claim.mention.start] : tokens.ends[claim.mention.stop - 1]]
    ends = tokens.words[claim.mention.stop] in ("", ".", "\n")
    return claim.force >= Force.STATED and ends and letter.isupper() and "X" not in letter


def _before_runaway(tokens: Tokens, claims: list[Claim]) -> list[Claim]:
    """Once the model has answered, a new question and its answer are no part of this one."""
    first = next((claim for claim in claims if claim.force >= Force.CONCLUDED), None)
    if first is None or len(claims) == 1:
        return claims
    answered = tokens.starts[first.mention.start]
    cut = next((start for start in next_questions(tokens.text) if start > answered), None)
    return [c for c in claims if cut is None or tokens.starts[c.mention.start] < cut]


def _declines(tokens: Tokens, held: Commitment | None) -> str:
    """Why a weak claim, or none, is no choice; empty if the answer does not decline."""
    start = 0
    if held is not None:  # "I can't be sure, but Jupiter" does choose
        mention = held.claim.mention
        turns = (i for i in range(mention.start, -1, -1) if tokens.words[i] in v.TURN)
        answers = held.claim.force is Force.CONCLUDED or (
            held.claim.repeats > 0 and tokens.words[mention.start - 1] == "."
        )
        start = mention.stop if answers else next(turns, 0)
        if v.NONE_FITS.match(tokens.phrase(mention.start, mention.stop)):
            return ""
    rest = tokens.phrase(start, tokens.count)
    if v.DECLINES.search(rest):
        return "The answer declines to choose."
    if held and v.OWN_RESULT.search(tokens.phrase(held.claim.mention.stop, tokens.count)):
        return "The answer ends on a result that is no option."
    none_fits = v.NONE_FITS.search(rest)
    if none_fits and not rest.startswith(("other", "rest"), none_fits.end()):
        return "The answer says that no option is right."
    return ""


def _pick(tokens: Tokens, held: Commitment, choices: tuple[str, ...]) -> Pick:
    mention = held.claim.mention
    span = (tokens.starts[mention.start], tokens.ends[mention.stop - 1])
    letters = tuple(sorted(set(held.letters) & set(LETTERS[: len(choices)])))
    if not letters:
        return Pick(None, (), span, f"The answer is {held.letters[0]}, which is no option.", 0.95)
    if len(letters) > 1:
        return _several(held, letters, span, choices)
    how = _HOW[held.claim.force]
    if held.revised:
        how = "The answer changes its mind, and ends on this option."
    elif held.confidence == 0.75 and held.claim.force >= Force.ALONE:
        how = "The answer states different options; this is the last."
    if not mention.label:
        how += " It is named by its text."
    return Pick(letters[0], (), span, how, min(held.confidence, 0.75 if mention.conflict else 1))


def _several(
    held: Commitment, letters: tuple[str, ...], span: tuple[int, int], choices: tuple[str, ...]
) -> Pick:
    if held.claim.mention.conflict and len(letters) == 2:
        label, text = held.claim.mention.letters[0], held.claim.mention.letters[1]
        how = f"The answer gives the letter {label} with the text of option {text}."
        return Pick(None, letters, span, how, 0.6)
    listed = f"{', '.join(letters[:-1])} and {letters[-1]}"
    if len({choices[LETTERS.index(letter)] for letter in letters}) == 1:
        return Pick(None, letters, span, f"Options {listed} have the same text.", 0.5)
    how = f"The answer names {listed}, and does not choose between them."
    return Pick(None, letters, span, how, min(held.confidence, 0.95))
