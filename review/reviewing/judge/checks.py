"""Blind checks of a random share of a judge's rulings: the only evidence that can verify it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from datasets.tasks.models import Dataset
from review.ledger.decisions.models import FINAL, Decision
from review.ledger.verdicts.firsts import first_reviews
from review.ledger.verdicts.models import BY_PEOPLE, Value, Verdict
from review.reviewing.judge.agreement import Agreement
from review.reviewing.judge.models import Judge, Judgement
from review.statistics.sequential import anytime_low

LEAST_CHECKS = 30
LEAST_AGREEMENT = 0.85
IN_SIGHT = 200  # further checks; a judge that needs more is not worth them


def verifies(agreed: int, compared: int) -> bool:
    """It is asked after every check, so it rests on a bound that allows for that."""
    return compared >= LEAST_CHECKS and anytime_low(agreed, compared) >= LEAST_AGREEMENT


@dataclass
class Check:
    agreement: Agreement = field(default_factory=Agreement)
    waiting: int = 0  # for people
    held_back: int = 0  # decided, but behind one that waits
    to_come: int = 0  # of those two, the ones on which the judge said correct or incorrect

    @property
    def verified(self) -> bool:
        return verifies(self.agreement.agreed, self.agreement.compared)

    @property
    def at_least(self) -> float:
        return anytime_low(self.agreement.agreed, self.agreement.compared)

    @property
    def to_draw(self) -> int | None:
        """The further checks that would verify it if people agreed with all. None: too many."""
        agreed, compared = self.agreement.agreed, self.agreement.compared
        more = bisect_left(range(IN_SIGHT), True, key=lambda n: verifies(agreed + n, compared + n))
        return max(0, more - self.to_come) if more < IN_SIGHT else None

    def as_json(self) -> dict[str, Any]:
        names = ("waiting", "held_back", "at_least", "verified", "to_draw")
        return self.agreement.as_json() | {name: getattr(self, name) for name in names}


def sample_of(judge: Judge, dataset_pk: int | None = None) -> QuerySet[Judgement]:
    sample = Judgement.objects.filter(judge=judge, sampled=True, current=True)
    return sample if dataset_pk is None else sample.filter(run__dataset=dataset_pk)


def check_of(judge: Judge, dataset_pk: int | None = None) -> Check:
    """Of each run's sample only the finished start counts, or skipping hard cases would flatter."""
    sample = sample_of(judge, dataset_pk).exclude(result__verdict__value=Value.EXCLUDED)
    sample = sample.exclude(result__task__in=judge.prompt.examples.values("result__task"))
    said = _people_said(Verdict.objects.filter(pk__in=sample.values("result")))
    rows = sample.order_by("turn", "pk").values_list("result_id", "run_id", "key", "decision")
    check, seen, unfinished = Check(), set(), set()
    for result_pk, run_pk, key, ruling in rows:
        is_new = key not in seen  # a ruling that several runs share is one piece of evidence
        seen.add(key)
        if result_pk not in said:
            unfinished.add(run_pk)
        if is_new and run_pk in unfinished:
            check.waiting += result_pk not in said
            check.held_back += result_pk in said
            check.to_come += ruling in FINAL
        elif is_new and said[result_pk]:
            check.agreement.add(ruling, said[result_pk])
    return check


def _people_said(verdicts: QuerySet[Verdict]) -> dict[int, str]:
    """For each case that people are done with: their first blind decision, or "" if none was."""
    by_dataset: dict[Dataset, list[Verdict]] = defaultdict(list)
    for verdict in verdicts.select_related("run__dataset", "origin"):
        by_dataset[verdict.run.dataset].append(verdict)
    said = {}
    for dataset, some in by_dataset.items():
        firsts = first_reviews(dataset, some)
        for verdict in some:
            settled = verdict.source in BY_PEOPLE
            resolved = (
                settled and verdict.origin and verdict.origin.kind == Decision.Kind.RESOLUTION
            )
            first = _first_blind([*firsts[verdict.pk], *([verdict.origin] if resolved else [])])
            if first or settled:
                said[verdict.pk] = first
    return said


def _first_blind(decisions: Sequence[Decision | None]) -> str:
    return next((d.decision for d in decisions if d and d.blind and d.decision in FINAL), "")


def verified_judges(dataset_pk: int) -> list[str]:
    sampled = Judgement.objects.filter(run__dataset=dataset_pk, sampled=True).values("judge")
    judges = Judge.objects.filter(pk__in=sampled).select_related("prompt").order_by("pk")
    return [str(judge) for judge in judges if check_of(judge, dataset_pk).verified]


def hand_on_checks(heirs: Mapping[int, int]) -> None:
    """A finished check is true of the answer, so it outlives its run where the answer does.

    It is kept as a trial, since it makes no decision in the run that it goes to.
    """
    checked = Judgement.objects.filter(result__in=heirs, sampled=True, current=True)
    verdicts = Verdict.objects.in_bulk(list(heirs.values()))
    said = _people_said(Verdict.objects.filter(pk__in=verdicts))
    for one in checked:
        if said.get(heir := heirs[one.result_id]):
            Judgement.objects.filter(result=heir, judge=one.judge_id, trial=True).delete()
            one.result_id, one.run_id = heir, verdicts[heir].run_id
            one.trial, one.counted, one.turn = True, False, -1
            one.save()
