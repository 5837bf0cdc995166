"""Whether the model that is being scored wrote some of the tasks."""

from collections import defaultdict

from django.db import transaction

from evaluation.llm.names import same_model
from evaluation.runs.models import Run
from review.curation.drafting.models import Authorship
from review.curation.proposals.models import Evidence


def own_tasks_warning(run: Run) -> str:
    """One small query. Empty where all is well."""
    model = run.model or run.name  # an imported run often says which it is only by its name
    own = [one for one in Authorship.objects.filter(run=run) if same_model(model, one.model)]
    if not own:
        return ""
    return (
        f"{own[0].model} drafted {sum(one.tasks for one in own):,} of this run's tasks, or their "
        "facts. A model tends to do better on tasks that it wrote."
    )


def count_authors(run: Run, version: int) -> None:
    """A drafted task names its model in its metadata; drafted facts, in their proposal."""
    written = run.results.filter(task__metadata__has_key="drafted_by")
    facts = Evidence.objects.filter(
        source=Evidence.Source.DRAFTING,
        proposal__change__version__number__lte=version,
        proposal__task__results__run=run,
    )
    tasks = defaultdict(set)
    for task_pk, model in (
        *written.values_list("task_id", "task__metadata__drafted_by"),
        *facts.values_list("proposal__task_id", "model"),
    ):
        tasks[str(model)].add(task_pk)
    with transaction.atomic():
        Authorship.objects.filter(run=run).delete()
        Authorship.objects.bulk_create(
            Authorship(run=run, model=model, tasks=len(pks)) for model, pks in tasks.items()
        )
