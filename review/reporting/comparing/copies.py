"""Tasks that ask the very same thing. Their answers move together, so a test counts them once."""

from datetime import datetime
from functools import lru_cache

from django.db.models import Count

from capbench_site.core.canonical import digest
from datasets.tasks.models import Dataset, Task


def originals_in(dataset: Dataset) -> dict[int, int]:
    """For each task that repeats an earlier one, that one's primary key."""
    return _originals(dataset.pk, dataset.version, dataset.created_at)


@lru_cache(maxsize=8)
def _originals(dataset_pk: int, version: int, created_at: datetime) -> dict[int, int]:
    tasks = Task.objects.filter(dataset=dataset_pk)
    repeated = tasks.values("question_key").annotate(tasks=Count("pk")).filter(tasks__gt=1)
    alike = tasks.filter(question_key__in=repeated.values("question_key")).order_by("pk")
    first: dict[str, int] = {}
    found = {}
    rows = alike.values_list("pk", "question_key", "choices", "context", "messages")
    for pk, question, choices, context, messages in rows.iterator():
        if (
            original := first.setdefault(digest([question, choices, context, messages[:-1]]), pk)
        ) != pk:
            found[pk] = original
    return found
