"""Decisions that were made elsewhere: all of a file, or none."""

from dataclasses import dataclass

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from datasets.reading import DecisionRow, InputError, Problem, Reading
from datasets.tasks.matching import spellings_of
from evaluation.runs.models import Run
from review.ledger.deciding.bulk import record_many
from review.ledger.deciding.entries import Entry
from review.ledger.decisions.models import Decision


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
    progress: Progress = SILENT,
) -> DecisionImport:
    entries, problems = _entries(reading, run)
    if problems and not skip_bad_rows:
        raise InputError(problems)
    kind = Decision.Kind.RESOLUTION if resolve else Decision.Kind.REVIEW
    with transaction.atomic():
        person = find_or_add_reviewer(name=reviewer, by=by)
        if resolve and not person.is_curator:
            raise UserError(
                f"{person.username} is no curator, so cannot resolve cases. "
                "`add_user NAME --role curator` makes one."
            )
    with running.with_follow_ups(progress):
        added = record_many(run=run, entries=entries, kind=kind, by=person, actor=by)
    return DecisionImport(person, added, len(entries) - added, (*reading.skipped, *problems))


def _entries(reading: Reading[DecisionRow], run: Run) -> tuple[list[Entry], list[Problem]]:
    entries: list[Entry] = []
    problems: list[Problem] = []
    seen: dict[int | None, DecisionRow] = {}
    logged = _logged_ids(run)
    for rows in batches(reading):
        names = [name for row in rows for name in spellings_of(row.task_id)]
        tasks = run.dataset.tasks.filter(task_id__in=names)
        results = dict(run.results.filter(task__in=tasks).values_list("task__task_id", "pk"))
        results = {name: logged[name] for name in names if name in logged} | results
        for row in rows:
            name = next((n for n in spellings_of(row.task_id) if n in results), row.task_id)
            first = seen.setdefault(results.get(name), row)
            try:
                if name not in results:
                    raise UserError(f"{run.name} has no answer to a task {row.task_id!r}")
                if (first.decision, first.critical) != (row.decision, row.critical):
                    raise UserError(f"{row.task_id!r} has another decision in row {first.row}")
                entry = Entry(
                    results[name],
                    row.decision,
                    row.critical,
                    note=row.note,
                    better_answer=row.better_answer,
                )
                entry.check()
            except UserError as error:
                problems.append(Problem(reading.name, row.row, str(error)))
            else:
                if first is row:
                    entries.append(entry)
    return entries, problems


def _logged_ids(run: Run) -> dict[str, int]:
    """A log's row that asked a known question took that task, and is known by its own id too."""
    if not run.logs:
        return {}
    given = run.results.filter(metadata__has_key="given_task_id").values_list("metadata", "pk")
    return {str(metadata["given_task_id"]): pk for metadata, pk in given.iterator()}
