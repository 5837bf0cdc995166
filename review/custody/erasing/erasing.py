"""Carrying out an erasure. Each step can be done again, so a crash loses nothing."""

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import Progress
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from datasets.versions.erasing import erase_tasks
from evaluation.runs.models import Result, Run
from review.curation.suspects.models import SuspectRanking
from review.custody.erasing import caches, leftovers, ordering, storage
from review.custody.erasing.inheriting import hand_on
from review.custody.erasing.open_tasks import left_behind
from review.custody.erasing.proposals import withdraw_proposals
from review.custody.erasing.purging import purge
from review.ledger.deciding.recording import vouch_for
from review.ledger.decisions.models import Decision
from review.ledger.marks.models import Marking
from review.ledger.verdicts.keeping import lock_dataset, refresh
from review.ledger.verdicts.models import BlindCase, Verdict
from review.reviewing.audits.models import Audit
from review.reviewing.judge.policies import recheck

RESULTS_A_WRITE = 500


def carry_out(
    *, run_pks: list[int], dataset_pk: int, whole: bool, by: User | None, progress: Progress
) -> None:
    progress.stage("Stopping other work on it")
    leftovers.end_jobs(run_pks, dataset_pk if whole else None)
    if whole:
        _erase_dataset(dataset_pk, run_pks, by, progress)
    else:
        _erase_runs(run_pks, dataset_pk, by, progress, others_stay=True)
        _settle_dataset(dataset_pk, by)
    progress.stage("Clearing uploads, jobs and caches")
    leftovers.discard_uploads()
    leftovers.scrub_jobs(dataset_pk)
    caches.empty(caches.mark_of(run_pks, dataset_pk, whole))
    progress.stage("Compacting the database")
    storage.compact()


def _erase_dataset(pk: int, named: list[int], by: User | None, progress: Progress) -> None:
    with held(f"dataset:{pk}"):  # a publish that was under way has shown it again
        ordering.hide_dataset(pk)
    runs = list(Run.objects.filter(dataset=pk).values_list("pk", flat=True))
    if late := sorted(set(runs) - set(named)):  # their import was under way
        with transaction.atomic():
            chain.record(by, "dataset.erased", Dataset(pk=pk), dataset=pk, runs=late)
    _erase_runs(runs, pk, by, progress, others_stay=False)
    progress.stage("Erasing the tasks")
    with held(f"dataset:{pk}"):
        purge(Dataset.objects.filter(pk=pk))


def _erase_runs(
    pks: list[int], dataset_pk: int, by: User | None, progress: Progress, *, others_stay: bool
) -> None:
    progress.stage("Erasing the answers", Result.objects.filter(run__in=pks).count())
    for pk in pks:
        with held(f"run:{pk}"):
            ordering.hide_runs([pk])  # a scoring that was under way has shown it again
            results = Result.objects.filter(run=pk).order_by("position")
            while some := list(results.values_list("pk", flat=True)[:RESULTS_A_WRITE]):
                if others_stay:
                    _take_back_influence(some, dataset_pk, by)
                purge(Result.objects.filter(pk__in=some))
                progress.advance(len(some))
            purge(Run.objects.filter(pk=pk))


def _take_back_influence(result_pks: list[int], dataset_pk: int, by: User | None) -> None:
    """Decisions and blind cases reach into other runs, whose verdicts move in the same write."""
    with short_write():
        lock_dataset(dataset_pk)
        withdraw_proposals(result_pks)
        reaching = [
            Decision.objects.filter(result__in=result_pks),
            BlindCase.objects.filter(result__in=result_pks),
            Marking.objects.filter(result__in=result_pks),
        ]
        task_pks = {pk for rows in reaching for pk in rows.values_list("task_id", flat=True)}
        handed_on = hand_on(result_pks, task_pks)
        for rows in (Verdict.objects.filter(pk__in=result_pks), *reaching):
            rows.delete()
        refresh(dataset_pk, task_pks)
        for batch in handed_on:
            vouch_for(batch, by, inherited=True)


def _settle_dataset(pk: int, by: User | None) -> None:
    if dataset := Dataset.published.filter(pk=pk).first():
        erase_tasks(dataset=dataset, task_pks=left_behind(dataset), by=by)
    purge(Audit.objects.filter(dataset=pk, parts=None))
    with held(f"suspects:{pk}"):
        SuspectRanking.objects.filter(dataset=pk).delete()  # it quotes answers
    recheck(pk)  # a judge may have owed its standing to this run's checks
