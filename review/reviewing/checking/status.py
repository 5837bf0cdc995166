"""A scorer is unchecked on a dataset until people have judged a random sample of its verdicts."""

from dataclasses import dataclass

from datasets.tasks.models import Dataset
from evaluation.weights.selectors import adopted_weights
from review.curation.refitting.models import Refit
from review.ledger.verdicts.models import BY_PEOPLE, Tally, Value
from review.reviewing.audits.leading import telling
from review.reviewing.audits.selectors import live_parts


@dataclass(frozen=True)
class ScorerStatus:
    dataset: Dataset
    checked: bool
    refitted: bool  # its new runs are scored with weights of its own
    offer: Refit | None  # a refit that did better, and that nobody has answered


def scorer_status(dataset: Dataset) -> ScorerStatus:
    offer = dataset.refits.filter(offered=True).order_by("pk").last()
    refitted = adopted_weights(dataset.pk) is not None
    return ScorerStatus(dataset, is_checked(dataset.pk), refitted, offer)


def is_checked(dataset_pk: int) -> bool:
    """By an audit that says enough for an estimate, or because people judged a whole run."""
    scored = Tally.objects.filter(run__dataset=dataset_pk, count__gt=0, passed__isnull=False)
    groups = set(scored.exclude(value=Value.EXCLUDED).values_list("run_id", "source").distinct())
    runs = {run_pk for run_pk, _ in groups}
    if runs - {run_pk for run_pk, source in groups if source not in BY_PEOPLE}:
        return True
    parts = list(live_parts().filter(run__in=runs))
    if not parts or any(part.audit.announced for part in parts):
        return bool(parts)
    from review.reviewing.audits.standing import standings_of  # numpy waits for an audit

    return any(telling(standings_of([part])[0]["figures"]) for part in parts)
