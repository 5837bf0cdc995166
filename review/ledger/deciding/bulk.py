"""A file's worth of one person's decisions: stored in one short write, then settled in many."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Max

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, insert_rows
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from evaluation.runs.models import Run
from review.ledger.deciding.entries import Author, Entry
from review.ledger.deciding.recording import vouch_for
from review.ledger.decisions.models import Decision
from review.ledger.marks.recording import Marks, record_marks
from review.ledger.scorecards.cards import card_of
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict

_FIELDS = [field for field in Decision._meta.concrete_fields if not field.primary_key]
_ADAPTED = ("token", "batch", "at")  # each database spells these in its own way


def record_many(
    *,
    run: Run,
    entries: Sequence[Entry],
    marks: Sequence[Marks] = (),
    kind: str,
    by: User,
    actor: User | None,
) -> int:
    """All or none, and only what the person has not said yet. The verdicts follow in a job."""
    while True:
        author, newest = Author(run, kind, by), _newest_of(by, run)
        decisions = [author.draft(*new) for new in _unsaid(author, entries)]
        if not (decisions or marks):
            return 0
        rows = list(map(_row, decisions))
        with transaction.atomic():
            lock_dataset(run.dataset_id)
            if not Run.ready.filter(pk=run.pk).exists():
                raise UserError("The run is no longer there.")
            if _newest_of(by, run) == newest:  # or these would supersede the wrong rows
                if decisions:
                    _store(decisions, rows, actor)
                if marks:
                    card = card_of(run.dataset_id)
                    record_marks(run=run, card=card, entries=marks, by=by, actor=actor)
                return len(decisions)


def _unsaid(
    author: Author, entries: Sequence[Entry]
) -> Iterator[tuple[Entry, Verdict | None, Evidence]]:
    """Without what the person's live decisions already say, so the same file adds nothing."""
    for some in batches(entries):
        verdicts = Verdict.objects.in_bulk([entry.result_pk for entry in some])
        evidence = Evidence(author.run.dataset, {v.task_id for v in verdicts.values()})
        for entry in some:
            verdict = verdicts.get(entry.result_pk)
            if not (verdict and _is_said(entry, author, verdict, evidence)):
                yield entry, verdict, evidence


def _is_said(entry: Entry, author: Author, verdict: Verdict, evidence: Evidence) -> bool:
    """On this result, and not overruled since by their word on the same answer in another run."""
    said = (entry.decision, entry.critical, entry.note, entry.better_answer.strip())
    here = (d for d in evidence.live(verdict) if author.made(d))
    last = (d for d in evidence.counting(verdict) if author.made(d))
    return any(
        (d.decision, d.critical, d.note, d.better_answer) == said
        and {*entry.reasons} <= {*d.reasons}
        for d in here
    ) and any((d.decision, d.critical) == said[:2] for d in last)


def _newest_of(person: User, run: Run) -> int | None:
    newest: int | None = person.decisions.filter(run=run).aggregate(pk=Max("pk"))["pk"]
    return newest


def _row(decision: Decision) -> list[Any]:
    values = ((field, getattr(decision, field.attname)) for field in _FIELDS)
    return [f.get_db_prep_save(v, connection) if f.name in _ADAPTED else v for f, v in values]


def _store(decisions: list[Decision], rows: list[list[Any]], actor: User | None) -> None:
    run, batch = decisions[0].run, decisions[0].batch
    insert_rows(Decision, [field.name for field in _FIELDS], rows)
    pks = dict(Decision.objects.filter(batch=batch).values_list("result_id", "pk"))
    for decision in decisions:
        decision.pk = pks[decision.result_id]
    running.start("settle_decisions", by=actor, dataset_pk=run.dataset_id, batch=str(batch))
    vouch_for(decisions, actor)
