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
    if mention.letters == held.letters:
        return _again(held, claim, revised)
    if revised and _can_revise(tokens, claim):
        taken = _taken(claim, 0.99 if claim.force >= Force.ALONE else 0.9, revised=True)
        return replace(taken, claim=replace(claim, force=max(claim.force, Force.ALONE)))
    if claim.force < Force.CONCLUDED:
        return held
    if _adds_another(tokens, old, claim):
        letters = "".join(dict.fromkeys(held.letters + mention.letters))
        return Commitment(replace(old, force=max(old.force, claim.force)), letters, 0.75)
    return _firmer(held, claim, closes=mention.label and mention.stop >= tokens.count - 1)


def _again(held: Commitment, claim: Claim, revised: bool) -> Commitment | None:
    """The option that is held is named once more."""
    old = held.claim
    if claim.force is Force.REJECTED:
        return None if revised or old.force < Force.ALONE else held
    if claim.force >= old.force:
        return _taken(claim, revised=held.revised)
    reaffirmed = revised and (claim.force > Force.NAMED or claim.repeats > 0)
    return replace(held, claim=replace(old, mention=claim.mention)) if reaffirmed else held


def _firmer(held: Commitment, claim: Claim, *, closes: bool) -> Commitment:
    """Of claims on different options, with no change of mind between them."""
    mention, old = claim.mention, held.claim
    narrows, sums_up = _narrows(held, claim), old.force is Force.ENDORSED and closes
    if claim.force < old.force and not sums_up and not (narrows and not old.mention.conflict):
        return replace(held, confidence=min(held.confidence, 0.9 if mention.label else 0.97))
    if claim.force is Force.CONCLUDED is old.force and old.mention.label > mention.label:
        return held
    settles = claim.force is Force.FINAL or narrows
    return _taken(claim, 0.75 if max(sums_up, old.force >= Force.ALONE) > settles else 0.98)


def _narrows(held: Commitment, claim: Claim) -> bool:
    loose = held.claim.force <= Force.ENDORSED
    return len(held.letters) > 1 and (loose or claim.mention.letters in held.letters)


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
    short = tokens.count <= _SHORT
    named, rejected = _left_standing(claims)
    if not (named := [claim for claim in named if _may_be_the_answer(tokens, claim, short)]):
        return None
    if len(letters := _letters(named, rejected)) > 1:
        return _narrowed(named, rejected, short) or Commitment(named[0], letters, 0.6)
    plain = tokens.count < 10 or any(claim.repeats + claim.mention.marked for claim in named)
    return Commitment(named[0], letters, (0.9, 0.97)[plain] if short else 0.75)


def _left_standing(claims: list[Claim]) -> tuple[list[Claim], set[str]]:
    """The claims that nothing later rejects, the last first, and the letters that are rejected."""
    rejected: set[str] = set()
    named: list[Claim] = []
    for claim in reversed(claims):
        if claim.force is Force.REJECTED:
            rejected.update(claim.mention.letters)
        elif claim.force >= Force.NAMED and not rejected.issuperset(claim.mention.letters):
            named.append(claim)
    return named, rejected


def _narrowed(named: list[Claim], rejected: set[str], short: bool) -> Commitment | None:
    most = max(claim.repeats for claim in named)
    for some in (
        [claim for claim in named if not claim.given],
        [claim for claim in named if claim.repeats == most],
        [claim for claim in named if claim.mention.marked],
    ):
        if len(letter := _letters(some, rejected)) == 1:
            return Commitment(some[0], letter, (0.65, 0.78)[short])
    return None


def _letters(claims: list[Claim], rejected: set[str]) -> str:
    letters = {letter for claim in claims for letter in claim.mention.letters}
    return "".join(sorted(letters - rejected or letters))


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
