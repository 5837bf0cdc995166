"""Recording decisions. The row, the verdicts that follow and the trail entry commit together."""

import uuid
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace

from django.db import IntegrityError, transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Result, Run
from review.ledger.deciding.entries import LONGEST_NOTE, Author, Entry
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.decisions.signals import decisions_made
from review.ledger.marks.recording import Marks, checked, record_marks
from review.ledger.scorecards.cards import card_of
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.keeping import TASKS_A_BATCH, keep, lock_dataset, verdicts_on
from review.ledger.verdicts.models import Queue, Verdict

__all__ = [
    "LONGEST_NOTE",
    "Entry",
    "decide",
    "decide_within",
    "digest_of",
    "record_decisions",
    "undo",
    "vouch_for",
]

TAKEN = "That token belongs to another decision."


class _Tasks:
    """Some tasks in every run, read once under the dataset's lock."""

    def __init__(self, run: Run, task_pks: Collection[int]) -> None:
        self.evidence = Evidence(lock_dataset(run.dataset_id), task_pks)
        self.verdicts = {v.pk: v for v in verdicts_on(task_pks)}

    def stored(self, entry: Entry) -> Decision | None:
        """The row that this entry made when it was sent before."""
        return next((d for d in self.evidence.on(entry.result_pk) if d.token == entry.token), None)

    def add(self, decisions: list[Decision]) -> None:
        try:
            Decision.objects.bulk_create(decisions)
        except IntegrityError:
            raise UserError(TAKEN) from None
        for decision in decisions:
            self.evidence.add(decision)
        verdicts = list(self.verdicts.values())
        keep(verdicts, self.evidence, replacing=verdicts)
        decisions_made.send(Decision, decisions=decisions)


@transaction.atomic
def decide(*, result: Result, entry: Entry, by: User, resolve: bool = False) -> Decision:
    """One person's decision. The same token again returns the first, and adds nothing."""
    return decide_within(result=result, entry=entry, by=by, resolve=resolve)


def decide_within(*, result: Result, entry: Entry, by: User, resolve: bool) -> Decision:
    """In the caller's transaction, which a refusal must end. A savepoint would copy each page."""
    if resolve and not by.is_curator:
        raise UserError("Only a curator can resolve a case.")
    tasks = _Tasks(result.run, [result.task_id])
    if earlier := tasks.stored(entry):
        if earlier.by_id != by.pk:
            raise UserError(TAKEN)
        return earlier
    verdict = tasks.verdicts.get(entry.result_pk)
    if verdict and not resolve and _others_are_on_show(verdict, tasks.evidence, by):
        entry = replace(entry, aided=True)
    author = Author(result.run, Decision.Kind.RESOLUTION if resolve else Decision.Kind.REVIEW, by)
    decision = author.draft(entry, verdict, tasks.evidence)
    tasks.add([decision])
    vouch_for([decision], by)
    _record_marks(author, [entry], by)
    return decision


def _record_marks(author: Author, entries: Sequence[Entry], actor: User | None) -> None:
    """A bad mark is refused, and so takes its decision back with the transaction."""
    if not (marked := [entry for entry in entries if entry.marks is not None]):
        return
    card, run, marks = card_of(author.run.dataset_id), author.run, []
    for some in batches(marked):
        results = run.results.filter(pk__in=[entry.result_pk for entry in some])
        responses = dict(results.values_list("pk", "response"))
        for entry in some:
            values = checked(
                card,
                entry.marks or {},
                response=responses[entry.result_pk],
                ruling=entry.decision,
                whole=author.by is not None,
            )
            marks.append(Marks(entry.result_pk, values, entry.decision, entry.token))
    record_marks(run=run, card=card, entries=marks, by=author.by, judge=author.judge, actor=actor)


def _others_are_on_show(verdict: Verdict, evidence: Evidence, to: User) -> bool:
    """As `visibility` has it. A case that waits in the queue is shown without them."""
    hidden = verdict.queue == Queue.OPEN or (verdict.blind and not to.is_curator)
    return not hidden and any(d.by_id != to.pk for d in evidence.counting(verdict))


@transaction.atomic
def undo(*, decision: Decision, by: User) -> Decision:
    """Withdraw a decision. The one that it took the place of, if any, stands again."""
    if decision.by_id != by.pk or decision.decision == Ruling.UNDONE:
        raise UserError("You can undo only a decision of your own.")
    tasks, author = (
        _Tasks(decision.run, [decision.task_id]),
        Author(decision.run, decision.kind, by),
    )
    rows = author.rows_on(decision.result_id, tasks.evidence)
    # It may have been superseded and restored since, so it is known by its time.
    copies = sorted((row for row in rows if row.at == decision.at), key=lambda row: row.pk)
    if not copies:
        raise UserError("That decision is no longer there: its run has been erased.")
    # The token follows from the decision, so a second undo of it is the first again.
    entry = Entry(decision.result_id, Ruling.UNDONE, token=uuid.uuid5(copies[0].token, "undo"))
    if earlier := tasks.stored(entry):
        return earlier
    if any(row.supersedes_id == copies[-1].pk for row in rows):
        raise UserError("You have decided that result again since.")
    undone = author.draft(entry, tasks.verdicts.get(entry.result_pk), tasks.evidence)
    undone.supersedes_id = copies[-1].pk
    tasks.add([undone])
    before = next((row for row in rows if row.pk == copies[0].supersedes_id), None)
    if before and before.decision != Ruling.UNDONE:
        restored = copy(before)
        restored.pk, restored.supersedes_id = None, undone.pk
        restored.token, restored.batch = uuid.uuid4(), uuid.uuid4()
        tasks.add([restored])
        vouch_for([undone], by)
        vouch_for([restored], by, restored=True)
    else:
        vouch_for([undone], by)
    return undone


@transaction.atomic
def record_decisions(
    *,
    run: Run,
    entries: Sequence[Entry],
    kind: str,
    by: User | None,
    judge: str = "",
    actor: User | None,
) -> list[Decision]:
    """Decisions of one person or judge, one for each result. `actor` is who brought them in."""
    if len({entry.result_pk for entry in entries}) < len(entries):
        raise UserError("A result cannot be decided twice at once.")
    author, decisions = Author(run, kind, by, judge), []
    for some in batches(entries, TASKS_A_BATCH):
        results = Result.objects.filter(pk__in=[entry.result_pk for entry in some])
        tasks = _Tasks(run, list(results.values_list("task_id", flat=True)))
        unsent = (entry for entry in some if not tasks.stored(entry))
        if new := [
            author.draft(e, tasks.verdicts.get(e.result_pk), tasks.evidence) for e in unsent
        ]:
            tasks.add(new)
            decisions += new
    if decisions:
        vouch_for(decisions, actor)
        stored = {decision.token for decision in decisions}
        _record_marks(author, [entry for entry in entries if entry.token in stored], actor)
    return decisions


def vouch_for(decisions: Sequence[Decision], actor: User | None, **more: object) -> None:
    """The trail's entry for one batch. Call it last in the transaction."""
    first = decisions[0]
    if len(decisions) == 1:
        more |= {"result": first.result_id, "decision": first.decision}
    chain.record(
        actor,
        "decisions.made",
        first.run,
        batch=str(first.batch),
        count=len(decisions),
        digest=digest_of(decisions),
        kind=first.kind,
        author=first.author,
        **more,
    )


def digest_of(decisions: Sequence[Decision]) -> str:
    in_order = sorted(decisions, key=lambda decision: decision.pk)
    return digest([decision.content() + decision.additions() for decision in in_order])
