"""Which verdict stands. Plain values in and out: `keeping` fetches and stores."""

from collections.abc import Sequence
from dataclasses import dataclass

from review.ledger.decisions.models import FINAL, Decision, Ruling
from review.ledger.verdicts.models import Queue, Source, Value


@dataclass(frozen=True, slots=True)
class Opinion:
    """What people's live decisions on one result come to."""

    settled: Decision | None = None
    critical: bool = False
    disputed: bool = False  # `unsure`, `bad_task` or disagreement: for a curator
    reviews: int = 0


NO_OPINION = Opinion()


@dataclass(frozen=True, slots=True)
class Standing:
    value: str
    source: str
    queue: str
    origin: Decision | None = None
    critical: bool = False


def opinion_of(decisions: Sequence[Decision], reviews_needed: int) -> Opinion:
    """From live decisions, oldest first."""
    reviews = [d for d in decisions if d.kind == Decision.Kind.REVIEW]
    resolutions = [d for d in decisions if d.kind == Decision.Kind.RESOLUTION]
    if resolutions:
        last = resolutions[-1]
        if last.decision in FINAL:
            return Opinion(last, last.critical, reviews=len(reviews))
        return Opinion(disputed=True, reviews=len(reviews))
    rulings = {review.decision for review in reviews}
    if len(rulings) > 1 or not rulings.issubset(FINAL):
        return Opinion(disputed=True, reviews=len(reviews))
    if reviews and len(reviews) >= reviews_needed:
        return Opinion(reviews[-1], any(r.critical for r in reviews), reviews=len(reviews))
    return Opinion(reviews=len(reviews))


def standing_of(
    *,
    excluded: bool,
    own: Opinion,
    others: Sequence[Opinion],
    judge: Decision | None,
    passed: bool | None,
    flagged: bool,
    sampled: bool,
    twin_sampled: bool,
) -> Standing:
    """`others`: the opinions on the same answer to the same task in other runs.

    `judge`: a ruling that the run's policy accepts. `sampled`: the result is a blind case.
    """
    if excluded:
        return Standing(Value.EXCLUDED, Source.METRIC, Queue.NONE)
    if own.settled:
        return Standing(own.settled.decision, Source.HUMAN, Queue.NONE, own.settled, own.critical)
    if shared := _unanimous(others):
        queue = Queue.ESCALATED if own.disputed else Queue.OPEN if own.reviews else Queue.NONE
        critical = any(other.critical for other in others)
        return Standing(shared.decision, Source.REUSED, queue, shared, critical)
    if own.disputed:
        queue = Queue.ESCALATED
    elif not (own.reviews or sampled or (flagged and not judge)):
        queue = Queue.NONE
    elif not own.reviews and (any(o.disputed for o in others) or (twin_sampled and not sampled)):
        queue = Queue.HELD
    else:
        queue = Queue.OPEN
    if judge:
        return Standing(judge.decision, Source.JUDGE, queue, judge)
    value = Value.UNSCORED if passed is None else Ruling.CORRECT if passed else Ruling.INCORRECT
    return Standing(value, Source.METRIC, queue)


def _unanimous(others: Sequence[Opinion]) -> Decision | None:
    settled = [other.settled for other in others if other.settled]
    if any(other.disputed for other in others) or len({d.decision for d in settled}) != 1:
        return None
    return min(settled, key=lambda decision: decision.pk)
