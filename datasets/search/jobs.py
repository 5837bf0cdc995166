from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.search.finding import Query
from datasets.search.flagging import flag_matching
from datasets.search.indexing import index_of
from datasets.tasks.models import Dataset
from datasets.versions.flagging import Mark, drafted_message


@job("index_tasks")
def index_tasks(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    if dataset := Dataset.published.filter(pk=dataset_pk).first():
        index_of(dataset, progress)


@job("flag_matching")
def flag_matching_tasks(
    *,
    dataset_pk: int,
    query: dict[str, str],
    mark: dict[str, Any],
    by: User | None,
    progress: Progress,
) -> dict[str, Any]:
    dataset = Dataset.objects.get(pk=dataset_pk)
    count = flag_matching(
        dataset=dataset, query=Query.of(query), mark=Mark(**mark), by=by, progress=progress
    )
    return {"url": reverse("dataset-draft", args=[dataset_pk]), "message": drafted_message(count)}
