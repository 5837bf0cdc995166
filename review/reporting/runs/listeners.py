from typing import Any

from django.dispatch import receiver

from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.reporting.runs.spreads import spread_of


@receiver(run_scored)
def count_the_spread(*, scoring: Scoring, **_: Any) -> None:
    spread_of(scoring)
