"""Giving each result of a newly scored run its verdict."""

from collections import namedtuple
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import among, short_write, values_in_order, write_batches
from capbench_site.core.planner import note_growth
from capbench_site.core.progress import Progress
from datasets.tasks.models import Task
from datasets.tasks.selectors import slices_of, states_of
from evaluation.scores.models import Score, Scoring
from evaluation.scoring import DOUBTFUL
from review.ledger.verdicts.counts import NO_REFERENCE
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.keeping import COLUMNS, keep, lock_dataset
from review.ledger.verdicts.keys import with_passages
from review.ledger.verdicts.models import Verdict

BATCH = 1000
FIELDS = (
    *("pk", "scoring_id", "result_id", "profile", "score", "passed", "p_correct", "priority"),
    *("flags", "result__task_id", "result__position", "result__answer_key", "result__passages_key"),
)
_Scored = namedtuple("_Scored", FIELDS)  # type: ignore[misc]


def follow(scoring: Scoring, progress: Progress) -> None:
    run, version = scoring.run, scoring.version.number
    progress.stage(f"Queueing {run.name}", count := scoring.scores.count())
    scores: Iterator[Any] = map(
        _Scored._make, chain.from_iterable(values_in_order(scoring.scores.all(), *FIELDS))
    )
    for batch in write_batches(scores, BATCH):
        verdicts = list(unsettled(run.pk, version, batch))
        stored = Verdict.objects.filter(pk__in=among(score.result_id for score in batch))
        with short_write():
            evidence = Evidence(lock_dataset(run.dataset_id), [v.task_id for v in verdicts])
            keep(verdicts, evidence, replacing=stored)
        progress.advance(len(batch))
    note_growth(Verdict, count)


def score_fields(scores: QuerySet[Score]) -> "QuerySet[Score, Any]":
    return scores.values_list(*FIELDS, named=True)


def unsettled(run_pk: int, version: int, scores: Sequence[Any]) -> Iterator[Verdict]:
    """A verdict for each of `score_fields`, with only what the score and the task give it."""
    slices = slices_of([score.result__task_id for score in scores], version)
    open_tasks = _open_among(scores, version)
    for score in scores:
        task_pk, key, passages = (
            score.result__task_id,
            score.result__answer_key,
            score.result__passages_key,
        )
        source, category, subcategory = slices[task_pk]
        given = {
            "result_id": score.result_id,
            "run_id": run_pk,
            "task_id": task_pk,
            "answer_key": with_passages(key, passages) if task_pk in open_tasks else key,
            "passages_key": passages,
            "position": score.result__position,
            "version": version,
            "score_id": score.pk,
            "score_value": score.score,
            "passed": score.passed,
            "p_correct": score.p_correct,
            "priority": score.priority,
            "doubtful": score.priority >= DOUBTFUL,
            "flags": f"|{'|'.join(sorted(score.flags))}|" if score.flags else "",
            "profile": score.profile,
            "source_dataset": source,
            "category": category,
            "subcategory": subcategory,
        }
        in_order: Any = map(given.get, COLUMNS)  # by name, a model takes three times as long
        yield Verdict(*in_order)


def _open_among(scores: Sequence[Any], version: int) -> set[int]:
    """Not told by the profile, which stays in the run whose answer became the reference."""
    pks = [
        s.result__task_id for s in scores if s.profile == NO_REFERENCE and s.result__passages_key
    ]
    states = states_of(Task.objects.filter(pk__in=pks), version) if pks else {}
    return {pk for pk, state in states.items() if state.is_open}
