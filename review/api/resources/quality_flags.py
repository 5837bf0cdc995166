from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from datasets.browsing.lookup import dataset_or_404
from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.search.finding import Query
from datasets.tasks.state import CONFIDENCES, QualityFlag
from datasets.versions.flagging import Mark, flag_tasks
from review.api.given import Given, Text, several
from review.api.operations import Call, operation
from review.api.paging import Paged, page_of
from review.api.resources.tasks import FLAG_FILTERS, search_page, task_rows, tasks_named
from review.api.shapes import CountSerializer, show_count


class FlaggedTaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    task_id = serializers.CharField()
    quality_flags = serializers.DictField(help_text="Each flag's `value` and `reason`.")


class FlagFilters(Paged):
    flag = serializers.ChoiceField(["any", *FLAG_FILTERS], default="any")


class Flagging(Given):
    task_ids = several(Text(MAX_LABEL_CHARS))
    flag = serializers.ChoiceField([flag.value for flag in QualityFlag])
    value = serializers.ChoiceField(
        CONFIDENCES, required=False, help_text="For `source_answer_confidence`."
    )
    reason = Text(2000)
    clear = serializers.BooleanField(default=False, help_text="Take the flag off.")

    example = {"task_ids": ["t1"], "flag": "ambiguous", "reason": "Two books have this title."}


@operation(Role.VIEWER, takes=FlagFilters, gives=page_of(FlaggedTaskSerializer))
def list_quality_flags(call: Call, pk: int) -> dict[str, Any]:
    """List the tasks that have a quality flag in the last version."""
    dataset = dataset_or_404(pk)
    found = search_page(call, dataset, Query.of(call.given))
    return {**found, "results": task_rows(found["results"], dataset.version)}


@operation(Role.CURATOR, takes=Flagging, gives=CountSerializer, shown_by=show_count)
def change_quality_flag(call: Call, pk: int) -> int:
    """Set a quality flag on tasks, or take it off.

    The change goes into the draft, and counts once that is published.
    """
    dataset, given = dataset_or_404(pk), call.given
    mark = Mark(given["flag"], given["reason"], given.get("value", True), given["clear"])
    tasks = tasks_named(dataset, given["task_ids"]).values()
    return flag_tasks(dataset=dataset, tasks=tasks, mark=mark, by=call.user)
