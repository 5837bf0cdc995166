"""A run's figures for its dataset's scorecard."""

from typing import Any

from evaluation.runs.models import Run
from review.ledger.marks.figures import scorecard_figures
from review.ledger.marks.standing import MarkReader


def scorecard_summary(run: Run) -> dict[str, Any]:
    """Empty where the dataset has no aspect of its own."""
    reader = MarkReader(run.dataset_id)
    return scorecard_figures(reader.card.aspects, (marks for _, marks in reader.counted(run)))
