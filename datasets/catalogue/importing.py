"""Making datasets of benchmarks: the curated one of three sources, and each other one alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from datasets.catalogue.benchmarks import CURATED, ROUTED_ELSEWHERE, SOURCES
from datasets.catalogue.sources import Source
from datasets.reading import InputRow, Reading
from datasets.tasks.models import Dataset, Task
from datasets.tasks.rows import state_from
from datasets.tasks.state import TaskState
from datasets.versions.importing import TaskImport, import_tasks
from datasets.versions.publishing import fingerprint_of

POLICY = (
    "Closed-book sources only: MMLU, TriviaQA and ARC-Challenge.",
    "Questions, options and answers are copied as they are. A key becomes its option's letter.",
    "No row is dropped. One that repeats an id or a question is kept, and its id is numbered.",
    "Each task names its source's scoring profile.",
    "Only categories and provenance are added.",
)


def curated_tasks(sources: Sequence[Source]) -> Iterator[TaskState]:
    return (state_from(row, keep_extra=False) for row in chain(*sources))


def manifest_of(sources: Sequence[Source]) -> dict[str, Any]:
    """It holds no time and no path, so the same files give the same manifest anywhere."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in ("source", "category", "again")}
    digests = []
    for task in curated_tasks(sources):
        counts["source"][task.source_dataset] += 1
        counts["category"][task.category] += 1
        counts["again"][task.source_dataset] += "~" in task.task_id
        digests.append(task.digest)
    return {
        "name": CURATED,
        "tasks": len(digests),
        "fingerprint": fingerprint_of(digests),
        "source_counts": dict(counts["source"]),
        "category_counts": dict(sorted(counts["category"].items())),
        "repeated_rows": dict(counts["again"]),
        "missing_sources": [source.key for source in SOURCES if source.key not in counts["source"]],
        "policy": list(POLICY),
        "routed_elsewhere": {benchmark.key: benchmark.reason for benchmark in ROUTED_ELSEWHERE},
        "sources": {
            source.benchmark.key: {"credit": source.benchmark.credit, "files": source.files}
            for source in sources
        },
    }


def import_curated(
    *, sources: Sequence[Source], name: str = CURATED, by: User | None, progress: Progress = SILENT
) -> tuple[TaskImport, dict[str, Any]]:
    """The import, and the manifest. More sources later make a new version."""
    if not sources:
        raise UserError("Give the files of at least one source, or have them downloaded.")
    _keep_apart(name, {source.key for source in SOURCES})
    manifest = manifest_of(sources)
    if missing := [source.title for source in SOURCES if source.key in manifest["missing_sources"]]:
        progress.warn(f"Built without {' and '.join(missing)}. Building again adds what is new.")
    titles = ", ".join(source.title for source in SOURCES)
    description = f"Closed-book knowledge, curated from {titles}."
    return _import(sources, name, description, {"manifest": manifest}, by, progress), manifest


def import_alone(
    *, source: Source, name: str = "", by: User | None, progress: Progress = SILENT
) -> TaskImport:
    benchmark = source.benchmark
    name = name.strip() or benchmark.dataset
    if name == CURATED:
        raise UserError(f"{benchmark.title} is kept out of {CURATED}. {benchmark.reason}")
    _keep_apart(name, {benchmark.key})
    for note in dict.fromkeys(note for reading in source.readings for note in reading.notes):
        if "left out" in note or "got the" in note:
            progress.warn(note)
    description = f"{benchmark.title}, by {benchmark.credit}. {benchmark.about}"
    return _import([source], name, description, {"benchmark": benchmark.key}, by, progress)


def _keep_apart(name: str, keys: set[str]) -> None:
    tasks = Task.objects.filter(dataset__in=Dataset.published.filter(name=name.strip()))
    if tasks.exists() and not tasks.filter(source_dataset__in=keys).exists():
        raise UserError(f"The dataset {name!r} holds other tasks. Choose another name.")


def _import(
    sources: Sequence[Source],
    name: str,
    description: str,
    origin: dict[str, Any],
    by: User | None,
    progress: Progress,
) -> TaskImport:
    files = [file for source in sources for file in source.files]
    done = import_tasks(
        readings=[_as_reading(source) for source in sources],
        name=name,
        origin={"files": files, **origin},
        by=by,
        progress=progress,
    )
    Dataset.objects.filter(pk=done.dataset.pk, description="").update(description=description)
    if done.drafted:
        progress.warn(f"Tasks that differ from those in {name} wait in its draft: {done.drafted}.")
    return done


def _as_reading(source: Source) -> Reading[InputRow]:
    return replace(
        source.readings[0],
        rows=source.__iter__,
        count=sum(map(len, source.readings)),
        name=source.benchmark.title,
        digest=digest(source.files),
    )
