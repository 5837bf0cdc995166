"""Blind checks of a random share of a judge's rulings: the only evidence that can verify it."""

from dataclasses import dataclass, field

from review.ledger.verdicts.models import BY_PEOPLE, Value
from review.reviewing.judge.agreement import Agreement
from review.reviewing.judge.models import Judge, Judgement

LEAST_CHECKS = 30
LEAST_AGREEMENT = 0.85  # for the lower end of the 95% interval


@dataclass
class Check:
    agreement: Agreement = field(default_factory=Agreement)
    waiting: int = 0  # for people
    held_back: int = 0  # decided, but behind one that waits

    @property
    def verified(self) -> bool:
        found = self.agreement
        return found.compared >= LEAST_CHECKS and found.interval.low >= LEAST_AGREEMENT


def check_of(judge: Judge, dataset_pk: int | None = None) -> Check:
    """Of each run's sample only the finished start counts, or skipping hard cases would flatter."""
    sample = Judgement.objects.filter(judge=judge, sampled=True, current=True)
    if dataset_pk is not None:
        sample = sample.filter(run__dataset=dataset_pk)
    rows = sample.exclude(result__verdict__value=Value.EXCLUDED).order_by("pk")
    columns = (
        "pk",
        "run_id",
        "key",
        "decision",
        "result__verdict__source",
        "result__verdict__value",
    )
    check, seen, unfinished = Check(), set(), set()
    for pk, run_pk, key, ruling, source, value in rows.values_list(*columns):
        is_new = key not in seen  # a ruling that several runs share is one piece of evidence
        if source not in BY_PEOPLE:
            check.waiting += is_new
            unfinished.add(run_pk)
        elif run_pk in unfinished:
            check.held_back += is_new
        elif is_new:
            check.agreement.add(pk, ruling, value)
        seen.add(key)
    return check


def verified_judges(dataset_pk: int) -> list[str]:
    sampled = Judgement.objects.filter(run__dataset=dataset_pk, sampled=True).values("judge")
    judges = Judge.objects.filter(pk__in=sampled).select_related("prompt").order_by("pk")
    return [str(judge) for judge in judges if check_of(judge, dataset_pk).verified]
