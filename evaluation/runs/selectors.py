from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from evaluation.runs.models import Run


def find_run(name: str) -> Run:
    run = Run.objects.select_related("dataset", "scoring").filter(name=name.strip()).first()
    if run is None:
        raise unknown("run", name, list(Run.ready.values_list("name", flat=True)))
    if run.scoring is None:
        raise UserError(f"The run {name!r} is not finished. Repeat the command that began it.")
    return run
