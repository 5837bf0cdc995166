"""Which of an answer's claims stands at its end."""

from dataclasses import dataclass, replace

from . import vocabulary as v
from .claims import SENTENCE_END, Claim, Force
from .tokens import Tokens, is_number

_SHORT = 70  # tokens; in a longer answer, an option may well be named only on the way
_CONFIDENCE = {
    Force.CONCLUDED: 0.95,
    Force.ENDORSED: 0.985,
    Force.ALONE: 0.995,
    Force.STATED: 0.997,
    Force.FINAL: 0.998,
}


@dataclass(frozen=True, slots=True)
class Commitment:
    claim: Claim
    letters: str
    confidence: float
    revised: bool = False


def commitment(tokens: Tokens, claims: list[Claim]) -> Commitment | None:
    """The firmest claim, the later of equals, or a weaker one after a change of mind."""
    held: Commitment | None = None
    for at, claim in enumerate(claims):
        if held is None and at and claims[at - 1].force is Force.NAMED and _too(tokens, claim):
            held = _taken(claims[at - 1])
        if held is not None:
            held = _next(tokens, held, claim)
        elif claim.force >= Force.CONCLUDED:
            held = _taken(claim)
    return held


def _taken(claim: Claim, at_most: float = 1.0, *, revised: bool = False) -> Commitment:
    confidence = min(_CONFIDENCE.get(claim.force, 0.85), at_most)
    return Commitment(claim, claim.mention.letters, confidence, revised)


def _next(tokens: Tokens, held: Commitment, claim: Claim) -> Commitment | None:
    mention, old = claim.mention, held.claim
    between = tokens.phrase(max(old.mention.stop, mention.start - 40), mention.start)
    revised = v.REVISION.search(between) is not None or _turns_to(tokens, between, claim)
    if claim.force is Force.REJECTED:
        withdrawn = mention.letters == held.letters and (revised or old.force < Force.ALONE)
        return None if withdrawn else held
    if mention.letters == held.letters:
        if claim.force < old.force:
            reaffirmed = revised and (claim.force > Force.NAMED or claim.repeats > 0)
            return replace(held, claim=replace(old, mention=mention)) if reaffirmed else held
        return _taken(claim, revised=held.revised)
    if revised and _can_revise(tokens, claim):
        firm = claim.force >= Force.ALONE
        taken = _taken(claim, 0.99 if firm else 0.9, revised=True)
        return replace(taken, claim=replace(claim, force=max(claim.force, Force.ALONE)))
    if claim.force < Force.CONCLUDED:
        return held
    if _adds_another(tokens, old, claim):
        letters = held.letters + "".join(x for x in mention.letters if x not in held.letters)
        return Commitment(replace(old, force=max(old.force, claim.force)), letters, 0.75)
    narrows = len(held.letters) > 1 and (
        old.force <= Force.ENDORSED or mention.letters in held.letters
    )
    sums_up = old.force is Force.ENDORSED and mention.label and mention.stop >= tokens.count - 1
    if claim.force >= old.force or sums_up or (narrows and not old.mention.conflict):
        if claim.force is Force.CONCLUDED is old.force and old.mention.label > mention.label:
            return held
        contested = (
            (sums_up or old.force >= Force.ALONE) and claim.force is not Force.FINAL and not narrows
        )
        return _taken(claim, 0.75 if contested else 0.98)
    return replace(held, confidence=min(held.confidence, 0.9 if mention.label else 0.97))


def _turns_to(tokens: Tokens, between: str, claim: Claim) -> bool:
    """As in "However, silver is better, so B.", at the very end."""
    if claim.force is not Force.CONCLUDED or claim.mention.stop < tokens.count - 1:
        return False
    turns = " . however " in between or " . but " in between
    return turns and claim.mention.label and not v.CONDITION.search(between)


def _can_revise(tokens: Tokens, claim: Claim) -> bool:
    if claim.force is not Force.NAMED:
        return claim.force > Force.NAMED
    mention = claim.mention
    just_before = tokens.phrase(mention.start - 4, mention.start)
    prompt = any(found.end() >= len(just_before) - 3 for found in v.REVISION.finditer(just_before))
    prompt |= tokens.words[mention.start - 1] in (",", ":", "be")
    return claim.repeats > 0 or (prompt and tokens.words[mention.stop] in SENTENCE_END)


def _adds_another(tokens: Tokens, old: Claim, new: Claim) -> bool:
    if tokens.phrase(new.mention.start - 2, new.mention.start) == " so is ":
        return old.force >= Force.ENDORSED
    alike = new.force is old.force and new.force in (Force.ENDORSED, Force.ALONE)
    return alike or _too(tokens, new)


def _too(tokens: Tokens, claim: Claim) -> bool:
    """As "C is also correct"."""
    start, stop = claim.mention.start, claim.mention.stop
    return claim.force is Force.ENDORSED and " also " in tokens.phrase(start - 2, stop + 3)


def only_named(tokens: Tokens, claims: list[Claim]) -> Commitment | None:
    """With no cue at all: the option that is named, and not rejected."""
    rejected: set[str] = set()
    named: list[Claim] = []
    for claim in reversed(claims):
        if claim.force is Force.REJECTED:
            rejected.update(claim.mention.letters)
        elif claim.force >= Force.NAMED and not rejected.issuperset(claim.mention.letters):
            named.append(claim)
    short = tokens.count <= _SHORT
    named = [claim for claim in named if _may_be_the_answer(tokens, claim, short)]
    if not named:
        return None
    if len(letters := _letters(named, rejected)) == 1:
        plain = tokens.count < 10 or any(claim.repeats or claim.mention.marked for claim in named)
        return Commitment(named[0], letters, (0.97 if plain else 0.9) if short else 0.75)
    for narrowed in (
        [claim for claim in named if not claim.given],
        _nearest_the_question(named),
        [claim for claim in named if claim.mention.marked],
    ):
        if len(letter := _letters(narrowed, rejected)) == 1:
            return Commitment(narrowed[0], letter, 0.78 if short else 0.65)
    return Commitment(named[0], letters, 0.6)


def _letters(claims: list[Claim], rejected: set[str]) -> str:
    letters = {letter for claim in claims for letter in claim.mention.letters}
    return "".join(sorted(letters - rejected or letters))


def _nearest_the_question(claims: list[Claim]) -> list[Claim]:
    most = max(claim.repeats for claim in claims)
    return [claim for claim in claims if claim.repeats == most]


def _may_be_the_answer(tokens: Tokens, claim: Claim, short: bool) -> bool:
    mention = claim.mention
    if mention.marked:
        return short or mention.text or _in_last_sentence(tokens, mention.stop)
    if mention.label:
        return short
    if is_number(tokens.words[mention.start]) or is_number(tokens.words[mention.stop - 1]):
        operand = tokens.words[mention.stop] in ("=", "/") or is_number(tokens.words[mention.stop])
        return not operand and (short or _in_last_sentence(tokens, mention.stop))
    return short or _in_last_sentence(tokens, tokens.count - 2)  # unless it was cut off


def _in_last_sentence(tokens: Tokens, index: int) -> bool:
    """False for an answer that was cut off, which has no last sentence."""
    rest = tokens.phrase(index, index + 20).split()
    finished = rest[-1:] in (["."], ["!"]) and "." not in rest[:-1]
    return index + 20 >= tokens.count and finished
