"""Making a version: its rows are written hidden, then one short transaction shows them all."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Collate

from capbench_site.accounts.models import User
from capbench_site.core.bulk import (
    batches,
    delete_in_batches,
    insert_rows,
    short_write,
    write_batches,
)
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.planner import note_growth
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from datasets.tasks.models import Dataset, Revision, Task, Version
from datasets.tasks.selectors import next_position
from datasets.tasks.state import STORED, TaskState, question_key
from datasets.versions.drafts import MOVED, draft_of, outcome_of, stamp_of
from datasets.versions.models import Change
from datasets.versions.signals import version_published

STATE_COLUMNS = (*STORED, "source_dataset", "excluded", "digest")
_state_values = attrgetter(*STATE_COLUMNS)


@contextmanager
def sole_writer(dataset: Dataset) -> Iterator[None]:
    with held(f"dataset:{dataset.pk}"):
        dataset.refresh_from_db()
        yield


def publish(
    *,
    dataset: Dataset,
    note: str = "",
    stamp: str = "",
    by: User | None,
    progress: Progress = SILENT,
) -> Version:
    """Publish the draft. With a stamp, only if it is still the draft that was shown."""
    with sole_writer(dataset):
        changes = list(draft_of(dataset))
        if stamp not in ("", stamp_of(changes)):
            raise UserError(MOVED)
        outcome = outcome_of(dataset, changes)
        if not (outcome.revised or outcome.added):
            raise UserError(f"The draft of {dataset.name} changes nothing.")
        progress.stage("Publishing", len(outcome.added) + len(outcome.revised))
        return write_version(
            dataset=dataset,
            added=outcome.added.values(),
            revised=outcome.revised,
            changes=changes,
            note=note,
            by=by,
            progress=progress,
        )


def write_version(
    *,
    dataset: Dataset,
    added: Iterable[TaskState] = (),
    revised: Mapping[int, TaskState] | None = None,
    changes: Sequence[Change] = (),
    note: str = "",
    origin: Mapping[str, Any] | None = None,
    by: User | None,
    progress: Progress = SILENT,
) -> Version:
    with sole_writer(dataset):
        number = dataset.version + 1
        last = Version.objects.filter(dataset=dataset, number=dataset.version).first()
        before = last.task_count if last else 0
        # A crash may have left hidden rows.
        delete_in_batches(Revision.objects.filter(dataset=dataset, since=number))
        position = next_position(dataset, dataset.version)
        delete_in_batches(Task.objects.filter(dataset=dataset, position__gte=position))
        count = before + _write_tasks(dataset, number, position, added, progress) - position
        note_growth(Task, count - before)
        _write_revisions(dataset, number, revised or {}, progress)
        version = Version(
            dataset=dataset,
            number=number,
            fingerprint=_fingerprint(dataset),
            task_count=count,
            added=count - before,
            revised=len(revised or {}),
            note=note,
            origin=dict(origin or {}),
            by=by,
        )
        _show(version, changes)
        dataset.version = number
        return version


def _write_tasks(
    dataset: Dataset, number: int, position: int, states: Iterable[TaskState], progress: Progress
) -> int:
    columns = ("dataset", "since", "position", "question_key", *STATE_COLUMNS)
    for batch in write_batches(states):
        rows = [
            (dataset.pk, number, at, question_key(state.input_text), *_state_values(state))
            for at, state in enumerate(batch, position)
        ]
        with short_write():
            insert_rows(Task, columns, rows)
        position += len(batch)
        progress.advance(len(batch))
    return position


def _write_revisions(
    dataset: Dataset, number: int, revised: Mapping[int, TaskState], progress: Progress
) -> None:
    columns = ("dataset", "since", "task", "fields", "excluded", "digest")
    for batch in write_batches(revised.items()):
        rows = [(dataset.pk, number, pk, s.editable(), s.excluded, s.digest) for pk, s in batch]
        with short_write():
            insert_rows(Revision, columns, rows)
        progress.advance(len(batch))


def _fingerprint(dataset: Dataset) -> str:
    revisions = Revision.objects.filter(dataset=dataset).order_by("since")
    revised = dict(revisions.values_list("task_id", "digest"))
    # In Python's order: a Danish database would put "aa" last.
    order = Collate("digest", "C") if connection.vendor == "postgresql" else F("digest")
    tasks = Task.objects.filter(dataset=dataset).order_by(order).values_list("pk", "digest")
    unrevised = (digest for pk, digest in tasks.iterator() if pk not in revised)
    return _hashed(heapq.merge(unrevised, sorted(revised.values())))


def fingerprint_of(task_digests: Iterable[str]) -> str:
    """Sorted, so that the order of a file's rows does not matter."""
    return _hashed(sorted(task_digests))


def _hashed(digests: Iterable[str]) -> str:
    whole = hashlib.sha256()
    for digest in digests:
        whole.update(digest.encode())
    return whole.hexdigest()


@transaction.atomic
def _show(version: Version, changes: Sequence[Change]) -> None:
    Dataset.objects.filter(pk=version.dataset_id).update(version=version.number)
    version.save()
    for keys in batches(change.pk for change in changes):
        if Change.objects.filter(pk__in=keys, version=None).update(version=version) != len(keys):
            raise UserError(MOVED)
    version_published.send(Version, version=version)
    chain.record(
        version.by,
        "version.published",
        version.dataset,
        version=version.number,
        fingerprint=version.fingerprint,
        added=version.added,
        revised=version.revised,
    )
