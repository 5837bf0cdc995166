"""A version that only adds tasks or sets flags changes no score, so all runs move to it at once."""

from contextlib import ExitStack
from dataclasses import replace

from django.dispatch import Signal

from capbench_site.core.bulk import batches, short_write
from capbench_site.core.canonical import digest
from capbench_site.core.locks import held
from capbench_site.trail import chain
from datasets.tasks.models import Dataset, Task, Version
from datasets.tasks.selectors import revised_between, states_of, version_of
from evaluation.runs.models import Run
from evaluation.scores.models import Score, Scoring
from evaluation.scores.seals import names_seal, scores_seal

RUNS_A_WRITE = 25
MOST_TASKS = 40  # with more, a run's own overhead no longer matters

# Sent in place of `run_scored`, inside the transaction, with `scorings` of one version and the
# `task_pks` whose scores were copied into them.
scores_carried = Signal()


def carry_scores(dataset_pk: int) -> None:
    """It leaves any run that needs scoring, or that another worker holds, to `catch_up`."""
    dataset = Dataset.published.filter(pk=dataset_pk).first()
    if dataset is None or (task_pks := _only_flagged(dataset)) is None:
        return
    version = version_of(dataset)
    behind = Run.ready.filter(
        dataset=dataset, pinned=False, scoring__version__number=version.number - 1
    )
    behind = behind.exclude(scorings__state__in=[Scoring.State.SCORING, Scoring.State.SCORED])
    for pks in batches(list(behind.values_list("pk", flat=True)), RUNS_A_WRITE):
        with ExitStack() as locks:
            free = [pk for pk in pks if locks.enter_context(held(f"run:{pk}", wait=False))]
            runs = behind.filter(pk__in=free).select_related("scoring", "dataset")
            bases = {
                run: run.scoring for run in runs if run.scoring and not run.scoring.is_outdated
            }
            if bases:
                with short_write():
                    _carry(bases, version, task_pks)


def _only_flagged(dataset: Dataset) -> list[int] | None:
    """The tasks that the last version revised, if they are few and only their flags differ."""
    task_pks = revised_between(dataset, dataset.version - 1, dataset.version)
    if len(task_pks) > MOST_TASKS:
        return None
    tasks = list(Task.objects.filter(pk__in=task_pks))
    before, after = (states_of(tasks, dataset.version - back) for back in (1, 0))
    same = all(
        replace(after[pk], quality_flags=before[pk].quality_flags) == before[pk] for pk in after
    )
    return task_pks if same else None


def _carry(bases: dict[Run, Scoring], version: Version, task_pks: list[int]) -> None:
    done = {"version": version, "by_id": version.by_id, "state": Scoring.State.DONE}
    scorings = Scoring.objects.bulk_create(
        Scoring(run=run, config=base.config, bases=[*base.bases, base.pk], **done)
        for run, base in bases.items()
    )
    Score.objects.bulk_create(_copies(scorings, task_pks))
    for scoring in scorings:
        scoring.run.scoring = scoring
    Run.objects.bulk_update(bases, ["scoring"])
    scores_carried.send(Scoring, scorings=scorings, task_pks=task_pks)
    for scoring in scorings:
        chain.record(
            version.by,
            "run.scored",
            scoring.run,
            scoring=scoring.pk,
            version=version.number,
            profile=scoring.profile,
            config=digest(scoring.config),
            names=names_seal(scoring.run),
            scores=scores_seal(scoring),
        )


def _copies(scorings: list[Scoring], task_pks: list[int]) -> list[Score]:
    """Of each result's newest score, so that its row shows the task with its new flags."""
    over = {base: scoring for scoring in scorings for base in scoring.bases}
    runs = [scoring.run_id for scoring in scorings]
    stored = Score.objects.filter(result__run__in=runs, result__task__in=task_pks)
    newest = {s.result_id: s for s in stored.order_by("scoring_id") if s.scoring_id in over}
    for score in newest.values():
        score.pk, score.scoring_id = None, over[score.scoring_id].pk
    return list(newest.values())
