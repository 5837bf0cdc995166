"""Recording decisions. The row, the verdicts that follow and the trail entry commit together."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import RULINGS, Decision, Reason, Ruling
from review.ledger.decisions.signals import decisions_made
from review.ledger.verdicts.keeping import lock_dataset, refresh
from review.ledger.verdicts.models import Verdict

LONGEST_NOTE = 10_000


@dataclass(frozen=True)
class Entry:
    """What someone says of one result."""

    result_pk: int
    decision: str
    critical: bool = False
    reasons: Sequence[str] = ()
    note: str = ""
    confidence: float | None = None
    seconds: float | None = None
    version: int | None = None  # the version that they saw, if it may since have moved
    token: uuid.UUID = field(default_factory=uuid.uuid4)

    def check(self) -> None:
        if self.decision not in Ruling.values:
            raise UserError(f"{self.decision!r} is no decision; use {', '.join(RULINGS)}.")
        if self.critical and self.decision != Ruling.INCORRECT:
            raise UserError("Only an incorrect answer can be critical.")
        if strange := set(self.reasons) - set(Reason.values):
            raise UserError(f"{min(strange)!r} is no reason; use {', '.join(Reason.values)}.")
        if len(self.note) > LONGEST_NOTE:
            raise UserError(f"The note is longer than {LONGEST_NOTE:,} characters.")


def decide(*, result: Result, entry: Entry, by: User, resolve: bool = False) -> Decision:
    """One person's decision. The same token again returns the first, and adds nothing."""
    if resolve and not by.is_curator:
        raise UserError("Only a curator can resolve a case.")
    kind = Decision.Kind.RESOLUTION if resolve else Decision.Kind.REVIEW
    made = record_decisions(run=result.run, entries=[entry], kind=kind, by=by, actor=by)
    decision = made[0] if made else Decision.objects.get(token=entry.token)
    if (decision.result_id, decision.by_id) != (result.pk, by.pk):
        raise UserError("That token belongs to another decision.")
    return decision


def undo(*, decision: Decision, by: User) -> Decision:
    if decision.by_id != by.pk or decision.decision == Ruling.UNDONE:
        raise UserError("You can undo only a decision of your own.")
    # The token follows from the decision, so a second undo of it is the first again.
    entry = Entry(decision.result_id, Ruling.UNDONE, token=uuid.uuid5(decision.token, "undo"))
    with transaction.atomic():
        lock_dataset(decision.run.dataset_id)
        if Decision.objects.filter(supersedes=decision).exclude(token=entry.token).exists():
            raise UserError("You have decided that result again since.")
        resolve = decision.kind == Decision.Kind.RESOLUTION
        return decide(result=decision.result, entry=entry, by=by, resolve=resolve)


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
    lock_dataset(run.dataset_id)
    author = {"run": run, "kind": kind, "by": by, "judge": judge}
    batch = uuid.uuid4()
    decisions = [new for some in batches(entries) for new in _rows(some, author, batch)]
    if not decisions:
        return []
    Decision.objects.bulk_create(decisions, batch_size=500)
    refresh(run.dataset_id, {decision.task_id for decision in decisions})
    decisions_made.send(Decision, decisions=decisions)
    one = decisions[0] if len(decisions) == 1 else None
    chain.record(
        actor,
        "decisions.made",
        run,
        batch=str(batch),
        count=len(decisions),
        digest=digest_of(decisions),
        kind=str(kind),
        author=decisions[0].author,
        **({"result": one.result_id, "decision": one.decision} if one else {}),
    )
    return decisions


def digest_of(decisions: Sequence[Decision]) -> str:
    return digest([decision.content() for decision in sorted(decisions, key=lambda d: d.pk)])


def _rows(entries: list[Entry], author: dict[str, object], batch: uuid.UUID) -> list[Decision]:
    keys = [entry.result_pk for entry in entries]
    verdicts = Verdict.objects.in_bulk(keys)
    earlier = list(Decision.objects.filter(result__in=keys).order_by("pk"))
    tokens = Decision.objects.filter(token__in=[entry.token for entry in entries])
    seen = set(tokens.values_list("token", flat=True))
    blank = Decision(**author)
    latest = {
        old.result_id: old.pk
        for old in earlier
        if (old.kind, old.by_id, old.judge) == (blank.kind, blank.by_id, blank.judge)
    }
    rows = []
    for entry in entries:
        entry.check()
        verdict = verdicts.get(entry.result_pk)
        if verdict is None or verdict.run_id != blank.run_id:
            raise UserError(f"The run has no scored result {entry.result_pk}.")
        if entry.token not in seen:
            rows.append(
                Decision(
                    **author,
                    result_id=verdict.pk,
                    task_id=verdict.task_id,
                    answer_key=verdict.answer_key,
                    version=min(entry.version or verdict.version, verdict.version),
                    decision=str(entry.decision),
                    critical=entry.critical,
                    reasons=sorted(set(entry.reasons)),
                    note=entry.note.replace("\x00", ""),
                    confidence=None if entry.confidence is None else abs(float(entry.confidence)),
                    seconds=entry.seconds,
                    blind=verdict.blind and blank.by_id is not None,
                    supersedes_id=latest.get(verdict.pk),
                    token=entry.token,
                    batch=batch,
                )
            )
    return rows
