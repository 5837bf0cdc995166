"""Where stored tasks and results meet the scoring library."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import Q

from capbench_site.config.home import cache_dir
from capbench_site.core.bulk import among, plain_values
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.selectors import revise, sources_of
from datasets.tasks.state import TaskState
from datasets.versions.promotions import as_the_run_sees
from evaluation.runs.models import Result, Run
from evaluation.scores import statement_llm
from evaluation.scores.models import Scoring
from evaluation.scoring import PROFILES, Case, Scorer, ScoringConfig, ScoringError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ScoringError as error:
        raise UserError(str(error)) from error


def new_config(**settings: Any) -> ScoringConfig:
    """The machine's defaults, under each setting that is not None."""
    with plain_errors():
        return ScoringConfig.from_env(**settings)


def changed_config(config: ScoringConfig, **settings: Any) -> ScoringConfig:
    given = {name: value for name, value in settings.items() if value is not None}
    if given.get("similarity", config.similarity) != config.similarity:
        given.setdefault("model", "")
    if "meaning" in given or given.get("similarity", config.similarity) != config.similarity:
        given = {"meaning": "", "meaning_missing": "", **given}  # its default goes by the back end
    if given.get("profile") == statement_llm.PROFILE and not config.llm_model:
        given.setdefault("llm_model", os.environ.get("CAPBENCH_LLM_MODEL", "").strip())
    with plain_errors():
        return replace(config, **given)


def scorer_for(config: ScoringConfig, progress: Progress = SILENT) -> Scorer:
    return Scorer(config, cache_dir=cache_dir(), llm=statement_llm.llm_for(config, progress))


def has_free_text(run: Run) -> bool:
    """Multiple choice needs no model, unless it has passages."""
    return run.results.exclude(~Q(task__choices=[]), passages_key="").exists()


def uses_a_model(config: ScoringConfig, run: Run) -> bool:
    """A model fills every core by itself."""
    by_words = config.similarity == "lexical" and config.meaning == "off"
    by_option = config.profile in ("source_preserved", "multiple_choice")
    return bool(config.llm_model) or not (by_words or (by_option and not has_free_text(run)))


class _Answer(NamedTuple):
    """As much of a result as scoring reads."""

    pk: int
    task_id: int
    response: str | None
    status: str
    contexts: list[str]
    metadata: dict[str, Any]


def cases_of(result_pks: Collection[int], scoring: Scoring) -> dict[int, Case]:
    """For those of the results that are still there."""
    results, version = Result.objects.filter(pk__in=among(result_pks)), scoring.version.number
    answers = list(map(_Answer._make, plain_values(results, *_Answer._fields)))
    states = revise(sources_of([answer.task_id for answer in answers]), version)
    states = as_the_run_sees(states, version, scoring.run_id)
    return {answer.pk: case_of(states[answer.task_id], answer) for answer in answers}


def case_of(task: TaskState, result: Result | _Answer) -> Case:
    """A failed, truncated or filtered reply has no response to score."""
    return Case(
        input_text=task.input_text,
        response=result.response if result.status == Result.Status.OK else None,
        expected_output=task.expected_output,
        references=task.references,
        incorrect_references=task.incorrect_references,
        choices=task.choices,
        facts=task.facts,
        profile=task.profile,
        messages=task.messages,
        contexts=tuple(result.contexts),
        columns={**task.metadata, **result.metadata},
    )


def check_encoder(config: ScoringConfig, kinds: Collection[tuple[str, bool]]) -> None:
    """Fail now, and not half way, for tasks of these kinds: (their profile, has choices)."""
    if strange := sorted({profile for profile, _ in kinds} - {"", *PROFILES}):
        raise UserError(f"Unknown scoring_profile {strange[0]!r}. Use: {', '.join(PROFILES)}.")
    named = {profile for profile, _ in kinds} if config.profile == "source_preserved" else set()
    if statement_llm.PROFILE in {config.profile, *named}:
        statement_llm.llm_for(replace(config, profile=statement_llm.PROFILE))
    if config.profile != "multiple_choice" and not all(choices for _, choices in kinds):
        trial = Case(input_text="What falls?", response="It is drizzle.", expected_output="rain")
        with plain_errors():
            list(
                scorer_for(replace(config, profile="short_answer_qa", meaning="off")).score([trial])
            )
            if config.meaning not in ("", "on"):  # only the default model may be done without
                scorer_for(config).resolved()
