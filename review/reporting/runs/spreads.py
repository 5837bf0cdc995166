"""How a scoring's scores and metrics are spread."""

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from capbench_site.core.bulk import batches
from evaluation.scores.models import Score, Scoring
from evaluation.scores.selectors import scores_under
from review.ledger.verdicts.moments import in_a_moment
from review.reporting.runs.mixes import mix_for
from review.reporting.runs.models import Spread

BANDS = 10
METRICS = (
    *("exact_match", "token_f1", "semantic_similarity", "rouge_l", "bleu", "contains_match"),
    *("bertscore", "statement_f1", "factual_knowledge", "recall_over_words"),
    *("precision_over_words", "groundedness"),
)
MEASURES = ("score", *METRICS)
_EDGES = [band / BANDS for band in range(1, BANDS)]  # the very numbers that a bar's link holds


class Sums:
    def __init__(self, start: Spread | None = None) -> None:
        import numpy as np  # slow to load, and a stored spread does not need it

        stored = start.bands if start else {}
        self._bands = np.array([stored.get(name, [0] * BANDS) for name in MEASURES])
        self.uncalibrated = start.uncalibrated if start else 0
        self.would_differ = start.would_differ if start else 0

    @property
    def bands(self) -> dict[str, list[int]]:
        named = zip(MEASURES, self._bands.tolist(), strict=True)
        return {name: counts for name, counts in named if any(counts)}

    def add(self, scores: QuerySet[Score], sign: int = 1) -> None:
        import numpy as np

        columns = ("score", Cast("metrics", TextField()), "profile", "passed", "p_correct")
        for batch in batches(scores.values_list(*columns, "explanation__uncalibrated").iterator()):
            values = []
            for score, metrics, profile, passed, chance, uncalibrated in batch:
                values.append((score, *map(orjson.loads(metrics).get, METRICS)))
                self.uncalibrated += sign * bool(uncalibrated)
                if profile == "short_answer_qa" and passed is not None and not uncalibrated:
                    self.would_differ += sign * (passed != (chance >= 0.5))
            for counts, column in zip(self._bands, np.array(values, dtype=float).T, strict=True):
                places = np.searchsorted(_EDGES, column[~np.isnan(column)], side="right")
                counts += sign * np.bincount(places, minlength=BANDS)


def spread_of(scoring: Scoring) -> Spread:
    spread = Spread.objects.filter(scoring=scoring).first()
    if spread is None:
        spread = _made(scoring)
        if not in_a_moment():
            Spread.objects.bulk_create([spread], ignore_conflicts=True)
    return spread


def _made(scoring: Scoring) -> Spread:
    """A scoring that lies over another costs only as much as it changed."""
    from review.ledger.slices.columns import offered_columns  # it loads NumPy

    base = Scoring.objects.get(pk=scoring.bases[-1]) if scoring.bases else None
    before = spread_of(base) if base else None
    sums = Sums(before)
    sums.add(scoring.scores.all())
    if base:
        for keys in batches(list(scoring.scores.values_list("result_id", flat=True))):
            replaced = [score.pk for score in scores_under(base, keys).values()]
            sums.add(Score.objects.filter(pk__in=replaced), -1)
    return Spread(
        scoring=scoring,
        bands=sums.bands,
        uncalibrated=sums.uncalibrated,
        would_differ=sums.would_differ,
        columns=before.columns if before else offered_columns(scoring),
        mix=mix_for(scoring),
    )
