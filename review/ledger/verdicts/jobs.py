from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from datasets.tasks.models import Version
from datasets.tasks.selectors import revised_between
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.keeping import refresh_many, refresh_run


@job("apply_version", follow_up=True)
def apply_version(*, version_pk: int, by: User | None, progress: Progress) -> None:
    if version := Version.objects.filter(pk=version_pk).first():
        tasks = revised_between(version.dataset, version.number - 1, version.number)
        refresh_many(version.dataset_id, tasks, progress)


@job("refresh_run", follow_up=True)
def refresh_verdicts(*, run_pk: int, by: User | None, progress: Progress) -> dict[str, str] | None:
    """For when a run's policy changes."""
    if run := Run.ready.filter(pk=run_pk).first():
        refresh_run(run, progress)
        return {"url": run.get_absolute_url()}
    return None


@job("settle_again", follow_up=True)
def settle_again(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    """After an upgrade that corrects the rule. Only a decided task can come out differently."""
    decided = Decision.objects.filter(run__dataset=dataset_pk).values_list("task_id", flat=True)
    refresh_many(dataset_pk, sorted(set(decided)), progress)
    Job.objects.filter(kind="settle_again", arguments__dataset_pk=dataset_pk).delete()
