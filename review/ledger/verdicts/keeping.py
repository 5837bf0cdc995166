"""The one place where verdicts are written. Every page, report and export reads what it stored."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from itertools import compress
from operator import attrgetter, ne
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.core.bulk import batches, insert_rows, short_write
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import BY_PEOPLE, Value, Verdict
from review.ledger.verdicts.tallies import TallyChanges, tally_key

TASKS_A_BATCH = 250
BLIND_RANK = -1e12  # plus the blind case's key: before every flagged result
COLUMNS = tuple(field.attname for field in Verdict._meta.concrete_fields)
values_of = attrgetter(*COLUMNS)


class DatasetErased(UserError, Dataset.DoesNotExist):
    pass


def lock_dataset(dataset_pk: int) -> Dataset:
    """A decision reaches into other runs, so one dataset's verdicts have one writer at a time."""
    for dataset in _locked(dataset_pk):
        return dataset
    raise DatasetErased("The dataset is no longer there: it has been erased.")


@prepared
def _locked(dataset_pk: int) -> QuerySet[Dataset]:
    return Dataset.objects.select_for_update(no_key=True).filter(pk=dataset_pk)


@prepared
def verdicts_on(task_pks: Collection[int]) -> QuerySet[Verdict]:
    return Verdict.objects.filter(task__in=task_pks)


@transaction.atomic(savepoint=False)
def refresh(dataset_pk: int, task_pks: Collection[int]) -> None:
    """Settle again every run's verdicts on a few tasks, within the caller's transaction."""
    dataset = lock_dataset(dataset_pk)
    for keys in batches(set(task_pks), TASKS_A_BATCH):
        stored = verdicts_on(keys)
        keep(stored, Evidence(dataset, keys), replacing=stored)


def refresh_many(dataset_pk: int, task_pks: Collection[int], progress: Progress = SILENT) -> None:
    """The same for any number of tasks, in short transactions. Call it from a follow-up job."""
    progress.stage("Updating verdicts", len(task_pks))
    for keys in batches(task_pks, TASKS_A_BATCH):
        with short_write():
            refresh(dataset_pk, keys)
        progress.advance(len(keys))


def refresh_run(run: Run, progress: Progress = SILENT) -> None:
    refresh_many(run.dataset_id, list(run.results.values_list("task_id", flat=True)), progress)


def move_to_scores(
    dataset_pk: int, task_pks: Collection[int], version: int, copies: Mapping[int, int]
) -> None:
    """Point some results at copies of their scores, within the caller's transaction."""
    evidence = Evidence(lock_dataset(dataset_pk), task_pks)
    verdicts = list(Verdict.objects.filter(pk__in=copies))
    before = list(map(copy, verdicts))
    for verdict in verdicts:
        verdict.version, verdict.score_id = version, copies[verdict.pk]
    keep(verdicts, evidence, replacing=before)


def keep(verdicts: Sequence[Verdict], evidence: Evidence, *, replacing: Iterable[Verdict]) -> None:
    """Settle and store verdicts whose score fields are set. The caller holds the dataset's lock."""
    tallies = TallyChanges()
    before = {}
    for old in replacing:
        before[old.pk] = values_of(old)
        tallies.take_away(old)
    changed: list[tuple[Any, ...]] = []
    differing: set[str] = set()
    for verdict in verdicts:
        settle(verdict, evidence)
        tallies.add(verdict)
        values, stored = values_of(verdict), before.get(verdict.pk, ())
        if values != stored:
            changed.append(values)
            differing.update(compress(COLUMNS, map(ne, values, stored)))
    key = ("result_id",) if differing else ()
    insert_rows(Verdict, COLUMNS, changed, replace_on=key, alike=set(COLUMNS) - differing)
    tallies.save()


def settle(verdict: Verdict, evidence: Evidence) -> None:
    """Fill in all that follows from decisions and policies. It stores nothing."""
    opinion, order = evidence.opinion(verdict), evidence.blind_order(verdict)
    standing = evidence.standing(verdict, opinion)
    verdict.value, verdict.source = str(standing.value), str(standing.source)
    verdict.queue, verdict.critical = str(standing.queue), standing.critical
    verdict.origin_id = standing.origin.pk if standing.origin else None
    verdict.reviews = opinion.reviews
    verdict.reviews_needed = evidence.policies.needed(verdict.run_id, verdict.task_id)
    unsettled = standing.source not in BY_PEOPLE and standing.value != Value.EXCLUDED
    # The same answer in another run would give a blind case's score away.
    verdict.blind = unsettled and (order is not None or evidence.waits_blind(verdict, opinion))
    verdict.rank = BLIND_RANK + order if order and unsettled else 1 - verdict.priority
    verdict.tally_key = tally_key(verdict)
