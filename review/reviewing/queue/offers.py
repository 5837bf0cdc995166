"""Which cases one person may be given, best first."""

from collections.abc import Collection, Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from datasets.tasks.models import Revision
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue.assignments import Assignments
from review.reviewing.queue.leases import SAME_ANSWER, not_held_by_others
from review.reviewing.queue.models import Skip
from review.reviewing.queue.scope import Scope


class Offers:
    def __init__(self, by: User, scope: Scope, holding: Collection[int] = ()) -> None:
        self._by, self._scope = by, scope
        self._kind = Decision.Kind.RESOLUTION if scope.resolving else Decision.Kind.REVIEW
        self._allowed = Q()
        if not scope.resolving:
            assignments = Assignments(scope.runs())
            self._allowed = (assignments.given_to if scope.mine else assignments.open_to)(by.pk)
        in_hand = Verdict.objects.filter(pk__in=holding).values_list("task_id", "answer_key")
        self._in_hand = list(in_hand)
        self._left_out: list[int] = []

    def in_turn(self) -> Iterator[QuerySet[Verdict]]:
        """Skipping hard rows would bias an audit, so skipped blind cases precede flagged ones."""
        skips = Skip.objects.filter(**SAME_ANSWER, by=self._by, until__gt=timezone.now())
        others = self._free(self._scope.other_cases()).filter(~Exists(skips))
        turns = [others]
        if self._scope.may_hold_blind():
            blind = self._free(self._scope.blind_cases())
            turns = [blind.filter(~Exists(skips)), blind.filter(Exists(skips)), others]
        if self._scope.resolving:
            # Nobody stands above a curator, so what they were unsure of comes back, at the end.
            unsure = self._own().filter(**SAME_ANSWER, decision=Ruling.UNSURE)
            turns = [*(cases.filter(~Exists(unsure)) for cases in turns), *turns]
        return iter(turns)

    def still_free(self, result_pks: list[int]) -> list[Verdict]:
        """Leaves out what others have taken or decided since the offer."""
        cases = not_held_by_others(Verdict.objects.filter(pk__in=result_pks), self._by)
        waiting = (case for case in cases if case.queue == self._scope.queue)
        return sorted(waiting, key=lambda case: (case.rank, case.pk))

    def leave_out(self, case: Verdict) -> None:
        self._left_out.append(case.pk)

    def has_decided(self, case: Verdict) -> bool:
        """Whether a decision made against other references still stands. SQL cannot tell."""
        if not self._decisions().filter(task=case.task_id).exists():
            return False
        counting = Evidence(case.run.dataset, [case.task_id]).counting(case)
        return self._decisions().filter(pk__in=[decision.pk for decision in counting]).exists()

    def _own(self) -> QuerySet[Decision]:
        mine = Decision.objects.filter(by=self._by, kind=self._kind, successor=None)
        return mine.exclude(decision=Ruling.UNDONE)

    def _decisions(self) -> QuerySet[Decision]:
        """A curator's other resolutions leave a case in their queue only if it needs them again."""
        own = self._own()
        return own.filter(decision=Ruling.BAD_TASK) if self._scope.resolving else own

    def theirs(self, cases: QuerySet[Verdict]) -> QuerySet[Verdict]:
        """Those that are not assigned to others, and that the person has not decided."""
        revised = Revision.objects.filter(task=OuterRef("task"), since__gt=OuterRef("version"))
        decided = self._decisions().filter(
            Q(result=OuterRef("pk")) | ~Q(answer_key=""),  # a failed call has no twin
            Q(version=OuterRef("version")) | ~Exists(revised),
            **SAME_ANSWER,
        )
        return cases.filter(self._allowed, ~Exists(decided))

    def _free(self, cases: QuerySet[Verdict]) -> QuerySet[Verdict]:
        in_hand = (~Q(task=task_pk, answer_key=key) for task_pk, key in self._in_hand)
        cases = self.theirs(cases).filter(~Q(pk__in=self._left_out), *in_hand)
        return not_held_by_others(cases, self._by).order_by("rank", "result_id")
