"""Each result's metrics as a table: the scorer's own, and those that came from elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from capbench_site.core.bulk import batches
from capbench_site.core.wording import words
from datasets.tasks.selectors import states_of
from evaluation.runs.models import Result, Run
from evaluation.scores.scorers import case_of
from evaluation.scoring.comparison import Comparison
from evaluation.scoring.metrics.fmeval import fmeval
from review.ledger.verdicts.models import Value, Verdict

if TYPE_CHECKING:
    from pandas import DataFrame

OVERLAP = ["recall_over_words", "precision_over_words"]
NAMES = {
    "recall_over_words": "Closeness (word recall)",
    "precision_over_words": "Conciseness (word precision)",
    "groundedness": "Groundedness",
    "exact_match": "Exact match",
    "token_f1": "Token F1",
    "semantic_similarity": "Semantic similarity",
    "rouge_l": "ROUGE-L",
    "bleu": "BLEU",
    "contains_match": "Contains the reference",
    "factual_knowledge": "Factual knowledge",
    "bertscore": "BERTScore",
    "statement_f1": "Statement F1",
}


def metric_name(name: str) -> str:
    return NAMES.get(name) or words(name)


def imported_metrics(run: Run) -> list[str]:
    return list(run.scoring.config.get("metric_columns") or ()) if run.scoring else []


def metrics_of(result_pks: Sequence[int]) -> DataFrame:
    """One row for each, in this order. A missing value is NaN."""
    import pandas as pd  # slow to load

    verdicts = Verdict.objects.values_list("pk", Cast("score__metrics", TextField()))
    tables = [pd.DataFrame()]
    for keys in batches(result_pks):
        found = dict(verdicts.filter(pk__in=keys))
        table = pd.DataFrame([orjson.loads(found[pk]) for pk in keys], index=keys)
        tables.append(table.apply(pd.to_numeric, errors="coerce").astype(float))
    return pd.concat(tables).reindex(list(result_pks)).dropna(axis="columns", how="all")


def with_word_overlap(table: DataFrame, run: Run) -> DataFrame:
    """FMEval's recall and precision are stored only on request, so the rest are worked out."""
    import pandas as pd

    assert run.scoring
    config, stored = run.scoring.configuration, table.reindex(columns=OVERLAP)
    found = {}
    for keys in batches(table.index[stored[OVERLAP[0]].isna()].tolist()):
        verdicts = Verdict.objects.filter(pk__in=keys, passed__isnull=False, task__choices=[])
        results = list(Result.objects.filter(pk__in=verdicts.values("pk")).select_related("task"))
        states = states_of([result.task for result in results], run.scoring.version.number)
        for result in results:
            found[result.pk] = fmeval.measure(
                Comparison(case_of(states[result.task_id], result), config)
            )
    worked_out = pd.DataFrame(list(found.values()), index=list(found), columns=OVERLAP, dtype=float)
    return table.combine_first(worked_out).reindex(table.index).dropna(axis="columns", how="all")


def metrics_of_run(run: Run) -> DataFrame:
    """Excluded tasks aside."""
    verdicts = Verdict.objects.filter(run=run).exclude(value=Value.EXCLUDED)
    return metrics_of(list(verdicts.values_list("pk", flat=True)))
