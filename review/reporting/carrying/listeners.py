from typing import Any

from django.dispatch import receiver

from evaluation.scores.carrying import scores_carried
from evaluation.scores.models import Score, Scoring
from review.ledger.verdicts.keeping import move_to_scores
from review.reporting.runs.mixes import mix_for
from review.reporting.runs.models import Spread
from review.reviewing.judge.policies import recheck


@receiver(scores_carried)
def follow(*, scorings: list[Scoring], task_pks: list[int], **_: Any) -> None:
    version = scorings[0].version
    copies = dict(Score.objects.filter(scoring__in=scorings).values_list("result_id", "pk"))
    move_to_scores(version.dataset_id, task_pks, version.number, copies)
    over = {scoring.bases[-1]: scoring for scoring in scorings}
    spreads = list(Spread.objects.filter(scoring__in=over))
    for spread in spreads:
        spread.scoring = over[spread.scoring_id]
        spread.mix = mix_for(spread.scoring)
    Spread.objects.bulk_create(spreads)
    recheck(version.dataset_id)  # an exclusion may take away one of a judge's checks
