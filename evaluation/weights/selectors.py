from dataclasses import replace
from typing import Any

from evaluation.scoring import ScoringConfig
from evaluation.weights.models import AdoptedWeights


def adopted_weights(dataset_pk: int) -> dict[str, Any] | None:
    adopted = AdoptedWeights.objects.filter(dataset=dataset_pk)
    return adopted.values_list("weights", flat=True).first()


def with_adopted_weights(config: ScoringConfig, dataset_pk: int) -> ScoringConfig:
    """The configuration for a run's first scoring. Weights that it names itself are kept."""
    return config if config.weights else replace(config, weights=adopted_weights(dataset_pk))
