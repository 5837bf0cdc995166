"""Scoring a stored run, the first time or again. Old scores and all decisions are kept."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, delete_in_batches, values_in_order
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail import chain
from datasets.tasks.models import Version
from datasets.tasks.selectors import revised_between, version_of
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring, Share
from evaluation.scores.preparing import first_config, prepared
from evaluation.scores.seals import seals_of
from evaluation.scores.shares import SHARE_SIZE, score_shares
from evaluation.scores.signals import run_scored
from evaluation.scoring import ScoringConfig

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
        target = version_of(run.dataset, version)
        pinned = target.number < run.dataset.version
        if pinned and run.results.filter(task__since__gt=target.number).exists():
            raise UserError(f"{run.name} answers tasks that version {target.number} lacks.")
        config = prepared(config if run.scoring else first_config(config, run), run, progress)
        scoring = _score(run, config, target, by, progress, pinned=pinned)
        return catch_up(run, progress) or scoring


def score_dataset(runs: Iterable[Run], by: User | None, progress: Progress, **changes: Any) -> None:
    """Score each run again under changed settings. One that cannot be does not hold up the rest."""
    failures = []
    for run in runs:
        with held(f"run:{run.pk}"):
            adopt_scored(run, progress)
            assert run.scoring
            config = replace(run.scoring.configuration, **changes)
            version = run.scoring.version.number if run.pinned else None
            try:
                score_run(run=run, config=config, version=version, by=by, progress=progress)
            except UserError as error:
                failures.append(f"{run.name}: {error}")
    if failures:
        raise UserError("\n".join(failures))


def catch_up(run: Run, progress: Progress = SILENT) -> Scoring | None:
    """Score again the results that a newer version affects."""
    with held(f"run:{run.pk}"):
        adopt_scored(run, progress)
        run.dataset.refresh_from_db()
        if run.pinned or run.scoring is None or run.scoring.version.number == run.dataset.version:
            return None
        target = version_of(run.dataset)
        config = run.scoring.configuration
        if not config.is_current and any(_affected(run, run.scoring, target)):
            config = prepared(config, run, progress)  # so it is scored whole
        return _score(run, config, target, target.by, progress)


def score_again(
    *, run: Run, result_pks: Iterable[int], by: User | None, progress: Progress = SILENT
) -> Scoring:
    """Score a few results anew, such as failed calls that have since been answered."""
    with held(f"run:{run.pk}"):
        adopt_scored(run, progress)
        base = run.scoring
        assert base, "only a scored run can be scored again"
        if base.is_outdated:
            config = prepared(base.configuration, run, progress)
            return _score(run, config, base.version, by, progress, pinned=run.pinned)
        bases = [*base.bases, base.pk]
        scoring = Scoring(run=run, version=base.version, config=base.config, bases=bases, by=by)
        scoring.pinned = run.pinned
        _plan(scoring, result_pks)
        return _complete(scoring, progress)


def _score(
    run: Run,
    config: ScoringConfig,
    version: Version,
    by: User | None,
    progress: Progress,
    *,
    pinned: bool = False,
) -> Scoring:
    base = run.scoring if run.scoring and run.scoring.configuration == config else None
    if base and base.version == version:
        Run.objects.filter(pk=run.pk).update(pinned=pinned)
        return base
    bases = [*base.bases, base.pk] if base else []
    stored = base.config if base else config.to_json()
    wanted = Scoring(run=run, version=version, config=stored, bases=bases, pinned=pinned, by=by)
    if (scoring := _unfinished(wanted)) is None:
        _plan(scoring := wanted, _affected(run, base, version))
    return _complete(scoring, progress)


def _unfinished(wanted: Scoring) -> Scoring | None:
    """The same scoring, if it was begun before. Any other that was begun is thrown away."""
    found = None
    for begun in wanted.run.scorings.filter(state=Scoring.State.SCORING):
        names = ("config", "version_id", "bases", "pinned")
        if all(getattr(begun, name) == getattr(wanted, name) for name in names):
            found = begun
        else:
            begun.shares.all().delete()
            delete_in_batches(begun.scores.all())
            begun.delete()
    return found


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


def _affected(run: Run, base: Scoring | None, version: Version) -> Iterator[int]:
    results = run.results.order_by("position")
    if base is None:
        for rows in values_in_order(results, "position", "pk"):
            yield from (pk for _, pk in rows)
        return
    for keys in batches(revised_between(run.dataset, base.version.number, version.number)):
        yield from results.filter(task__in=keys).values_list("pk", flat=True)


@transaction.atomic
def _plan(scoring: Scoring, result_pks: Iterable[int]) -> None:
    scoring.save()
    for some in batches(batches(result_pks, SHARE_SIZE), 20):
        Share.objects.bulk_create(
            Share(scoring=scoring, results=pks, size=len(pks)) for pks in some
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
            _point_to(scoring, seals_of(scoring))
        run.refresh_from_db()


@transaction.atomic
def _point_to(scoring: Scoring, seals: dict[str, str]) -> None:
    scoring.shares.all().delete()
    Scoring.objects.filter(pk=scoring.pk).update(state=Scoring.State.DONE)
    Run.objects.filter(pk=scoring.run_id).update(scoring=scoring, pinned=scoring.pinned)
    if scoring.config.get("defer_similarity") and not scoring.bases:
        title = f"Adding similarity to {scoring.run.name}"
        running.start("add_similarity", title=title, by=scoring.by, run_pk=scoring.run_id)
    chain.record(
        scoring.by,
        "run.scored",
        scoring.run,
        scoring=scoring.pk,
        version=scoring.version.number,
        profile=scoring.profile,
        config=digest(scoring.config),
        **seals,
    )
