"""Whether a judge's ruling stands, or is only advice."""

from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.decisions.models import Decision


class JudgePolicies:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    def accepts(self, decision: Decision) -> bool:
        return False


def judge_counts(run: Run) -> dict[str, int]:
    """`judged`, `rescued` (failed by the metric, ruled correct), `overturned` and `failures`."""
    return {"judged": 0, "rescued": 0, "overturned": 0, "failures": 0}
