"""From the settings that were asked for to those that are stored with a run's scores."""

import os
from dataclasses import replace

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from evaluation.runs.models import Run
from evaluation.scores.scorers import has_free_text, plain_errors, scorer_for
from evaluation.scoring import ScoringConfig
from evaluation.scoring.metrics.given import as_number
from evaluation.weights.selectors import adopted_weights

LEAST_DEFERRED = 2000  # results; for fewer, the encoder keeps nobody waiting
_LOOKED_AT = 2000  # results, for a column's numbers


def first_config(config: ScoringConfig, run: Run) -> ScoringConfig:
    """With the dataset's own weights and tolerance, where it names none."""
    tolerance = run.dataset.tolerance if config.tolerance is None else config.tolerance
    return replace(
        config, weights=config.weights or adopted_weights(run.dataset_id), tolerance=tolerance
    )


def prepared(config: ScoringConfig, run: Run, progress: Progress) -> ScoringConfig:
    """For today's scorer, and naming the entailment model that will really be used."""
    _check_columns(config, run)
    config = replace(config.renewed(), defer_similarity=_can_defer(config, run))
    if not config.meaning:
        config = replace(config, meaning=os.environ.get("CAPBENCH_MEANING", "").strip())
    if not has_free_text(run):
        return config
    with plain_errors():
        config = scorer_for(config).resolved()
    if config.meaning_missing:
        progress.warn(
            f"{run.name} is scored by words alone, since the model {config.meaning_missing} could "
            "not be had. Score it again once it can."
        )
    return config


def _can_defer(config: ScoringConfig, run: Run) -> bool:
    """On a server, review of a large run begins at once, and a later job adds similarity."""
    waits = run.scoring is None and (run.result_count or 0) >= LEAST_DEFERRED
    unused = config.profile in ("source_preserved", "calibrated_qa") and not config.llm_model
    embeds = config.similarity != "lexical" and "bertscore" not in config.extra_metrics
    return waits and unused and embeds and running.in_worker() and has_free_text(run)


def _check_columns(config: ScoringConfig, run: Run) -> None:
    if not config.metric_columns:
        return
    rows = run.results.values_list("task__metadata", "metadata")[:_LOOKED_AT]
    cells = (cell for row in rows for columns in row for cell in columns.items())
    numeric = {name for name, value in cells if as_number(value) is not None}
    for name in sorted(set(config.metric_columns) - numeric):
        if not run.results.filter(metadata__has_key=name).exists():
            others = f"These have numbers: {', '.join(sorted(numeric))}." if numeric else ""
            raise UserError(f"{run.name} has no column {name!r} with numbers. {others}".strip())
