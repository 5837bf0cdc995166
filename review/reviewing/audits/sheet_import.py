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
from review.ledger.decisions.models import Decision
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
    reading = read_decisions(path, options=_BY_CASE, name=name)
    runs = Run.ready.filter(audit_parts__audit__parts__run=run).distinct().in_bulk()
    entries, kind = _entries(reading, list(runs)), Decision.Kind.REVIEW
    with running.with_follow_ups(SILENT), transaction.atomic():
        person = find_or_add_reviewer(name=reviewer, by=by)
        added = sum(
            record_many(run=runs[pk], entries=said, kind=kind, by=person, actor=by)
            for pk, said in entries.items()
        )
    return DecisionImport(person, added, sum(map(len, entries.values())) - added, ())


def _entries(reading: Reading[DecisionRow], run_pks: list[int]) -> dict[int, list[Entry]]:
    entries, problems = defaultdict(list), []
    for rows in batches(reading):
        codes = [_CODE.fullmatch(row.task_id) for row in rows]
        cases = _cases(run_pks, [int(code[1]) for code in codes if code])
        for row, code in zip(rows, codes, strict=True):
            try:
                if not code or not (case := cases.get((int(code[1]), code[3]))):
                    raise UserError(f"{row.task_id!r} is no case of this run's audits.")
                entry = Entry(
                    case.pk,
                    row.decision,
                    row.critical,
                    note=row.note,
                    version=int(code[2]),
                    better_answer=row.better_answer,
                )
                entry.check()
            except UserError as error:
                problems.append(Problem(reading.name, row.row, str(error)))
            else:
                entries[case.run_id].append(entry)
    if problems:
        raise InputError(problems)
    return entries


def _cases(run_pks: list[int], task_pks: list[int]) -> dict[tuple[int, str], Verdict]:
    """Of equal answers, the one that has most reviews: they must gather on one result."""
    verdicts = Verdict.objects.filter(result__run__in=run_pks, result__task__in=task_pks)
    in_order = sorted(verdicts, key=lambda v: (v.reviews, v.reviews_needed, -v.pk))
    return {(verdict.task_id, verdict.answer_key[:12]): verdict for verdict in in_order}
