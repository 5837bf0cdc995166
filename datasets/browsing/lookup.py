from django.db.models import F
from django.shortcuts import get_object_or_404

from datasets.tasks.models import Dataset, Task


def dataset_or_404(pk: int) -> Dataset:
    """With all that `dataset_base.html` needs."""
    return get_object_or_404(Dataset.published, pk=pk)


def task_or_404(pk: int) -> Task:
    published = Task.objects.filter(since__lte=F("dataset__version"))
    return get_object_or_404(published.select_related("dataset"), pk=pk)
