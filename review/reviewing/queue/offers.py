"""Which cases one person may be given, best first."""

from collections.abc import Collection, Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils import timezone

from capbench_site.accounts.models import User
from datasets.versions.models import Revision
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
        if self._scope.may_hold_blind():
            blind = self._free(self._scope.blind_cases())
            yield blind.filter(~Exists(skips))
            yield blind.filter(Exists(skips))
        yield self._free(self._scope.other_cases()).filter(~Exists(skips))

    def still_free(self, result_pks: list[int]) -> list[Verdict]:
        """Leaves out what others have taken or decided since the offer."""
        cases = not_held_by_others(Verdict.objects.filter(pk__in=result_pks), self._by)
        waiting = (case for case in cases if case.queue == self._scope.queue)
        return sorted(waiting, key=lambda case: (case.rank, case.pk))

    def leave_out(self, case: Verdict) -> None:
        self._left_out.append(case.pk)

    def has_decided(self, case: Verdict) -> bool:
        """Whether a decision made against other references still stands. SQL cannot tell."""
        decisions = self._decisions().filter(task=case.task_id, answer_key=case.answer_key)
        own = [d for d in decisions if d.result_id == case.pk or not self._begun(case)]
        if not own:
            return False
        evidence = Evidence(case.run.dataset, [case.task_id])
        return any(decision in evidence.live(case, decision.result_id) for decision in own)

    def _begun(self, case: Verdict) -> bool:
        return case.reviews > 0 or not case.answer_key

    def _decisions(self) -> QuerySet[Decision]:
        mine = Decision.objects.filter(by=self._by, kind=self._kind, successor=None)
        return mine.exclude(decision=Ruling.UNDONE)

    def _free(self, cases: QuerySet[Verdict]) -> QuerySet[Verdict]:
        revised = Revision.objects.filter(task=OuterRef("task"), since__gt=OuterRef("version"))
        # A case that others have begun needs its further reviews, even from one who saw its twin.
        not_begun = Q(Exact(OuterRef("reviews"), 0)) & ~Q(answer_key="")
        decided = self._decisions().filter(
            Q(result=OuterRef("pk")) | not_begun,
            Q(version=OuterRef("version")) | ~Exists(revised),
            **SAME_ANSWER,
        )
        in_hand = (~Q(task=task_pk, answer_key=key) for task_pk, key in self._in_hand)
        cases = cases.filter(self._allowed, ~Q(pk__in=self._left_out), *in_hand, ~Exists(decided))
        return not_held_by_others(cases, self._by).order_by("rank", "result_id")
