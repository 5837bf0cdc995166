"""A filled-in blind sheet becomes decisions: all of it, or none."""

import re
from collections import defaultdict
from pathlib import Path

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from datasets.reading import DecisionRow, InputError, Problem, Reading, ReadOptions, read_decisions
from evaluation.runs.models import Run
from review.ledger.deciding.bulk import record_many
from review.ledger.deciding.importing import DecisionImport
from review.ledger.deciding.recording import Entry
from review.ledger.deciding.rows import RowReader
from review.ledger.decisions.models import Decision
from review.ledger.marks.models import Marking
from review.ledger.marks.recording import Marks
from review.ledger.verdicts.models import Verdict

_CODE = re.compile(r"c([0-9]{1,18})v([0-9]{1,9})a([0-9a-f]{12})")
_BY_CASE = ReadOptions(mapping={"task_id": "case"})


def is_blind_sheet(path: Path) -> bool:
    try:
        return all(_CODE.fullmatch(row.task_id) for row in read_decisions(path, options=_BY_CASE))
    except UserError:
        return False


def import_sheet(
    *, path: Path, name: str, run: Run, reviewer: str, by: User | None
) -> DecisionImport:
    """The sheet may be of any audit of the run, and decides cases of all of that audit's runs."""
    reader, kind = RowReader(run.dataset_id), Decision.Kind.REVIEW
    reading = read_decisions(path, options=reader.options(_BY_CASE), name=name)
    runs = Run.ready.filter(audit_parts__audit__parts__run=run).distinct().in_bulk()
    entries, marks = _said_in(reading, list(runs), reader)
    with running.with_follow_ups(SILENT), transaction.atomic():
        person = find_or_add_reviewer(name=reviewer, by=by)
        markings = Marking.objects.filter(run__in=runs, by=person)
        before = markings.count()
        added = sum(
            record_many(
                run=one, entries=entries[pk], marks=marks[pk], kind=kind, by=person, actor=by
            )
            for pk, one in runs.items()
        )
        unchanged = sum(map(len, entries.values())) - added
        return DecisionImport(person, added, unchanged, (), markings.count() - before)


def _said_in(
    reading: Reading[DecisionRow], run_pks: list[int], reader: RowReader
) -> tuple[dict[int, list[Entry]], dict[int, list[Marks]]]:
    """Each by run."""
    entries: dict[int, list[Entry]] = defaultdict(list)
    marks: dict[int, list[Marks]] = defaultdict(list)
    problems = []
    for rows in batches(reading):
        codes = [_CODE.fullmatch(row.task_id) for row in rows]
        cases = _cases(run_pks, [int(code[1]) for code in codes if code])
        for row, code in zip(rows, codes, strict=True):
            try:
                if not code or not (case := cases.get((int(code[1]), code[3]))):
                    raise UserError(f"{row.task_id!r} is no case of this run's audits.")
                entry, marked = reader.read(row, case.pk, int(code[2]))
            except UserError as error:
                problems.append(Problem(reading.name, row.row, str(error)))
            else:
                entries[case.run_id] += [entry] if entry else []
                marks[case.run_id] += [marked] if marked else []
    if problems:
        raise InputError(problems)
    return entries, marks


def _cases(run_pks: list[int], task_pks: list[int]) -> dict[tuple[int, str], Verdict]:
    """Equal answers are one case, so a decision on any of them counts for all."""
    verdicts = Verdict.objects.filter(result__run__in=run_pks, result__task__in=task_pks)
    return {(v.task_id, v.answer_key[:12]): v for v in verdicts.order_by("-pk")}
