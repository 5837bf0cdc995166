from collections.abc import Collection

from evaluation.scores.models import Score, Scoring


def scores_under(scoring: Scoring, result_pks: Collection[int]) -> dict[int, Score]:
    """The scores of some results as they stood under a scoring, current or past."""
    layers = {*scoring.bases, scoring.pk}
    scores = sorted(Score.objects.filter(result__in=result_pks), key=lambda s: s.scoring_id)
    return {score.result_id: score for score in scores if score.scoring_id in layers}
