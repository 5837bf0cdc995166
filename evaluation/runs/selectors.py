from django.db.models import QuerySet

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from evaluation.runs.models import Run


def find_run(name: str) -> Run:
    run = Run.objects.select_related("dataset", "scoring").filter(name=name.strip()).first()
    if run is None and (first := _group(name.strip()).first()):
        raise UserError(
            f"{name!r} is a group of samples. Name one of them, such as {first.name!r}."
        )
    if run is None:
        raise unknown("run", name, list(Run.ready.values_list("name", flat=True)))
    if run.scoring is None:
        raise UserError(f"The run {name!r} is not finished. Repeat the command that began it.")
    return run


def find_runs(name: str) -> list[Run]:
    """One run, or the samples of a group."""
    return list(_group(name.strip())) or [find_run(name)]


def samples_with(run: Run) -> list[Run]:
    """Its group, or itself alone."""
    return list(_group(run.group).filter(dataset=run.dataset_id)) or [run]


def _group(name: str) -> QuerySet[Run]:
    runs = Run.ready.filter(group=name) if name else Run.ready.none()
    return runs.select_related("dataset", "scoring").order_by("pk")
