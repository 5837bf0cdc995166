"""Loading a bundle. It is one transaction, so that even `kill -9` leaves all of it or nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.names import clean_name
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from datasets.tasks.models import Dataset, Version
from datasets.tasks.state import TaskState
from datasets.versions.publishing import write_version
from evaluation.runs.models import Run
from evaluation.scoring import ScoringConfig, ScoringError
from evaluation.scoring.calibration.model import Model
from evaluation.weights.models import AdoptedWeights
from review.custody.bundles.answers import load_answers
from review.custody.bundles.container import BadBundle, checksum_of
from review.custody.bundles.exporting import OF_THE_DATASET
from review.custody.bundles.records import Header, TaskLine, each_line, header_of
from review.ledger.scorecards.cards import set_scorecard


@dataclass(frozen=True)
class Loaded:
    header: Header
    baseline: Run
    added: bool


def load_bundle(
    *,
    path: Path,
    dataset_name: str | None = None,
    run_name: str | None = None,
    by: User | None,
    progress: Progress = SILENT,
) -> Loaded:
    progress.stage(f"Checking {path.name}")
    checksum, header = checksum_of(path), header_of(path)
    config = _config(path, header)
    dataset_name = clean_name(dataset_name or header.dataset, "dataset")
    run_name = clean_name(run_name or header.baseline, "run")
    with held(f"run name:{run_name}"), transaction.atomic():
        if earlier := _earlier(checksum, dataset_name, run_name):
            return Loaded(header, earlier, added=False)
        about = {"sha256": checksum, "version": header.version, "config": config.to_json()}
        version = _load_tasks(path, header, dataset_name, about, by, progress)
        if header.scorecard:
            set_scorecard(dataset=version.dataset, aspects=header.scorecard, by=by)
        if config.weights:
            AdoptedWeights.objects.create(dataset=version.dataset, weights=config.weights)
        baseline = Run.objects.create(
            name=run_name,
            dataset=version.dataset,
            model=header.model,
            origin={"bundle": path.name},
            fingerprint=checksum,
            logs=header.logs,
            by=by,
        )
        load_answers(path, header, baseline, version, config, progress)
        chain.record(by, "bundle.loaded", baseline, dataset=version.dataset_id, file=checksum)
    return Loaded(header, baseline, added=True)


def _config(path: Path, header: Header) -> ScoringConfig:
    try:
        config = ScoringConfig.from_json(header.config)
        Model(config.weights)
    except ScoringError as error:
        raise BadBundle(path, str(error).rstrip("."), 1) from None
    return config


def _earlier(checksum: str, dataset_name: str, run_name: str) -> Run | None:
    run = Run.objects.filter(name=run_name).first()
    if run and (run.fingerprint, run.dataset.name) == (checksum, dataset_name):
        return run
    taken = {}
    if Dataset.published.filter(name=dataset_name).exists():
        taken["--dataset"] = f"a dataset called {dataset_name!r}"
    if run:
        taken["--name"] = f"a run called {run_name!r}"
    if taken:
        raise UserError(
            f"This home already has {' and '.join(taken.values())}. Load the bundle in an empty "
            f"home, or under another name with {' and '.join(taken)}."
        )
    return None


def _load_tasks(
    path: Path,
    header: Header,
    name: str,
    about: dict[str, Any],
    by: User | None,
    progress: Progress,
) -> Version:
    """As imported, then as curated: so a file with the first references still joins the dataset."""
    texts = {name: getattr(header, name) for name in OF_THE_DATASET}
    dataset, _ = Dataset.objects.update_or_create(name=name, defaults=texts)
    curated: dict[str, TaskState] = {}

    def imported() -> Iterator[TaskState]:
        seen = set()
        for number, line in each_line(path, TaskLine):
            state = line.task.state
            if state.task_id in seen:
                raise BadBundle(path, f"the id {state.task_id!r} is used twice", number)
            seen.add(state.task_id)
            if line.revision:
                curated[state.task_id] = state.edited(dict(line.revision))
            yield state

    progress.stage("Loading tasks", header.tasks)
    how: dict[str, Any] = {"dataset": dataset, "origin": {"bundle": about}, "by": by}
    source = f"a bundle of {header.dataset}, version {header.version}"
    version = write_version(added=imported(), note=f"Loaded {source}", progress=progress, **how)
    if curated:
        keys = dataset.tasks.values_list("task_id", "pk")
        revised = {pk: curated[task_id] for task_id, pk in keys if task_id in curated}
        version = write_version(revised=revised, note=f"Curators' changes in {source}", **how)
    if (version.fingerprint, version.task_count) != (header.fingerprint, header.tasks):
        raise BadBundle(path, "its tasks do not have the fingerprint that it states")
    return version
