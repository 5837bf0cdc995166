"""Putting an audit's cases before reviewers, blind and in its random order."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Max

from capbench_site.core.bulk import batches, short_write
from capbench_site.core.canonical import digest
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from evaluation.runs.models import Result
from review.ledger.verdicts.blind import hold_blind
from review.ledger.verdicts.keeping import lock_dataset, refresh
from review.ledger.verdicts.models import BlindCase
from review.reviewing.audits.design import KNOWN, OUTSIDE
from review.reviewing.audits.models import Audit, AuditedRun
from review.reviewing.audits.packing import sample_of, unpack_bytes, unpack_keys

_CASES_A_WRITE = 1000


def start_serving(audit: Audit) -> None:
    """In the transaction that draws it. What does not fit in one short write follows in a job."""
    groups = case_groups(audit)
    hold_blind(dataset_pk=audit.dataset_id, results=next(groups, []), holder=audit.holder)
    if next(groups, None) is not None or _replaced(audit.dataset_id):
        running.start("serve_audit", by=audit.by, audit_pk=audit.pk)


def finish_serving(audit: Audit, progress: Progress) -> None:
    progress.stage("Queueing the audit's cases")
    for results in () if audit.withdrawn_at else case_groups(audit):
        with short_write():
            hold_blind(dataset_pk=audit.dataset_id, results=results, holder=audit.holder)
        progress.advance(len(results))
    for holder in _replaced(audit.dataset_id):
        cases = BlindCase.objects.filter(holder=holder)
        while some := dict(cases.values_list("pk", "task_id")[:_CASES_A_WRITE]):
            with short_write():
                lock_dataset(audit.dataset_id)
                BlindCase.objects.filter(pk__in=some).delete()
                refresh(audit.dataset_id, set(some.values()))


def _replaced(dataset_pk: int) -> list[str]:
    """Audits that still hold cases, though they are withdrawn or no run's newest."""
    parts = AuditedRun.objects.filter(audit__dataset=dataset_pk, audit__withdrawn_at=None)
    newest = parts.values("run").annotate(last=Max("audit")).values("last")
    older = Audit.objects.filter(dataset=dataset_pk).exclude(pk__in=newest).only("pk")
    return [a.holder for a in older if BlindCase.objects.filter(holder=a.holder).exists()]


def case_groups(audit: Audit) -> Iterator[list[Result]]:
    """The sample, then the known stratum, whose cases come up only if their decision lapses."""
    tasks, sample = unpack_keys(audit.tasks), sample_of(audit)
    strata = {part.run_id: unpack_bytes(part.strata) for part in audit.parts.defer("guesses")}
    known = np.flatnonzero(np.any([own == KNOWN for own in strata.values()], axis=0))
    places = np.concatenate([sample, np.setdiff1d(known, sample)]).tolist()
    drawn = set(tasks[sample].tolist())
    for some in batches(places, max(1, _CASES_A_WRITE // max(len(strata), 1))):
        place_of = dict(zip(tasks[some].tolist(), some, strict=True))
        yield [
            result
            for result in results_in_order(list(strata), list(place_of))
            if (stratum := strata[result.run_id][place_of[result.task_id]]) != OUTSIDE
            and (stratum == KNOWN or result.task_id in drawn)
        ]


def results_in_order(run_pks: Sequence[int], task_pks: Sequence[int]) -> list[Result]:
    """A task's answers stand together, in an order that says nothing of whose they are."""
    turn = {pk: number for number, pk in enumerate(task_pks)}
    results = Result.objects.filter(run__in=run_pks, task__in=task_pks)
    found = results.only("run", "task", "answer_key")
    return sorted(found, key=lambda r: (turn[r.task_id], digest([r.task_id, r.answer_key]), r.pk))
