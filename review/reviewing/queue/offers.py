"""Which cases one person may be given, best first."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from capbench_site.accounts.models import User
from datasets.tasks.models import Revision
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue.assignments import Assignments
from review.reviewing.queue.leases import SAME_ANSWER, not_held_by_others
from review.reviewing.queue.models import Skip
from review.reviewing.queue.scope import Scope


@dataclass(frozen=True)
class Stage:
    """One stretch of a person's queue."""

    blind: bool
    skipped: bool = False
    unsure: bool = False  # with what a curator was unsure of


@dataclass(frozen=True)
class Offers:
    """A plain value, so that the queries made from it can be prepared."""

    by_pk: int
    scope: Scope
    assignments: Assignments
    seat: int | None = None  # whose share of an assignment, if not `by_pk`'s

    @classmethod
    def to(cls, by: User, scope: Scope) -> "Offers":
        return cls(by.pk, scope, Assignments() if scope.resolving else Assignments.of(scope))

    @cached_property
    def shared(self) -> "Offers":
        """Equal for all whom no assignment tells apart, so that they share prepared queries."""
        return replace(self, by_pk=0, seat=self.by_pk if self.assignments.splits else 0)

    def stages(self) -> list[Stage]:
        """Skipping hard rows would bias an audit, so skipped blind cases precede flagged ones.

        Nobody stands above a curator, so what they were unsure of comes back, at the end.
        """
        kinds = [(True, False), (True, True)] if self.scope.may_hold_blind() else []
        rounds = (False, True) if self.scope.resolving else (False,)
        return [Stage(*kind, unsure) for unsure in rounds for kind in (*kinds, (False, False))]

    def free(
        self, stage: Stage, tallies: Collection[int] | None, without: Collection[int], now: datetime
    ) -> QuerySet[Verdict]:
        """`tallies`: from `Scope.few_tallies`. `without`: results, each with its twins."""
        cases = self.scope.blind_cases() if stage.blind else self.scope.other_cases(tallies)
        skipped = Exists(Skip.objects.filter(**SAME_ANSWER, by=self.by_pk, until__gt=now))
        in_hand = Exists(Verdict.objects.filter(**SAME_ANSWER, pk__in=without))
        cases = self.theirs(cases).filter(~in_hand, skipped if stage.skipped else ~skipped)
        if self.scope.resolving and not stage.unsure:
            cases = cases.filter(~Exists(self._own().filter(**SAME_ANSWER, decision=Ruling.UNSURE)))
        return not_held_by_others(cases, self.by_pk, now).order_by("rank", "result_id")

    def theirs(self, cases: QuerySet[Verdict]) -> QuerySet[Verdict]:
        """Those that are not assigned to others, and that the person has not decided."""
        revised = Revision.objects.filter(task=OuterRef("task"), since__gt=OuterRef("version"))
        decided = self.decisions().filter(
            Q(result=OuterRef("pk")) | ~Q(answer_key=""),  # a failed call has no twin
            Q(version=OuterRef("version")) | ~Exists(revised),
            **SAME_ANSWER,
        )
        mine = self.scope.mine and not self.scope.resolving
        allowed = self.assignments.given_to if mine else self.assignments.open_to
        return cases.filter(
            allowed(self.by_pk if self.seat is None else self.seat), ~Exists(decided)
        )

    def has_decided(self, case: Verdict) -> bool:
        """Whether a decision made against other references still stands. SQL cannot tell."""
        counting = Evidence(case.run.dataset, [case.task_id]).counting(case)
        return self.decisions().filter(pk__in=[decision.pk for decision in counting]).exists()

    def decisions(self) -> QuerySet[Decision]:
        """A curator's other resolutions leave a case in their queue only if it needs them again."""
        own = self._own()
        return own.filter(decision=Ruling.BAD_TASK) if self.scope.resolving else own

    def _own(self) -> QuerySet[Decision]:
        kind = Decision.Kind.RESOLUTION if self.scope.resolving else Decision.Kind.REVIEW
        # A sum has no index, so a task's few decisions are read, and not all of the person's.
        rows = Decision.objects.alias(person=F("by") + 0)
        mine = rows.filter(person=self.by_pk, kind=kind, successor=None)
        return mine.exclude(decision=Ruling.UNDONE)
