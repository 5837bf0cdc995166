"""Importing a file of answers as a run: checked whole, stored hidden, scored, then shown."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, delete_in_batches, insert_rows, short_write
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.names import clean_name
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from datasets.reading import InputError, InputRow, Problem, Purpose, Reading, ReadOptions
from datasets.tasks.files import report_notes, report_skipped
from datasets.tasks.matching import Match, match_rows
from datasets.tasks.models import Dataset
from evaluation.importing.destinations import Destination, find_destination
from evaluation.runs.models import COLUMNS, USAGE, Result, Run
from evaluation.runs.sameness import answer_key, passages_key
from evaluation.scores.rescoring import score_run
from evaluation.scores.scorers import check_encoder
from evaluation.scoring import ScoringConfig

_COLUMNS = (*COLUMNS, "contexts", "passages_key", "steps")


@dataclass(frozen=True)
class RunImport:
    runs: list[Run]
    added: int  # runs that were not there before
    skipped: tuple[Problem, ...]


def import_run(
    *,
    read: Callable[[Purpose], Reading[InputRow]],
    name: str,
    dataset_name: str | None = None,
    config: ScoringConfig,
    options: ReadOptions | None = None,
    model: str = "",
    by: User | None,
    progress: Progress = SILENT,
) -> RunImport:
    """`read` reads the file; what it must hold depends on whether its dataset exists."""
    options = options or ReadOptions()
    name = clean_name(name, "run")
    with held(f"run name:{name}"):
        progress.stage("Reading")
        destination = find_destination(read, run_name=name, dataset_name=dataset_name)
        reading = destination.reading
        report_notes([reading], progress)
        if not len(reading):
            raise UserError(f"{reading.name} holds no answers.")
        names = _run_names(name, reading)
        how = [reading.digest, dict(reading.mapping), options.sheet, options.key_base]
        fingerprints = {part: digest([*how, part]) for part in names}
        known = {p: _earlier(names[p], fingerprints[p], destination, config) for p in names}
        problems = _check(destination, config, options.skip_bad_rows, progress)
        dataset = destination.dataset_made(options.skip_bad_rows, by, progress)
        runs = []
        for part, run in known.items():
            if run is None:
                _discard_unfinished(names[part])
                run = Run.objects.create(
                    name=names[part],
                    dataset=dataset,
                    model=model,
                    origin={"file": reading.name, "sha256": reading.digest},
                    fingerprint=fingerprints[part],
                    logs=options.logs,
                    by=by,
                )
                _store_results(run, reading, part, progress)
            if run.scoring is None:
                score_run(run=run, config=config, by=by, progress=progress)
            runs.append(run)
    skipped = (*reading.skipped, *problems)
    report_skipped(skipped, progress)
    return RunImport(runs, sum(run is None for run in known.values()), skipped)


def _run_names(name: str, reading: Reading[InputRow]) -> dict[str, str]:
    if len(reading.runs) == 1:
        return {reading.runs[0]: name}
    return {part: clean_name(f"{name}-{part}", "run") for part in reading.runs}


def _earlier(
    name: str, fingerprint: str, destination: Destination, config: ScoringConfig
) -> Run | None:
    """The run that this same import made before, if it got as far as storing every result."""
    run = Run.objects.filter(name=name).first()
    if run is None:
        return None
    same = run.fingerprint == fingerprint and run.dataset == destination.dataset
    if run.scoring is None and "file" in run.origin:
        return run if same and run.result_count is not None else None
    if not same:
        raise UserError(f"There is already a run called {name!r}, with other answers or tasks.")
    if run.scoring and config.profile not in (run.scoring.profile, ScoringConfig().profile):
        raise UserError(f"{name!r} is already imported; `rescore` gives it another profile.")
    return run


def _check(
    destination: Destination, config: ScoringConfig, skip_bad_rows: bool, progress: Progress
) -> list[Problem]:
    """Everything that could refuse the import, before anything is written."""
    reading, dataset = destination.reading, destination.dataset
    problems: list[Problem] = []
    kinds: set[tuple[str, bool]] = set()
    differing = 0
    if dataset is None:
        kinds = {(str(r.metadata.get("scoring_profile") or ""), bool(r.choices)) for r in reading}
    else:
        progress.stage("Matching tasks", len(reading))
        for found in match_rows(dataset, reading):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                kinds.add((found.state.profile, bool(found.state.choices)))
                differing += found.other_references
            progress.advance()
    if problems and not (skip_bad_rows and kinds):
        raise InputError(problems)
    check_encoder(config, kinds)
    if differing:
        progress.warn(
            f"{reading.name}: {differing} rows give other references than {dataset} does. "
            "The dataset's are used."
        )
    return problems


def _discard_unfinished(name: str) -> None:
    if run := Run.objects.filter(name=name, scoring=None).first():
        with held(f"run:{run.pk}"):
            delete_in_batches(run.results.all())
            run.delete()


def _matches(dataset: Dataset, reading: Reading[InputRow], part: str) -> Iterator[Match]:
    found = match_rows(dataset, reading)
    return (match for match in found if isinstance(match, Match) and match.row.run == part)


def _store_results(run: Run, reading: Reading[InputRow], part: str, progress: Progress) -> None:
    progress.stage(f"Importing {run.name}", len(reading) // len(reading.runs))
    count = 0
    for batch in batches(_matches(run.dataset, reading, part)):
        run.model = run.model or str(batch[0].row.extra.get("model") or part)
        rows = [(run.pk, at, *_result_values(match)) for at, match in enumerate(batch, count)]
        with short_write():
            insert_rows(Result, _COLUMNS, rows)
        count += len(batch)
        progress.advance(len(batch))
    with short_write():
        run.result_count = count
        run.save(update_fields=["result_count", "model"])
        chain.record(
            run.by, "run.imported", run, results=count, dataset=run.dataset_id, file=reading.digest
        )


def _result_values(match: Match) -> tuple[Any, ...]:
    row, task = match.row, match.state
    status = Result.Status.FAILED if row.response is None and row.status == "ok" else row.status
    key = answer_key(row.response, has_choices=bool(task.choices))
    given = {**row.extra, **row.metadata}
    own = {
        name: value
        for name, value in given.items()
        if name != "quality_flags" and (name not in task.metadata or task.metadata[name] != value)
    }
    usage = [_count(given, name) for name in USAGE]
    passages = (row.contexts, passages_key(row.contexts), row.steps)
    return (match.task.pk, row.response, str(status), key, *usage, own, *passages)


def _count(values: Mapping[str, Any], name: str) -> int | None:
    try:
        number = float(values[name])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return round(number) if math.isfinite(number) and 0 <= number < 2**31 - 1 else None
