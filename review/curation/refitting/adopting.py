"""Making refitted weights a dataset's own. Each run gets a new scoring; the old ones stay."""

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from evaluation.scores.rescoring import score_dataset
from evaluation.weights.models import AdoptedWeights
from evaluation.weights.selectors import adopted_weights
from review.curation.refitting.models import Refit
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Tally


@transaction.atomic
def adopt(*, dataset: Dataset, refit: Refit | None, by: User | None) -> Job:
    """With no refit, it goes back to the shipped weights. The job scores the runs again."""
    if by and not by.is_curator:
        raise UserError("Only a curator can adopt weights.")
    if refit and refit.dataset_id != dataset.pk:
        raise UserError(f"That refit is not of {dataset.name}.")
    lock_dataset(dataset.pk)
    dataset.refits.update(offered=False)
    AdoptedWeights.objects.filter(dataset=dataset).delete()
    if refit:
        AdoptedWeights.objects.create(dataset=dataset, weights=refit.weights)
    title = f"Scoring the runs of {dataset.name} with {'refitted' if refit else 'shipped'} weights"
    job = running.start("apply_weights", title=title, by=by, dataset_pk=dataset.pk)
    named = {"refit": refit.pk, "weights": digest(refit.weights)} if refit else {"refit": None}
    chain.record(by, "weights.adopted", dataset, **named)
    return job


def apply_weights(dataset_pk: int, by: User | None, progress: Progress) -> None:
    """A pinned run is kept as it was, and one of multiple choice alone has no use for them."""
    worded = Tally.objects.filter(count__gt=0).exclude(profile="multiple_choice").values("run")
    runs = Run.ready.filter(dataset=dataset_pk, pinned=False, pk__in=worded).order_by("pk")
    score_dataset(runs, by, progress, weights=adopted_weights(dataset_pk))
