"""What a person does with a case. Each may be sent twice, and none needs a lease.

A result is named by its id, or by its handle.
"""

import uuid
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from evaluation.runs.models import Result
from review.ledger.deciding import recording
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.marks.recording import Marks, checked, record_marks
from review.ledger.scorecards.cards import Card, card_of
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.queue import leases
from review.reviewing.queue.models import Skip
from review.reviewing.queue.serving import take
from review.reviewing.queue.sightings import has_seen

PUT_OFF = timedelta(hours=12)
PUT_OFF_BLIND = timedelta(minutes=2)  # an audit counts only the finished start of its order


def case_or_refuse(result_pk: int) -> Verdict:
    if found := _case(result_pk_of(result_pk)):
        return found[0]
    raise UserError(f"There is no result {result_pk}. Its run may have been erased.")


@prepared
def _case(result_pk: int) -> QuerySet[Verdict]:
    cases = Verdict.objects.filter(pk=result_pk, run__scoring__isnull=False)
    return cases.select_related("result__run").defer("result__contexts", "result__steps")


def submit(
    *,
    entry: recording.Entry,
    by: User,
    resolve: bool = False,
    saw_score: bool = False,
    scorecard: int | None = None,
) -> Decision:
    """Record a decision and free its lease.

    Since the case was shown, an audit may have drawn it, and `scorecard` may have had a successor.
    """
    if entry.decision == Ruling.UNDONE:
        raise UserError("To undo, name the decision.")
    case = case_or_refuse(entry.result_pk)
    aided = (saw_score and case.blind) or has_seen(case, by=by)
    said = replace(entry, result_pk=case.pk, aided=aided, marks=None if scorecard else entry.marks)
    with transaction.atomic():
        decision = recording.decide_within(result=case.result, entry=said, by=by, resolve=resolve)
        if scorecard:
            _mark(case.result, entry, card_of(case.result.run.dataset_id, scorecard), by)
        leases.let_go(case, by=by)
    return decision


def _mark(result: Result, entry: recording.Entry, card: Card, by: User) -> None:
    ruling, given = entry.decision, entry.marks or {}
    values = checked(card, given, response=result.response, ruling=ruling, whole=True)
    marks = Marks(result.pk, values, ruling, entry.token)
    record_marks(run=result.run, card=card, entries=[marks], by=by, actor=by)


def history_of(person: User) -> QuerySet[Decision]:
    """Their decisions that are not since changed or undone, newest first."""
    standing = person.decisions.filter(successor=None).exclude(decision=Ruling.UNDONE)
    return standing.order_by("-at", "-pk")


def refuse_if_overtaken(*, entry: recording.Entry, by: User, waited: float) -> None:
    """A decision that waited in a browser must not replace one that was made after it."""
    case = case_or_refuse(entry.result_pk)
    same = Q(task=case.task_id, answer_key=case.answer_key)
    newer = history_of(by).filter(same, at__gt=timezone.now() - timedelta(seconds=waited))
    if newer.exists() and not Decision.objects.filter(token=entry.token).exists():
        raise UserError("You have decided that case again since, and the newer decision stands.")


@transaction.atomic
def take_back(*, token: uuid.UUID, by: User, screen: str = "") -> Decision:
    """Undo a decision, and hold its case again before anyone else is given it."""
    decision = Decision.objects.filter(token=token, by=by).select_related("run").first()
    if decision is None:
        raise UserError("You have made no such decision.")
    take(result_pk=decision.result_id, by=by, screen=screen)
    return recording.undo(decision=decision, by=by)


def skip(*, result_pk: int, by: User) -> None:
    case, now = case_or_refuse(result_pk), timezone.now()
    until = now + (PUT_OFF_BLIND if case.blind else PUT_OFF)
    same = Q(task=case.task_id, answer_key=case.answer_key)
    with transaction.atomic():
        lock_dataset(case.result.run.dataset_id)
        Skip.objects.filter(same | Q(until__lt=now), by=by).delete()
        Skip.objects.create(task_id=case.task_id, answer_key=case.answer_key, by=by, until=until)
        leases.let_go(case, by=by)


def unskip(*, result_pk: int, by: User, screen: str = "") -> None:
    case = case_or_refuse(result_pk)
    Skip.objects.filter(task=case.task_id, answer_key=case.answer_key, by=by).delete()
    take(result_pk=case.pk, by=by, screen=screen)


def bring_back_skipped(*, by: User) -> None:
    Skip.objects.filter(by=by).delete()
