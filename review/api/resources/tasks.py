from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from datasets.browsing.lookup import dataset_or_404, task_or_404
from datasets.browsing.waiting import job_about
from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.search.finding import Query, holding, tasks_with
from datasets.search.indexing import INDEXED_AT_ONCE, backlog, index_of
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import states_of, tasks_in, version_of
from datasets.tasks.state import CONFIDENCES, QualityFlag
from review.api.errors import Conflict
from review.api.given import Given, Id, Text
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, next_address, page, page_of
from review.api.shapes import AsIs, texts

FLAG_FILTERS = [
    *(flag.value for flag in QualityFlag if flag != QualityFlag.SOURCE_ANSWER_CONFIDENCE),
    *(f"{level}_confidence" for level in CONFIDENCES),
]


class InputRow(AsIs):
    task_id = serializers.CharField()
    input_text = serializers.CharField()
    expected_output = serializers.CharField()
    references = texts()
    incorrect_references = texts()
    choices = texts()
    facts = serializers.CharField()
    context = serializers.CharField()  # type: ignore[assignment]
    category = serializers.CharField()
    subcategory = serializers.CharField()
    capability = serializers.CharField()
    metadata = serializers.DictField()
    messages = serializers.ListField(
        child=serializers.DictField(), required=False, help_text="The conversation, if it had one."
    )


class TaskSerializer(InputRow):
    id = serializers.IntegerField()
    dataset = serializers.IntegerField()
    version = serializers.IntegerField(help_text="The one that it is shown in.")
    quality_flags = serializers.DictField(help_text="Each flag's `value` and `reason`.")


class InVersion(Given):
    version = Id(required=False, help_text="Default: the last.")


class Sliced(Given):
    source = Text(MAX_LABEL_CHARS, required=False, help_text="`(none)` matches an empty one.")  # type: ignore[assignment]
    category = Text(MAX_LABEL_CHARS, required=False)
    subcategory = Text(MAX_LABEL_CHARS, required=False)


class TaskFilters(Paged, InVersion, Sliced):
    task_id = Text(MAX_LABEL_CHARS, required=False)
    q = Text(500, required=False, help_text="Words that it must all hold.")
    kind = serializers.ChoiceField(
        ["multiple_choice", "free_text", "conversation", "no_reference"], required=False
    )
    flag = serializers.ChoiceField(["any", "none", *FLAG_FILTERS], required=False)


def tasks_named(dataset: Dataset, task_ids: Collection[str]) -> dict[str, Task]:
    tasks = {task.task_id: task for task in tasks_in(dataset).filter(task_id__in=task_ids)}
    if missing := [name for name in task_ids if name not in tasks]:
        raise UserError(f"{dataset.name} has no task {missing[0]!r}.")
    return tasks


def task_rows(tasks: Sequence[Task], version: int) -> list[dict[str, Any]]:
    states = states_of(tasks, version)
    return [
        {
            "id": task.pk,
            "dataset": task.dataset_id,
            "version": version,
            **(state := states[task.pk]).as_row(),
            "metadata": state.metadata,
            "quality_flags": state.quality_flags,
        }
        for task in tasks
    ]


def search_page(call: Call, dataset: Dataset, query: Query) -> dict[str, Any]:
    if backlog(dataset) > INDEXED_AT_ONCE:
        job_about("index_tasks", dataset_pk=dataset.pk)
        raise Conflict("The dataset's search is being prepared. Try again soon.", retry_after=5)
    index_of(dataset)
    found, limit = holding(dataset, query), call.given["limit"]
    later = narrowed(call, tasks_in(dataset), "task_id").order_by("position")
    first = later.filter(position__gt=call.given.get("after", -1)).first()
    start = bisect_left(found, first.pk) if first else len(found)
    tasks = tasks_with(found[start : start + limit + 1])
    if "task_id" in call.given:
        tasks = [task for task in tasks if task == first]
    return {"results": tasks[:limit], "next": next_address(call, [t.position for t in tasks])}


@operation(Role.VIEWER, takes=TaskFilters, gives=page_of(TaskSerializer))
def list_tasks(call: Call, pk: int) -> dict[str, Any]:
    """List a dataset's tasks, in import order.

    An earlier version can be filtered only by `task_id`.
    """
    dataset, query = dataset_or_404(pk), Query.of(call.given)
    version = version_of(dataset, call.given.get("version")).number
    if not query:
        found = page(call, narrowed(call, tasks_in(dataset, version), "task_id"), "position")
    elif version == dataset.version:
        found = search_page(call, dataset, query)
    else:
        raise UserError("Only the last version can be searched.")
    return {**found, "results": task_rows(found["results"], version)}


@operation(Role.VIEWER, takes=InVersion, gives=TaskSerializer)
def get_task(call: Call, pk: int) -> dict[str, Any]:
    """Read a task."""
    task = task_or_404(pk)
    version = version_of(task.dataset, call.given.get("version")).number
    if version < task.since:
        raise UserError(f"{task.task_id} came in with version {task.since}.")
    return task_rows([task], version)[0]
