from typing import Any

from django.db.models import F, Q

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run
from evaluation.scores.carrying import carry_scores
from evaluation.scores.models import Scoring
from evaluation.scores.rescoring import adopt_scored, catch_up, score_dataset, score_run
from evaluation.scores.scorers import has_free_text
from evaluation.scores.shares import score_shares
from evaluation.scoring import ScoringConfig


@job("rescore")
def rescore(
    *, run_pk: int, config: dict[str, Any], version: int | None, by: User | None, progress: Progress
) -> dict[str, Any]:
    run = Run.objects.get(pk=run_pk)
    settings = ScoringConfig.from_json(config)
    score_run(run=run, config=settings, version=version, by=by, progress=progress)
    return {"url": run.get_absolute_url(), "message": "Scored again. Every decision was kept."}


@job("help_scoring")
def help_scoring(*, scoring_pk: int, by: User | None, progress: Progress) -> None:
    scoring = Scoring.objects.filter(pk=scoring_pk, state=Scoring.State.SCORING).first()
    if scoring is None:
        return
    with held(f"run:{scoring.run_id}", wait=False) as abandoned:
        pass
    if abandoned:  # it was cancelled
        return
    # Helpers may fill every thread, so they go to the back of the queue when other work waits.
    others = Job.objects.filter(state=Job.State.QUEUED).exclude(kind="help_scoring")
    score_shares(scoring, progress, to_the_end=False, stop=others.exists)
    if scoring.shares.filter(taken_at=None).exists():
        running.start("help_scoring", scoring_pk=scoring_pk)


@job("adopt_scoring", follow_up=True)
def adopt_scoring(*, run_pk: int, by: User | None, progress: Progress) -> None:
    if run := Run.objects.filter(pk=run_pk).first():
        adopt_scored(run, progress)


@job("catch_up", follow_up=True)
def catch_up_runs(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    failures = []
    carry_scores(dataset_pk)
    runs = Run.ready.filter(dataset=dataset_pk, pinned=False)
    waiting = Q(scorings__state=Scoring.State.SCORED)
    level = runs.filter(scoring__version__number=F("dataset__version")).exclude(waiting)
    for run in runs.exclude(pk__in=level):
        try:
            catch_up(run, progress)
        except UserError as error:  # one run's missing encoder must not hold up the rest
            failures.append(f"{run.name}: {error}")
    if failures:
        raise UserError("\n".join(failures))


@job("add_similarity")
def add_similarity(*, run_pk: int, by: User | None, progress: Progress) -> None:
    deferred = Run.ready.filter(pk=run_pk, scoring__config__defer_similarity=True)
    score_dataset(deferred, by, progress)


@job("apply_tolerance", follow_up=True)
def apply_tolerance(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    runs = list(Run.ready.filter(dataset=dataset_pk, pinned=False).order_by("pk"))
    if runs:
        score_dataset(
            filter(has_free_text, runs), by, progress, tolerance=runs[0].dataset.tolerance
        )
