"""Scores a file into another, with no database and in flat memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import Any

from capbench_site.config.home import cache_dir
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from datasets.reading import InputRow, Purpose, Reading, ReadOptions, read_rows
from datasets.writing import format_of, write_rows

from .own_metrics import Functions, with_values
from .scoring import (
    DOUBTFUL,
    NO_REFERENCE,
    PROFILES,
    Case,
    Score,
    Scorer,
    ScoringConfig,
    ScoringError,
    result_fields,
)
from .scoring.entailment import OFF
from .scoring.metrics.given import as_number
from .scoring.processes import processes_for, score_in_processes

_WHERE_GIVEN = ("messages", "contexts", "steps")


@dataclass(slots=True)
class Tally:
    averaged: tuple[str, ...]  # metrics
    counts: Counter[str] = field(default_factory=Counter)
    totals: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    measured: Counter[str] = field(default_factory=Counter)

    def add(self, score: Score) -> None:
        is_open = score.profile == NO_REFERENCE
        self.counts["results"] += 1
        self.counts["undecided"] += is_open
        self.counts["unscored"] += score.passed is None and not is_open
        self.counts["flagged"] += bool(score.flags)
        self.counts["doubtful"] += score.priority >= DOUBTFUL
        self.counts["uncalibrated"] += bool(score.explanation.get("uncalibrated"))
        values = {name: score.metrics.get(name) for name in self.averaged}
        for name, value in {**values, "mean_score": score.score, "pass_rate": score.passed}.items():
            if value is not None:
                self.totals[name] += value
                self.measured[name] += 1

    def summary(self) -> dict[str, Any]:
        means = {name: self.totals[name] / count for name, count in self.measured.items()}
        names = ("results", "unscored", "undecided", "flagged", "doubtful", "uncalibrated")
        return {
            **{name: self.counts[name] for name in names},
            **{name: means.pop(name, None) for name in ("mean_score", "pass_rate")},
            "metrics": means,
        }


def score_file(
    *,
    source: Path,
    out: Path,
    config: ScoringConfig,
    options: ReadOptions,
    processes: int | None = None,
    functions: Functions | None = None,
    progress: Progress = SILENT,
) -> dict[str, Any]:
    """Writes a result row for each row of `source`, in order, or leaves `out` as it was."""
    _check_out(source, out)
    llm = _llm(config)
    reading = read_rows(source, purpose=Purpose.RUN, options=replace(options, repeated_ids=True))
    for message in (*reading.notes, *(f"Skipped {problem}" for problem in reading.skipped)):
        progress.warn(message)
    _check_columns(reading, config.metric_columns)

    def results() -> Iterator[dict[str, Any]]:
        rows, ahead = tee(with_values(row, functions or {}) for row in reading)
        count = 1 if llm else processes or _processes(reading, config)
        scores = _scores(map(_case, ahead), config, count, llm)
        for row, score in zip(rows, scores, strict=True):
            tally.add(score)
            progress.advance()
            yield _result(row, score, with_run=len(reading.runs) > 1)

    try:
        config = replace(config, metric_columns=(*config.metric_columns, *(functions or ())))
        config = _resolved(config, reading)
        tally = Tally(("groundedness", *config.metric_columns))
        progress.stage("Scoring", len(reading))
        write_rows(out, results())
    except ScoringError as error:
        raise UserError(str(error)) from error
    meaning = {"meaning": config.meaning, "meaning_missing": config.meaning_missing or None}
    return {"out": str(out), **tally.summary(), **meaning, "skipped": len(reading.skipped)}


def _check_out(source: Path, out: Path) -> None:
    format_of(out)
    if out.is_dir():
        raise UserError(f"{out} is a folder. Give --out the name of a file.")
    if out.exists() and source.exists() and out.samefile(source):
        raise UserError(f"--out would overwrite {source}, the file to be scored.")


def _check_columns(reading: Reading[InputRow], names: tuple[str, ...]) -> None:
    lacking = list(names)
    for columns in map(_columns, reading):
        if not (lacking := [name for name in lacking if as_number(columns.get(name)) is None]):
            return
    raise UserError(f"No row has a number in a column {lacking[0]!r}.")


def _resolved(config: ScoringConfig, reading: Reading[InputRow]) -> ScoringConfig:
    scorer = Scorer(config)
    if scorer.wants_meaning == OFF or all(row.choices and not row.contexts for row in reading):
        return replace(config, meaning=OFF)
    return scorer.resolved()


def _llm(config: ScoringConfig) -> Callable[..., Any] | None:
    if not config.llm_model and not PROFILES[config.profile].needs_llm:
        return None
    from .scores.statement_llm import llm_for  # slow to import

    return llm_for(config)


def _scores(
    cases: Iterator[Case], config: ScoringConfig, processes: int, llm: Callable[..., Any] | None
) -> Iterator[Score]:
    if processes == 1:
        return Scorer(config, cache_dir=cache_dir(), llm=llm).score(cases)
    return score_in_processes(cases, config, processes=processes, cache_dir=cache_dir())


def _processes(reading: Reading[InputRow], config: ScoringConfig) -> int:
    """A model fills every core by itself."""
    worthwhile = processes_for(len(reading))
    if worthwhile < 2 or config.meaning != OFF:
        return 1
    if config.similarity == "lexical" or config.profile == "multiple_choice":
        return worthwhile
    only_choices = config.profile == "source_preserved" and all(row.choices for row in reading)
    return worthwhile if only_choices else 1


def _case(row: InputRow) -> Case:
    return Case(
        input_text=row.input_text,
        response=row.response if row.status == "ok" else None,
        expected_output=row.expected_output,
        references=row.references,
        incorrect_references=row.incorrect_references,
        choices=row.choices,
        facts=row.facts,
        profile=str(row.metadata.get("scoring_profile") or ""),
        messages=row.messages,
        contexts=row.contexts,
        columns=_columns(row),
    )


def _columns(row: InputRow) -> dict[str, Any]:
    return {**row.extra, **row.metadata}


def _result(row: InputRow, score: Score, *, with_run: bool) -> dict[str, Any]:
    return {
        **({"run": row.run} if with_run else {}),
        "task_id": row.task_id,
        "input_text": row.input_text,
        "expected_output": row.expected_output,
        "references": list(row.references),
        "incorrect_references": list(row.incorrect_references),
        "choices": list(row.choices),
        "facts": row.facts,
        "context": row.context,
        "category": row.category,
        "subcategory": row.subcategory,
        "capability": row.capability,
        "metadata": _columns(row),
        **{name: list(value) for name in _WHERE_GIVEN if (value := getattr(row, name))},
        "response": row.response,
        "status": row.status,
        **result_fields(score),
        "explanation": score.explanation,
    }
