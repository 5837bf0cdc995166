"""Giving each result of a newly scored run its verdict."""

from typing import Any

from capbench_site.core.bulk import short_write
from capbench_site.core.progress import Progress
from datasets.tasks.selectors import slices_of
from evaluation.scores.models import Scoring
from evaluation.scoring import DOUBTFUL
from review.ledger.verdicts.keeping import keep, lock_dataset
from review.ledger.verdicts.models import Verdict

BATCH = 1000
FIELDS = (
    *("pk", "result_id", "result__task_id", "result__answer_key", "result__position"),
    *("profile", "score", "passed", "p_correct", "priority", "flags"),
)


def follow(scoring: Scoring, progress: Progress) -> None:
    run, version = scoring.run, scoring.version.number
    progress.stage(f"Queueing {run.name}", scoring.scores.count())
    scores = scoring.scores.order_by("pk").values_list(*FIELDS, named=True)
    after = 0
    while batch := list(scores.filter(pk__gt=after)[:BATCH]):
        after = batch[-1].pk
        slices = slices_of([score.result__task_id for score in batch], version)
        verdicts = [_verdict(run.pk, version, s, slices[s.result__task_id]) for s in batch]
        with short_write():
            dataset = lock_dataset(run.dataset_id)
            stored = Verdict.objects.filter(pk__in=[verdict.pk for verdict in verdicts])
            keep(dataset, verdicts, replacing=stored)
        progress.advance(len(batch))


def _verdict(run_pk: int, version: int, score: Any, slices: tuple[str, str, str]) -> Verdict:
    return Verdict(
        result_id=score.result_id,
        run_id=run_pk,
        task_id=score.result__task_id,
        answer_key=score.result__answer_key,
        position=score.result__position,
        version=version,
        score_id=score.pk,
        score_value=score.score,
        passed=score.passed,
        p_correct=score.p_correct,
        priority=score.priority,
        doubtful=score.priority >= DOUBTFUL,
        flags=f"|{'|'.join(sorted(score.flags))}|" if score.flags else "",
        profile=score.profile,
        source_dataset=slices[0],
        category=slices[1],
        subcategory=slices[2],
    )
