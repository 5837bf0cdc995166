"""How many tasks a dataset has of each source and category."""

from collections import Counter

from django.db.models import Count, QuerySet

from capbench_site.core.bulk import batches
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import revised_between, states_of, tasks_in
from evaluation.scores.models import Scoring
from review.reporting.runs.reweighting import Mix, is_balanced


def mix_for(scoring: Scoring) -> Mix:
    """Empty unless the run is a balanced sample: tasks picked by hand count for themselves."""
    run, version = scoring.run, scoring.version
    plan = run.origin.get("plan")
    if plan and not (plan["size"] and plan["strategy"] == "stratified"):
        return []
    if (run.result_count or 0) >= version.task_count:
        return []
    if not plan:  # it may have come from `sample`, which its counts at that time would show
        first = run.scorings.order_by("pk").values_list("version__number", flat=True)[0]
        tasks = tasks_in(run.dataset, first)
        sample = _counted(tasks.filter(results__run=run), run.dataset, first)
        if not is_balanced(sample, _listed(_counted(tasks, run.dataset, first))):
            return []
    return _listed(_counted(tasks_in(run.dataset, version.number), run.dataset, version.number))


def _listed(counts: Counter[tuple[str, str]]) -> Mix:
    return [[*key, tasks] for key, tasks in sorted(counts.items()) if tasks]


def _counted(tasks: QuerySet[Task], dataset: Dataset, version: int) -> Counter[tuple[str, str]]:
    """Excluded tasks are left out."""
    imported = tasks.filter(excluded=False).values_list("source_dataset", "category")
    counts = Counter({row[:2]: row[2] for row in imported.annotate(tasks=Count("pk"))})
    for keys in batches(revised_between(dataset, 0, version)):
        revised = list(tasks.filter(pk__in=keys))
        counts.subtract((t.source_dataset, t.category) for t in revised if not t.excluded)
        states = states_of(revised, version).values()
        counts.update((s.source_dataset, s.category) for s in states if not s.excluded)
    return counts
