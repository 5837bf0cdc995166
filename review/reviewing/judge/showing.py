"""Judgements as pages show them."""

from collections.abc import Iterable

from django.db.models import QuerySet

from datasets.tasks.selectors import states_of
from review.reviewing.judge.models import Judge, Judgement


def judges_in_sight() -> QuerySet[Judge]:
    """Newest first. One that was asked only about a dataset that is hidden must not tell of it."""
    asked = Judge.objects.filter(pk__in=Judgement.objects.values("judge"))
    return asked.select_related("prompt").order_by("-pk")


def shown(judgements: QuerySet[Judgement]) -> QuerySet[Judgement]:
    """Never one on an undecided blind case. Curators review too, so that holds for them as well."""
    related = ("judge__prompt", "run__dataset", "result__task", "result__verdict")
    return judgements.filter(result__verdict__blind=False).select_related(*related)


def with_keys(judgements: Iterable[Judgement]) -> list[tuple[Judgement, str]]:
    """Each with the key that the judge was shown."""
    rows, keys = list(judgements), {}
    for version in {row.version for row in rows}:
        tasks = (row.result.task for row in rows if row.version == version)
        keys[version] = states_of(tasks, version)
    return [(row, keys[row.version][row.result.task_id].expected_output) for row in rows]
