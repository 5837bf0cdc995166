from typing import Any

from evaluation.weights.models import AdoptedWeights


def adopted_weights(dataset_pk: int) -> dict[str, Any] | None:
    adopted = AdoptedWeights.objects.filter(dataset=dataset_pk)
    return adopted.values_list("weights", flat=True).first()
