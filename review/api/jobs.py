"""Importing what was uploaded through the API. Each outcome holds the ids of what it made."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.files import store
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from datasets.reading import read_options
from datasets.tasks.selectors import find_dataset
from datasets.uploads.kinds import KINDS, File
from evaluation.importing.runs import import_run
from evaluation.scoring import ScoringConfig

Outcome = dict[str, Any]


def upload_job(kind: str) -> Callable[[Callable[..., Outcome]], Callable[..., Outcome]]:
    """Hands the import its file, and throws that away once it is imported or refused."""

    def register(carry_out: Callable[..., Outcome]) -> Callable[..., Outcome]:
        @wraps(carry_out)
        def handler(*, file_pk: int, how: dict[str, Any], **arguments: Any) -> Outcome:
            own = Job.objects.filter(state__in=Job.OPEN, kind=kind, arguments__file_pk=file_pk)
            if done := own.values_list("outcome", flat=True).first():  # a crash came after it
                return dict(done)
            stored = store.find(file_pk)
            options = read_options(how)
            try:
                with store.on_disk(stored) as path:
                    outcome = carry_out(File(path, stored.name, options), **arguments)
            except UserError:
                store.discard(stored)
                raise
            own.update(outcome=outcome)
            store.discard(stored)
            return outcome

        return job(kind)(handler)

    return register


@upload_job("api_tasks")
def take_tasks(file: File, *, name: str, by: User | None, progress: Progress) -> Outcome:
    outcome = KINDS["tasks"].carry_out([file], {"new_dataset": name}, by, progress)
    dataset = find_dataset(name)
    return {**outcome, "dataset": dataset.pk, "version": dataset.version}


@upload_job("api_run")
def take_run(
    file: File,
    *,
    name: str,
    dataset: str | None,
    model: str,
    config: dict[str, Any],
    labels: dict[str, Any] | None = None,
    by: User | None,
    progress: Progress,
) -> Outcome:
    done = import_run(
        read=file.read,
        name=name,
        dataset_name=dataset,
        config=ScoringConfig.from_json(config),
        options=file.options,
        model=model,
        labels=labels,
        by=by,
        progress=progress,
    )
    first = done.runs[0]
    return {
        "url": first.get_absolute_url(),
        "message": "Imported and scored." if done.added else "This run was here already.",
        "dataset": first.dataset_id,
        "run": first.pk,
        "runs": [run.pk for run in done.runs],
    }


@upload_job("api_decisions")
def take_decisions(
    file: File, *, run_pk: int, reviewer: str, resolve: bool, by: User | None, progress: Progress
) -> Outcome:
    settings = {"run": run_pk, "reviewer": reviewer, "resolve": resolve}
    return {**KINDS["decisions"].carry_out([file], settings, by, progress), "run": run_pk}
