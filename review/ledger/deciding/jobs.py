from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from review.ledger.decisions.models import Decision
from review.ledger.decisions.signals import decisions_made
from review.ledger.verdicts.keeping import TASKS_A_BATCH, lock_dataset, refresh


@job("settle_decisions", follow_up=True)
def settle_decisions(*, dataset_pk: int, batch: str, by: User | None, progress: Progress) -> None:
    """Carry decisions that were stored together to every run's verdicts."""
    pks = sorted(Decision.objects.filter(batch=batch).values_list("pk", flat=True))
    progress.stage("Updating verdicts", len(pks))
    for some in batches(pks, TASKS_A_BATCH):
        with short_write():
            lock_dataset(dataset_pk)
            if decisions := list(Decision.objects.filter(pk__in=some).order_by("pk")):
                refresh(dataset_pk, {decision.task_id for decision in decisions})
                decisions_made.send(Decision, decisions=decisions)
        progress.advance(len(some))
