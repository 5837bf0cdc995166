from capbench_site.accounts.models import User
from capbench_site.jobs.registry import job
from capbench_site.progress import Progress
from datasets.versions.models import Version


@job("close_proposals", follow_up=True)
def close_proposals(*, version_pk: int, by: User | None, progress: Progress) -> None:
    from review.proposals.overtaking import close_overtaken

    if version := Version.objects.filter(pk=version_pk).first():
        close_overtaken(version)
