"""Taking tasks out of every version, since a log's questions are people's own words."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from django.db.models import F

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.wording import counted
from datasets.tasks.models import Dataset, ErasedState, Task
from datasets.versions.publishing import sole_writer, write_version


def erase_tasks(*, dataset: Dataset, task_pks: Collection[int], by: User | None) -> None:
    """No result may be left on them. After a crash, call it again, even with none left.

    Earlier versions keep their fingerprints, and a new one has the fingerprint of what remains.
    """
    with sole_writer(dataset):
        for keys in batches(task_pks):
            tasks = dataset.tasks.filter(pk__in=keys, since__lte=dataset.version)
            with short_write():
                _erase(dataset, list(tasks.prefetch_related("revisions")))
        if erased := dataset.erased_states.filter(until=dataset.version + 1).count():
            note = f"Erased {counted(erased, 'task')} with the run that brought them"
            write_version(dataset=dataset, note=note, origin={"erased": erased}, by=by)


def erased_digests(dataset: Dataset, version: int) -> list[str]:
    """With those of its remaining tasks, they give that version's fingerprint."""
    held = dataset.erased_states.filter(since__lte=version, until__gt=version)
    return list(held.values_list("digest", flat=True))


def _erase(dataset: Dataset, tasks: list[Task]) -> None:
    ErasedState.objects.bulk_create(state for task in tasks for state in _states(dataset, task))
    for since, count in Counter(task.since for task in tasks).items():
        dataset.versions.filter(number__gte=since).update(task_count=F("task_count") - count)
    Task.objects.filter(pk__in=[task.pk for task in tasks]).delete()


def _states(dataset: Dataset, task: Task) -> Iterator[ErasedState]:
    revised = sorted(
        (r.since, r.digest) for r in task.revisions.all() if r.since <= dataset.version
    )
    states = [(task.since, task.digest), *revised, (dataset.version + 1, "")]
    for (since, digest), (until, _) in pairwise(states):
        yield ErasedState(dataset=dataset, digest=digest, since=since, until=until)
