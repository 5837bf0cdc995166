"""Whether each version's tasks, keys and exclusions still give the fingerprint on the trail."""

from collections import defaultdict

from capbench_site.core.bulk import pages_of
from capbench_site.core.progress import Progress
from capbench_site.trail.problems import Problems
from datasets.tasks.models import Dataset, Revision, Task
from datasets.tasks.state import TaskState
from datasets.versions.erasing import erased_digests
from datasets.versions.publishing import fingerprint_of
from review.reporting.proof.claims import Claim, Claims

Digests = dict[int, dict[int, str]]  # by version, then by task: what that version added or revised


def check_tasks(claims: Claims, problems: Problems, progress: Progress) -> int:
    published = defaultdict(list)
    for claim in claims.of("version.published", kind="dataset"):
        published[claim.about].append(claim)
    total = 0
    for dataset in claims.datasets:
        total += _check_dataset(dataset, published.pop(dataset.pk, []), problems, progress)
    for pk, (first, *_) in published.items():
        problems.add(f"Dataset {pk}, of entry {first.number}, was removed.")
    return total


def _check_dataset(
    dataset: Dataset, published: list[Claim], problems: Problems, progress: Progress
) -> int:
    if dataset.version != len(published):
        problems.add(f"{dataset.name} is at version {dataset.version}, but the trail is not.")
    stored = dict(dataset.versions.values_list("number", "fingerprint"))
    changes, digests = _digests(dataset, problems, progress), {}
    for number, claim in enumerate(published, 1):
        digests.update(changes[number])
        said = claim.details.get("fingerprint")
        if (
            not said
            == stored.get(number)
            == fingerprint_of([*digests.values(), *erased_digests(dataset, number)])
        ):
            problems.add(
                f"The tasks of {dataset.name}, version {number}, were edited: "
                f"they do not give the fingerprint of entry {claim.number}."
            )
            break  # every later version holds the same edit
    return len(digests)


def _digests(dataset: Dataset, problems: Problems, progress: Progress) -> Digests:
    changes: Digests = defaultdict(dict)

    def take(row: Task | Revision, task: Task, state: TaskState) -> None:
        changes[row.since][task.pk] = row.digest
        if (row.digest, row.excluded) != (state.digest, state.excluded):
            problems.add(f"Task {task.task_id!r:.60} of {dataset.name} was edited.")

    tasks = Task.objects.filter(dataset=dataset, since__lte=dataset.version)
    progress.stage(f"Checking the tasks of {dataset.name}", tasks.count())
    for page in pages_of(tasks, "position"):
        for task in page:
            take(task, task, task.source)
        progress.advance(len(page))
    revisions = Revision.objects.filter(dataset=dataset, since__lte=dataset.version)
    for revised in pages_of(revisions.select_related("task")):
        for revision in revised:
            take(revision, revision.task, revision.task.source.edited(revision.fields))
    return changes
