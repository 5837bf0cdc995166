from ..comparison import Comparison
from .base import Values, metric


@metric("groundedness", "How much of the answer its passages support.", main=False)
def groundedness(comparison: Comparison) -> Values:
    found = comparison.grounded
    return {"groundedness": round(found.groundedness, 4) if found else None}
