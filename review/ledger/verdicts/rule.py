"""Which verdict stands. Plain values in and out: `evidence` fetches, and `keeping` stores."""

from collections.abc import Sequence
from dataclasses import dataclass

from review.ledger.decisions.models import FINAL, Decision, Ruling
from review.ledger.verdicts.counts import NO_REFERENCE
from review.ledger.verdicts.models import Queue, Source, Value, Verdict


@dataclass(frozen=True, slots=True)
class Opinion:
    """What people's decisions on one answer to one task come to, in whichever runs."""

    settled: Sequence[Decision] = ()  # those that give the verdict, a resolution first
    critical: bool = False
    disputed: bool = False  # for a curator
    reviews: int = 0
    lapsed: bool = False  # one has lapsed, and nobody has looked since


NO_OPINION = Opinion()


@dataclass(frozen=True, slots=True)
class Standing:
    value: str
    source: str
    queue: str
    origin: Decision | None = None
    critical: bool = False


def opinion_of(live: Sequence[Decision], lapsed: Sequence[Decision], needed: int) -> Opinion:
    """From each person's last word, oldest first. `needed`: the reviews that the run asks for."""
    reviews = [d for d in live if d.kind == Decision.Kind.REVIEW]
    resolutions = [d for d in live if d.kind == Decision.Kind.RESOLUTION]
    again = any(not _looked_at_since(old, live) for old in lapsed)
    if resolutions and (last := resolutions[-1]).decision in FINAL:
        agreeing = [review for review in reviews if review.decision == last.decision]
        contrary = any(
            review.at > last.at and review.decision not in (last.decision, Ruling.UNSURE)
            for review in reviews
        )
        return Opinion([last, *agreeing], last.critical, contrary, len(reviews), again)
    rulings = {review.decision for review in reviews}
    if resolutions or len(rulings) > 1 or not rulings.issubset(FINAL):
        return Opinion(disputed=True, reviews=len(reviews), lapsed=again)
    settled = reviews if len(reviews) >= needed else []
    return Opinion(settled, any(d.critical for d in settled), False, len(reviews), again)


def _looked_at_since(lapsed: Decision, live: Sequence[Decision]) -> bool:
    """By someone who had other references, or by a curator who overruled it."""
    return any(
        d.at > lapsed.at and (d.version != lapsed.version or d.kind == Decision.Kind.RESOLUTION)
        for d in live
    )


def verdict_of(
    scored: Verdict, opinion: Opinion, judge: Decision | None, *, sampled: bool, twin_waits: bool
) -> Standing:
    """For a task that is not excluded. `judge`: a ruling that the run's policy accepts.

    `sampled`: the result is a blind case. `twin_waits`: the same answer is one in another run.
    """
    if opinion.settled:
        queue = Queue.OPEN if opinion.lapsed else Queue.NONE
        own = next((d for d in opinion.settled if d.result_id == scored.pk), None)
        origin = own or opinion.settled[0]
        return Standing(
            origin.decision,
            Source.HUMAN if own else Source.REUSED,
            Queue.ESCALATED if opinion.disputed else queue,
            origin,
            opinion.critical,
        )
    undecided = scored.profile == NO_REFERENCE
    in_doubt = (scored.flags or undecided) and not judge
    if opinion.disputed:
        queue = Queue.ESCALATED
    elif in_doubt or sampled or opinion.reviews or opinion.lapsed:
        queue = Queue.HELD if twin_waits and not sampled else Queue.OPEN
    else:
        queue = Queue.NONE
    if judge:
        return Standing(judge.decision, Source.JUDGE, queue, judge)
    if scored.passed is None:
        return Standing(Value.UNDECIDED if undecided else Value.UNSCORED, Source.METRIC, queue)
    return Standing(Value.CORRECT if scored.passed else Value.INCORRECT, Source.METRIC, queue)
