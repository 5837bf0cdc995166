"""What someone says of a result, and the row that it becomes."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.text import storable
from evaluation.runs.models import Run
from review.ledger.decisions.models import FINAL, RULINGS, Decision, Reason, Ruling
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict

LONGEST_NOTE = 10_000
LONGEST_ANSWER = 100_000
_TICK = timedelta(microseconds=1)
_RULINGS, _REASONS = frozenset(Ruling.values), frozenset(Reason.values)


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
    better_answer: str = ""
    aided: bool = False  # they were shown what others had decided
    marks: Mapping[str, Any] | None = None  # by aspect: a person's whole form, or a judge's reply

    def check(self) -> None:
        if self.decision not in _RULINGS:
            raise UserError(f"{self.decision!r} is no decision; use {', '.join(RULINGS)}.")
        if self.critical and self.decision != Ruling.INCORRECT:
            raise UserError("Only an incorrect answer can be critical.")
        if strange := set(self.reasons) - _REASONS:
            raise UserError(f"{min(strange)!r} is no reason; use {', '.join(Reason.values)}.")
        if len(self.note) > LONGEST_NOTE:
            raise UserError(f"The note is longer than {LONGEST_NOTE:,} characters.")
        if len(self.better_answer) > LONGEST_ANSWER:
            raise UserError(f"The better answer is longer than {LONGEST_ANSWER:,} characters.")
        if self.better_answer.strip() and self.decision not in FINAL:
            raise UserError("A better answer goes only with `correct` or `incorrect`.")


@dataclass(frozen=True)
class Author:
    """One person or judge, ruling in one run. A batch shares a trail entry."""

    run: Run
    kind: str
    by: User | None
    judge: str = ""
    batch: uuid.UUID = field(default_factory=uuid.uuid4)

    def made(self, row: Decision) -> bool:
        return (row.kind, row.by_id, row.judge) == (self.kind, self.by and self.by.pk, self.judge)

    def rows_on(self, result_pk: int, evidence: Evidence) -> list[Decision]:
        """Their own, of this kind. The last is the one that a new row supersedes."""
        rows = list(filter(self.made, evidence.on(result_pk)))
        old = {row.supersedes_id for row in rows}
        # After an erasure, several may be unsuperseded.
        return sorted(rows, key=lambda d: (d.pk not in old, d.decision != Ruling.UNDONE, d.at))

    def draft(self, entry: Entry, verdict: Verdict | None, evidence: Evidence) -> Decision:
        entry.check()
        if verdict is None or verdict.run_id != self.run.pk:
            raise UserError(f"The run has no scored result {entry.result_pk}.")
        own, history = self.rows_on(verdict.pk, evidence), evidence.history(verdict)
        # Whoever has decided a case may have seen its score since.
        first = self.by is not None and all(d.by_id != self.by.pk for d in history)
        return Decision(
            run=self.run,
            kind=str(self.kind),
            by=self.by,
            judge=self.judge,
            batch=self.batch,
            result_id=verdict.pk,
            task_id=verdict.task_id,
            answer_key=verdict.answer_key,
            version=min(entry.version or verdict.version, verdict.version),
            decision=str(entry.decision),
            critical=entry.critical,
            reasons=sorted(set(entry.reasons)),
            note=storable(entry.note),
            better_answer=storable(entry.better_answer).strip(),
            confidence=None if entry.confidence is None else abs(float(entry.confidence)),
            seconds=entry.seconds,
            blind=verdict.blind and first and not entry.aided,
            aided=entry.aided,
            supersedes_id=own[-1].pk if own else None,
            token=entry.token,
            # Order decides which word is the last, and two machines' clocks may differ.
            at=max([timezone.now(), *(d.at + _TICK for d in (*history, *own))]),
        )
