from typing import Any

from django.dispatch import receiver

from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.curation.drafting.authorship import count_authors


@receiver(run_scored)
def count_who_wrote_the_tasks(*, scoring: Scoring, **_: Any) -> None:
    count_authors(scoring.run, scoring.version.number)
