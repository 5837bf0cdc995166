"""Importing a file of answers as a run: checked whole, stored hidden, scored, then shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import delete_in_batches, insert_rows, short_write, write_batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.names import clean_name
from capbench_site.core.planner import note_growth
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.wording import counted
from capbench_site.trail import chain
from datasets.access.scoping import refuse_a_hidden_name
from datasets.reading import InputError, InputRow, Problem, Purpose, Reading, ReadOptions
from datasets.reading.spools import Spool
from datasets.tasks.files import report_notes, report_skipped
from datasets.tasks.models import Dataset
from datasets.versions.importing import import_tasks
from datasets.versions.logs import add_logged_tasks
from evaluation.importing.destinations import Destination, find_destination, overlap_notice
from evaluation.importing.doubts import doubt_about
from evaluation.importing.results import STORED, Results, kind_of
from evaluation.runs.labels import cleaned_labels
from evaluation.runs.models import Result, Run
from evaluation.scores.rescoring import score_run
from evaluation.scores.scorers import check_encoder
from evaluation.scoring import ScoringConfig

RUNS_DOUBTED = 3  # of one file; more would say the same
# Release 0.1.0 took no column for these, and its runs must still be known again.
_LATER_FIELDS = ("messages", "contexts", "steps")


@dataclass(frozen=True)
class RunImport:
    runs: list[Run]
    added: int  # runs that were not there before
    skipped: tuple[Problem, ...]
    doubts: tuple[str, ...] = ()


def import_run(
    *,
    read: Callable[[Purpose], Reading[InputRow]],
    name: str,
    dataset_name: str | None = None,
    config: ScoringConfig,
    options: ReadOptions | None = None,
    model: str = "",
    labels: Mapping[str, Any] | None = None,
    by: User | None,
    progress: Progress = SILENT,
) -> RunImport:
    """`read` reads the file; what it must hold depends on whether its dataset exists."""
    options = options or ReadOptions()
    name, labels = clean_name(name, "run"), cleaned_labels(labels or {})
    with held(f"run name:{name}"):
        progress.stage("Reading")
        destination = find_destination(read, run_name=name, dataset_name=dataset_name)
        reading = destination.reading
        report_notes([reading], progress)
        if not len(reading):
            raise UserError(f"{reading.name} holds no answers.")
        runs = {
            part: _earlier(run, destination, config) or run
            for part, run in _planned_runs(name, reading, options).items()
        }
        new = [part for part, run in runs.items() if not run.pk]
        skipped = reading.skipped
        if new:
            if not (dataset_name or destination.dataset) and (notice := overlap_notice(reading)):
                progress.warn(f"{reading.name}: {notice}")
            dataset, results = _tied_to_tasks(destination, config, options, by, progress)
            skipped += tuple(results.problems)
            if lost := [runs[part].name for part in new if not results.of_run[part]]:
                raise InputError(
                    [Problem(reading.name, None, f"{lost[0]} has no good row."), *skipped]
                )
        for part, run in runs.items():
            if part in new:
                run.dataset, run.model, run.by = dataset, model or results.models.get(part, ""), by
                _store(run, labels, results.of_run[part], progress)
            if run.scoring is None:
                score_run(run=run, config=config, by=by, progress=progress)
    report_skipped(skipped, progress)
    doubts = tuple(filter(None, (doubt_about(runs[part]) for part in new[:RUNS_DOUBTED])))
    for doubt in doubts:
        progress.warn(doubt)
    return RunImport(list(runs.values()), len(new), skipped, doubts)


def _planned_runs(name: str, reading: Reading[InputRow], options: ReadOptions) -> dict[str, Run]:
    def named(part: str) -> str:
        return clean_name(f"{name}-{part}", "run") if part else name

    mapping = {field: c for field, c in reading.mapping.items() if field not in _LATER_FIELDS}
    how = [reading.digest, mapping, options.sheet, options.key_base]
    runs = {
        part: Run(
            name=named(part),
            group=named(reading.groups[part]) if part in reading.groups else "",
            origin={"file": reading.name, "sha256": reading.digest},
            fingerprint=digest([*how, part]),
            logs=options.logs,
        )
        for part in reading.runs
    }
    # A group is asked for by its name, as a run is.
    names, groups = {run.name for run in runs.values()}, {run.group for run in runs.values()} - {""}
    of_others = Run.objects.exclude(name__in=names)
    clashing = of_others.filter(name__in=groups) | of_others.filter(group__in=groups | names)
    if taken := clashing.first():
        raise UserError(f"There is already a run called {taken.group or taken.name!r}.")
    return runs


def _earlier(planned: Run, destination: Destination, config: ScoringConfig) -> Run | None:
    """The run that this same import made before, if it got as far as storing every result."""
    refuse_a_hidden_name(Run, planned.name)
    run = Run.objects.filter(name=planned.name).first()
    if run is None:
        return None
    same = run.fingerprint == planned.fingerprint and run.dataset == destination.dataset
    if run.scoring is None and "file" in run.origin:
        return run if same and run.result_count is not None else None
    if not same:
        raise UserError(f"There is already a run called {run.name!r}, with other answers or tasks.")
    if run.scoring and config.profile not in (run.scoring.profile, ScoringConfig().profile):
        raise UserError(f"{run.name!r} is already imported; `rescore` gives it another profile.")
    return run


def _tied_to_tasks(
    destination: Destination,
    config: ScoringConfig,
    options: ReadOptions,
    by: User | None,
    progress: Progress,
) -> tuple[Dataset, Results]:
    """Everything that could refuse the import comes before any task is added."""
    reading, dataset, logs = destination.reading, destination.dataset, options.logs
    if dataset is None:
        check_encoder(config, set(map(kind_of, reading)))
        made = import_tasks(
            readings=[reading],
            name=destination.name,
            skip_bad_rows=options.skip_bad_rows,
            from_run=True,
            by=by,
            progress=progress,
        )
        dataset = made.dataset
        if made.added == made.version.task_count == len(reading):
            return dataset, Results(reading).take_own_tasks(dataset)
    results = Results(reading).match(dataset, progress, logs=logs)
    if destination.dataset:
        if results.problems and not (options.skip_bad_rows and results.kinds):
            raise InputError(results.problems)
        check_encoder(config, results.kinds)
    if results.new_questions:
        added = add_logged_tasks(dataset=dataset, reading=reading, by=by, progress=progress)
        progress.warn(f"{counted(added, 'new question')} joined {dataset}.")
        dataset.refresh_from_db()
        results = Results(reading).match(dataset, progress, logs=True)
    for warning in results.warnings(dataset):
        progress.warn(warning)
    return dataset, results


def _store(run: Run, labels: Mapping[str, Any], results: Spool, progress: Progress) -> None:
    _discard_unfinished(run.name)
    for name, value in labels.items():
        setattr(run, name, value)
    run.save()
    progress.stage(f"Importing {run.name}", len(results))
    count = 0
    for batch in write_batches(results):
        with short_write():
            insert_rows(Result, STORED, [(run.pk, at, *r) for at, r in enumerate(batch, count)])
        count += len(batch)
        progress.advance(len(batch))
    note_growth(Result, count)
    with short_write():
        run.result_count = count
        run.save(update_fields=["result_count"])
        file = run.origin["sha256"]
        chain.record(run.by, "run.imported", run, results=count, dataset=run.dataset_id, file=file)


def _discard_unfinished(name: str) -> None:
    if run := Run.objects.filter(name=name, scoring=None).first():
        with held(f"run:{run.pk}"):
            delete_in_batches(run.results.all())
            run.delete()
