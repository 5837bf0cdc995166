"""Decisions and marks that were made elsewhere: all of a file, or none."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.wording import counted
from capbench_site.jobs import running
from datasets.reading import DecisionRow, InputError, Problem, Reading
from datasets.tasks.matching import spellings_of
from evaluation.runs.models import Run
from review.ledger.deciding.bulk import record_many
from review.ledger.deciding.entries import Entry
from review.ledger.deciding.rows import RowReader, merged
from review.ledger.decisions.models import Decision
from review.ledger.marks.recording import Marks


@dataclass(frozen=True)
class DecisionImport:
    reviewer: User
    added: int
    unchanged: int
    skipped: tuple[Problem, ...]
    marked: int = 0  # results with new marks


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
    """Read the file with `RowReader.options`."""
    reader = RowReader(run.dataset_id)
    entries, marks, problems = _said_in(reading, run, reader)
    if problems and not skip_bad_rows:
        raise InputError(problems)
    if reader.stray_notes:
        rows = counted(reader.stray_notes, "row")
        progress.warn(
            f"{reading.name}: a note or a reason was left out of {rows} with no decision."
        )
    with transaction.atomic():
        person = find_or_add_reviewer(name=reviewer, by=by)
        if resolve and not person.is_curator:
            raise UserError(
                f"{person.username} is no curator, so cannot resolve cases. "
                "`add_user NAME --role curator` makes one."
            )
    kind = Decision.Kind.RESOLUTION if resolve else Decision.Kind.REVIEW
    markings = run.markings.filter(by=person)
    before = markings.count()
    with running.with_follow_ups(progress):
        added = record_many(run=run, entries=entries, marks=marks, kind=kind, by=person, actor=by)
    skipped = (*reading.skipped, *problems)
    return DecisionImport(person, added, len(entries) - added, skipped, markings.count() - before)


def _said_in(
    reading: Reading[DecisionRow], run: Run, reader: RowReader
) -> tuple[list[Entry], list[Marks], list[Problem]]:
    said: dict[int, tuple[DecisionRow, Entry | None, Marks | None]] = {}
    problems = []
    for row, result_pk in _with_results(reading, run):
        try:
            if result_pk is None:
                raise UserError(f"{run.name} has no answer to a task {row.task_id!r}")
            whole = merged(said[result_pk][0], row) if result_pk in said else row
            said[result_pk] = (whole, *reader.read(whole, result_pk))
        except UserError as error:
            problems.append(Problem(reading.name, row.row, str(error)))
    entries = [entry for _, entry, _ in said.values() if entry]
    return entries, [marks for _, _, marks in said.values() if marks], problems


def _with_results(
    reading: Reading[DecisionRow], run: Run
) -> Iterator[tuple[DecisionRow, int | None]]:
    logged = _logged_ids(run)
    for rows in batches(reading):
        names = [name for row in rows for name in spellings_of(row.task_id)]
        tasks = run.dataset.tasks.filter(task_id__in=names)
        results = {name: logged[name] for name in names if name in logged}
        results.update(run.results.filter(task__in=tasks).values_list("task__task_id", "pk"))
        for row in rows:
            yield row, next((results[n] for n in spellings_of(row.task_id) if n in results), None)


def _logged_ids(run: Run) -> dict[str, int]:
    """A log's row that asked a known question took that task, and is known by its own id too."""
    if not run.logs:
        return {}
    given = run.results.filter(metadata__has_key="given_task_id").values_list("metadata", "pk")
    return {str(metadata["given_task_id"]): pk for metadata, pk in given.iterator()}
