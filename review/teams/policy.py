"""How many independent reviews a case needs."""

from datasets.tasks.models import Dataset


class ReviewPolicies:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    def needed(self, run_pk: int, task_pk: int) -> int:
        return 1
