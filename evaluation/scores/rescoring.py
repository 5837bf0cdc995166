"""Scoring a stored run, the first time or again. Old scores and all decisions are kept."""

from collections.abc import Iterable

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, delete_in_batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail import chain
from datasets.tasks.selectors import revised_between, version_of
from datasets.versions.models import Version
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring, Share
from evaluation.scores.shares import SHARE_SIZE, score_shares
from evaluation.scores.signals import run_scored
from evaluation.scoring import ScoringConfig
from evaluation.weights.selectors import with_adopted_weights

SHARES_A_HELPER = 4
MOST_HELPERS = 7


def score_run(
    *,
    run: Run,
    config: ScoringConfig,
    version: int | None = None,
    by: User | None,
    progress: Progress = SILENT,
) -> Scoring:
    """Resumes where a crash left off. A version older than the last pins the run to it."""
    with held(f"run:{run.pk}"):
        adopt_scored(run, progress)
        run.dataset.refresh_from_db()
        if run.scoring is None:
            config = with_adopted_weights(config, run.dataset_id)
        target = version_of(run.dataset, version)
        pinned = target.number < run.dataset.version
        if pinned and run.results.filter(task__since__gt=target.number).exists():
            raise UserError(f"{run.name} answers tasks that version {target.number} lacks.")
        scoring = _score(run, config, target, by, progress)
        Run.objects.filter(pk=run.pk).update(pinned=pinned)
        return catch_up(run, progress) or scoring


def catch_up(run: Run, progress: Progress = SILENT) -> Scoring | None:
    """Score again the results that a newer version affects."""
    with held(f"run:{run.pk}"):
        adopt_scored(run, progress)
        run.dataset.refresh_from_db()
        if run.pinned or run.scoring is None or run.scoring.version.number == run.dataset.version:
            return None
        target = version_of(run.dataset)
        return _score(run, run.scoring.configuration, target, target.by, progress)


def score_again(
    *, run: Run, result_pks: Iterable[int], by: User | None, progress: Progress = SILENT
) -> Scoring:
    """Score a few results anew, such as failed calls that have since been answered."""
    with held(f"run:{run.pk}"):
        adopt_scored(run, progress)
        base = run.scoring
        assert base, "only a scored run can be scored again"
        bases = [*base.bases, base.pk]
        scoring = Scoring(run=run, version=base.version, config=base.config, bases=bases, by=by)
        _plan(scoring, result_pks)
        return _complete(scoring, progress)


def _score(
    run: Run, config: ScoringConfig, version: Version, by: User | None, progress: Progress
) -> Scoring:
    current, stored = run.scoring, config.to_json()
    base = current if current and current.configuration == config else None
    if base and base.version == version:
        return base
    bases = [*base.bases, base.pk] if base else []
    scoring = None
    for unfinished in run.scorings.filter(state=Scoring.State.SCORING):
        if (unfinished.config, unfinished.version, unfinished.bases) == (stored, version, bases):
            scoring = unfinished
            scoring.run = run
        else:
            unfinished.shares.all().delete()
            delete_in_batches(unfinished.scores.all())
            unfinished.delete()
    if scoring is None:
        scoring = Scoring(run=run, version=version, config=stored, bases=bases, by=by)
        _plan(scoring, _affected(run, base, version))
    return _complete(scoring, progress)


def _complete(scoring: Scoring, progress: Progress) -> Scoring:
    run = scoring.run
    _ask_for_help(scoring)
    score_shares(scoring, progress, to_the_end=True)
    with transaction.atomic():
        Scoring.objects.filter(pk=scoring.pk).update(state=Scoring.State.SCORED)
        safety_net = running.start("adopt_scoring", run_pk=run.pk)
    adopt_scored(run, progress)
    Job.objects.filter(pk=safety_net.pk, state=Job.State.QUEUED).delete()
    scoring.refresh_from_db()
    return scoring


def _affected(run: Run, base: Scoring | None, version: Version) -> list[int]:
    results = run.results.order_by("position").values_list("pk", flat=True)
    if base is None:
        return list(results)
    tasks = revised_between(run.dataset, base.version.number, version.number)
    return [pk for keys in batches(tasks) for pk in results.filter(task__in=keys)]


@transaction.atomic
def _plan(scoring: Scoring, result_pks: Iterable[int]) -> None:
    scoring.save()
    Share.objects.bulk_create(
        Share(scoring=scoring, results=keys, size=len(keys))
        for keys in batches(result_pks, SHARE_SIZE)
    )


def _ask_for_help(scoring: Scoring) -> None:
    """Other workers join in on a large run. A command works alone."""
    if running.in_worker():
        left = scoring.shares.filter(done=False).count()
        for _ in range(min(left // SHARES_A_HELPER, MOST_HELPERS)):
            running.start("help_scoring", scoring_pk=scoring.pk)


def adopt_scored(run: Run, progress: Progress = SILENT) -> None:
    """Make the run's fully scored scoring, if it has one, its current one."""
    with held(f"run:{run.pk}"):
        for scoring in run.scorings.filter(state=Scoring.State.SCORED).order_by("pk"):
            run_scored.send(Scoring, scoring=scoring, progress=progress)
            _point_to(scoring)
        run.refresh_from_db()


@transaction.atomic
def _point_to(scoring: Scoring) -> None:
    scoring.shares.all().delete()
    Scoring.objects.filter(pk=scoring.pk).update(state=Scoring.State.DONE)
    Run.objects.filter(pk=scoring.run_id).update(scoring=scoring)
    chain.record(
        scoring.by,
        "run.scored",
        scoring.run,
        scoring=scoring.pk,
        version=scoring.version.number,
        profile=scoring.profile,
        config=digest(scoring.config),
    )
