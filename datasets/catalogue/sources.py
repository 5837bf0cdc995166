"""A benchmark's files as tasks. Taxonomy and provenance are added; no text is changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.catalogue.benchmarks import BENCHMARKS, CURATED, Benchmark
from datasets.catalogue.categories import MMLU_CATEGORIES, WHOLE_SOURCES
from datasets.reading import InputError, InputRow, Problem, Purpose, Reading, ReadOptions, read_rows
from datasets.reading.fields import column_for
from datasets.reading.ids import generated_id

PASSAGE_WORDS = 30
# The layouts that the reader names, and whose they are.
LAYOUTS = {"ARC": "arc"} | {benchmark.title: key for key, benchmark in BENCHMARKS.items()}


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # the user's name for it: MMLU's subject may be there alone


@dataclass(frozen=True)
class Source:
    benchmark: Benchmark
    readings: list[Reading[InputRow]]

    @property
    def files(self) -> list[dict[str, Any]]:
        return [{"name": r.name, "sha256": r.digest, "rows": len(r)} for r in self.readings]

    def __iter__(self) -> Iterator[InputRow]:
        copies: Counter[str] = Counter()
        for reading in self.readings:
            for row in reading:
                task = _task(self.benchmark, row, reading.name)
                copies[task.task_id] += 1
                nth = copies[task.task_id]
                yield task if nth == 1 else replace(task, task_id=f"{task.task_id}~{nth}")


def read_source(benchmark: Benchmark, files: Sequence[File], progress: Progress) -> Source:
    """Every file is checked, so that one error lists the problems of all."""
    # TriviaQA repeats its ids, which the reader would refuse: here they are plain columns.
    options = ReadOptions(mapping={"task_id": ""}, key_base=0 if benchmark.key == "mmlu" else None)
    readings: dict[str, Reading[InputRow]] = {}
    problems: list[Problem] = []
    progress.stage(f"Reading {benchmark.title}", len(files))
    for file in sorted(files, key=lambda file: file.name):
        try:
            reading = read_rows(file.path, purpose=Purpose.TASKS, options=options, name=file.name)
        except InputError as error:
            problems += error.problems
        else:
            problems += _misfits(benchmark, reading)
            readings.setdefault(reading.digest, reading)
        progress.advance()
    if problems:
        raise InputError(problems)
    if not readings:
        raise UserError(f"There is no file of {benchmark.title}.")
    return Source(benchmark, list(readings.values()))


def _misfits(benchmark: Benchmark, reading: Reading[InputRow]) -> list[Problem]:
    owner = BENCHMARKS[LAYOUTS.get(reading.format, benchmark.key)]
    if owner != benchmark:
        cause = f"this is {owner.title}, not {benchmark.title}. It belongs in {owner.dataset}."
        return [Problem(reading.name, None, cause)]
    if benchmark.key == "triviaqa" and {"choices", "incorrect_references"} & set(reading.mapping):
        return [Problem(reading.name, None, "TriviaQA has neither options nor wrong answers.")]
    misfits = ((row.row, _misfit(benchmark, row)) for row in reading)
    first = next(((row, cause) for row, cause in misfits if cause), None)
    return [Problem(reading.name, *first)] if first else []


def _misfit(benchmark: Benchmark, row: InputRow) -> str:
    if benchmark.profile == "multiple_choice" and not row.choices:
        return f"there are no options, so this is not {benchmark.title}."
    if benchmark.key in ("squad", "hotpotqa") and not row.context:
        return f"there is no passage, so this is not {benchmark.title}."
    if benchmark.key == "mmlu" and row.subcategory not in MMLU_CATEGORIES:
        if row.subcategory:
            return f"{row.subcategory!r} is none of MMLU's 57 subjects."
        return "MMLU's subject must be in a `subject` column, or in the file's name."
    return ""


def _task(benchmark: Benchmark, row: InputRow, file: str) -> InputRow:
    given = row.extra.get(column_for("task_id", row.extra) or "")
    own_id = str(given) if given not in (None, "") else generated_id(row.input_text, row.choices)
    if benchmark.key == "mmlu":
        own_id = f"{row.subcategory}-{generated_id(row.input_text, row.choices)[:12]}"
    provenance = {
        "source_dataset": benchmark.key,
        "source_task_id": own_id,
        "source_cache_path": file,
        "source_row": row.row,
        "scoring_profile": _profile(benchmark, row),
    }
    if not benchmark.is_curated:
        metadata = {**row.metadata, **provenance}
        return replace(
            row, task_id=own_id, id_given=True, capability=benchmark.capability, metadata=metadata
        )
    category, subcategory = WHOLE_SOURCES.get(benchmark.key) or (
        MMLU_CATEGORIES[row.subcategory],
        row.subcategory,
    )
    return replace(
        row,
        task_id=f"{benchmark.key}-{own_id}",
        id_given=True,
        context="",  # closed book
        category=category,
        subcategory=subcategory,
        capability=benchmark.capability,
        metadata={"curated_dataset": CURATED, **provenance},
        extra={},
    )


def _profile(benchmark: Benchmark, row: InputRow) -> str:
    if row.choices:
        return "multiple_choice"
    is_passage = len(row.expected_output.split()) >= PASSAGE_WORDS
    long = is_passage and benchmark.key == "natural_questions"
    return "long_reference_qa" if long else benchmark.profile
