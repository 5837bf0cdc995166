"""Decisions that were made elsewhere: all of a file, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from datasets.reading import DecisionRow, InputError, Problem, Reading
from datasets.tasks.matching import spellings_of
from evaluation.runs.models import Run
from review.ledger.deciding.recording import Entry, record_decisions
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict


@dataclass(frozen=True)
class DecisionImport:
    reviewer: User
    added: int
    unchanged: int
    skipped: tuple[Problem, ...]


def import_decisions(
    *,
    reading: Reading[DecisionRow],
    run: Run,
    reviewer: str,
    resolve: bool = False,
    skip_bad_rows: bool = False,
    by: User | None,
) -> DecisionImport:
    entries, problems = _entries(reading, run)
    if problems and not skip_bad_rows:
        raise InputError(problems)
    kind = Decision.Kind.RESOLUTION if resolve else Decision.Kind.REVIEW
    with transaction.atomic():
        lock_dataset(run.dataset_id)
        person = find_or_add_reviewer(name=reviewer, by=by)
        if resolve and not person.is_curator:
            raise UserError(
                f"{person.username} is no curator, so cannot resolve cases. "
                "`add_user NAME --role curator` makes one."
            )
        new = not_yet_said(run, entries, person, kind)
        record_decisions(run=run, entries=new, kind=kind, by=person, actor=by)
    return DecisionImport(person, len(new), len(entries) - len(new), (*reading.skipped, *problems))


def _entries(reading: Reading[DecisionRow], run: Run) -> tuple[list[Entry], list[Problem]]:
    entries: list[Entry] = []
    problems: list[Problem] = []
    seen: dict[str, DecisionRow] = {}
    for rows in batches(reading):
        names = [name for row in rows for name in spellings_of(row.task_id)]
        tasks = run.dataset.tasks.filter(task_id__in=names)
        results = dict(run.results.filter(task__in=tasks).values_list("task__task_id", "pk"))
        for row in rows:
            name = next((n for n in spellings_of(row.task_id) if n in results), row.task_id)
            first = seen.setdefault(name, row)
            try:
                if name not in results:
                    raise UserError(f"{run.name} has no answer to a task {row.task_id!r}")
                if (first.decision, first.critical) != (row.decision, row.critical):
                    raise UserError(f"{row.task_id!r} has another decision in row {first.row}")
                entry = Entry(results[name], row.decision, row.critical, note=row.note)
                entry.check()
            except UserError as error:
                problems.append(Problem(reading.name, row.row, str(error)))
            else:
                if first is row:
                    entries.append(entry)
    return entries, problems


def not_yet_said(run: Run, entries: Sequence[Entry], person: User, kind: str) -> list[Entry]:
    """Leave out what the person's live decisions already say, so the same file adds nothing."""
    new = []
    for some in batches(entries):
        keys = [entry.result_pk for entry in some]
        verdicts = Verdict.objects.in_bulk(keys)
        evidence = Evidence(run.dataset, {verdict.task_id for verdict in verdicts.values()})
        notes = dict(person.decisions.filter(result__in=keys).values_list("pk", "note"))
        for entry in some:
            said = [
                (old.decision, old.critical, notes[old.pk])
                for old in evidence.live(verdicts[entry.result_pk])
                if (old.by_id, old.kind) == (person.pk, kind)
            ]
            if (entry.decision, entry.critical, entry.note) not in said:
                new.append(entry)
    return new
