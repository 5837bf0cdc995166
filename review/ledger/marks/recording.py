"""Recording marks. The rows and their trail entry commit together."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import FINAL, Decision, Ruling
from review.ledger.marks.models import Marking
from review.ledger.marks.standing import is_by, markings_on, marks_for
from review.ledger.scorecards.cards import Card, card_of
from review.ledger.scorecards.values import value_for
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict

_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Marks:
    """What someone says of one result."""

    result_pk: int
    values: Mapping[str, Any]  # from `checked`
    ruling: str = ""  # the decision that they have just made on it, if they made one
    token: uuid.UUID = field(default_factory=uuid.uuid4)
    aided: bool = False  # where there is no decision to say so


def checked(
    card: Card,
    given: Mapping[str, Any],
    *,
    response: str | None,
    ruling: str = "",
    whole: bool = False,
) -> dict[str, Any]:
    """The values to store, by aspect; a fault is refused in plain words.

    A `whole` reply is a form: it must have every required mark, and what it leaves out is cleared.
    """
    values = dict.fromkeys(a.name for a in card.aspects if whole or not a.is_asked(ruling))
    for name, raw in given.items():
        if (aspect := card.named(name)) is None:
            known = ", ".join(each.name for each in card.aspects) or "none"
            raise UserError(f"The scorecard has no aspect {name!r}. It has: {known}.")
        value = value_for(aspect, raw, response or "")
        if value not in (None, []) and not aspect.is_asked(ruling):
            raise UserError(f"{aspect.name} is asked only of incorrect answers.")
        values[aspect.name] = value if aspect.is_asked(ruling) else None
    if whole and ruling in FINAL:
        _require(card, values, ruling)
    return values


def _require(card: Card, values: Mapping[str, Any], ruling: str) -> None:
    for aspect in card.aspects:
        if aspect.required and aspect.is_asked(ruling) and values[aspect.name] is None:
            raise UserError(f"{aspect.name} needs a mark: {aspect.question}")


@transaction.atomic
def record_marks(
    *,
    run: Run,
    card: Card,
    entries: Sequence[Marks],
    by: User | None,
    judge: str = "",
    actor: User | None,
) -> int:
    """Of one person or judge, after the decisions that go with them. Gives how many were new.

    What an entry leaves as it stands is not stored again, so the same file twice adds nothing.
    """
    entries = [entry for entry in entries if entry.values]
    if not entries or card.pk is None:
        return 0
    lock_dataset(run.dataset_id)
    like = Marking(run=run, scorecard_id=card.pk, by=by, judge=judge, batch=uuid.uuid4())
    rows = [row for some in batches(entries, 500) for row in _drafted(like, some)]
    vouch_for(Marking.objects.bulk_create(rows, batch_size=500), actor)
    return len(rows)


def mark_alone(*, verdict: Verdict, given: Mapping[str, Any], by: User) -> None:
    """Marks with no decision. A change that is made beside others' marks is an aided one."""
    card, seen = card_of(verdict.run.dataset_id), marks_for(by, verdict)
    own = [is_by(mark, by.username) for mark in seen]
    values = checked(card, given, response=verdict.result.response)
    entry = Marks(verdict.pk, values, aided=any(own) and not all(own))
    record_marks(run=verdict.run, card=card, entries=[entry], by=by, actor=by)


def _drafted(like: Marking, entries: list[Marks]) -> Iterator[Marking]:
    keys = [entry.result_pk for entry in entries]
    results = like.run.results.only("task_id", "run_id", "answer_key", "passages_key").in_bulk(keys)
    if missing := set(keys) - set(results):
        raise UserError(f"The run has no result {min(missing)}.")
    history = markings_on(results.values())
    decisions = _last_decisions(like, [entry.result_pk for entry in entries if entry.ruling])
    for entry in entries:
        own = [
            r for r in history[entry.result_pk] if (r.by_id, r.judge) == (like.by_id, like.judge)
        ]
        decision = decisions.get(entry.result_pk)
        if _is_new(entry, own, like.scorecard_id):
            row = _row(like, results[entry.result_pk], entry, decision)
            row.at = max([timezone.now(), *(each.at + _TICK for each in own)])
            yield row


def _last_decisions(like: Marking, result_pks: list[int]) -> dict[int, Decision]:
    own = Decision.objects.filter(result__in=result_pks, by=like.by, judge=like.judge)
    standing = own.filter(successor=None).exclude(decision=Ruling.UNDONE).order_by("at", "pk")
    return {decision.result_id: decision for decision in standing}


def _is_new(entry: Marks, own: list[Marking], scorecard_pk: int) -> bool:
    withdrawn = {row.withdraws_id for row in own}
    standing = {
        name: (value, row.scorecard_id if value is not None else scorecard_pk)
        for row in own
        if row.pk not in withdrawn
        for name, value in row.values.items()
    }
    blank = None, scorecard_pk
    differs = any(standing.get(n, blank) != (v, scorecard_pk) for n, v in entry.values.items())
    return differs and all(row.token != entry.token for row in own)


def _row(like: Marking, result: Result, entry: Marks, decision: Decision | None) -> Marking:
    return Marking(
        **{name: getattr(like, name) for name in ("run", "scorecard_id", "by", "judge", "batch")},
        result_id=result.pk,
        task_id=result.task_id,
        answer_key=result.answer_key,
        passages_key=result.passages_key,
        values=dict(entry.values),
        decided_at=decision.at if decision else None,
        aided=decision.aided if decision else entry.aided,
        token=entry.token,
    )


def vouch_for(rows: Sequence[Marking], actor: User | None) -> None:
    """The trail's entry for one batch. Call it last in the transaction."""
    if rows:
        first = rows[0]
        named = {"batch": str(first.batch), "count": len(rows), "author": first.author}
        chain.record(actor, "marks.made", first.run, digest=digest_of(rows), **named)


def digest_of(rows: Sequence[Marking]) -> str:
    return digest([row.content() for row in sorted(rows, key=lambda row: row.pk)])
