"""A dataset that came in a bundle scores its new runs as the baseline was scored."""

from django.db.models import QuerySet

from datasets.tasks.models import Dataset, Version
from evaluation.scoring import ScoringConfig


def bundled_versions() -> QuerySet[Version]:
    return Version.objects.filter(number=1, origin__has_key="bundle")


def bundled_config(dataset: Dataset | None) -> ScoringConfig | None:
    version = bundled_versions().filter(dataset=dataset).first() if dataset else None
    if version is None:
        return None
    # The weights became the dataset's own, which a later refit may replace.
    return ScoringConfig.from_json({**version.origin["bundle"]["config"], "weights": None})
