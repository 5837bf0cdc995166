"""Scoring stored results against a task as it would be. Nothing is written."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.config.home import cache_dir
from capbench_site.core.canonical import canonical
from datasets.tasks.state import TaskState
from evaluation.runs.models import Run
from evaluation.scores.scorers import case_of
from evaluation.scoring import (
    DOUBTFUL,
    NO_REFERENCE,
    Case,
    Score,
    Scorer,
    ScoringConfig,
    ScoringError,
)
from review.ledger.verdicts.lapsing import has_lapsed
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Value, Verdict

Asked = tuple[str, str, int]  # a configuration, spelt canonically; a task's digest; a result


@dataclass(frozen=True)
class Trial:
    task_pk: int
    before: TaskState
    after: TaskState
    open_for: Container[int] = ()  # the runs that the task's answers come from

    def rescores(self, verdict: Verdict) -> bool:
        unmoved = verdict.run.pinned or verdict.run_id in self.open_for
        return not (unmoved or self.after.excluded or self.after.is_open)


@dataclass(frozen=True)
class Line:
    """One result. `before` and `after` are the metric's verdicts."""

    run: Run
    result_pk: int
    response: str
    before: str
    after: str | None  # None where it takes an LLM, or an encoder that is not to be had
    people: str  # their standing decision, if there is one
    lapses: bool  # the change sends that decision back for review
    waits: bool  # people disagree on it, or it needs a further review
    settles: bool  # it waits for a reviewer, and the change clears its flags or excludes it

    @property
    def flips(self) -> bool:
        return self.after not in (None, self.before)

    @property
    def contradicts(self) -> bool:
        ruled = self.after in (Value.CORRECT, Value.INCORRECT)
        return self.flips and ruled and self.people not in ("", self.after)

    @property
    def moves(self) -> bool:
        """Whether anything happens to it, or may."""
        return self.flips or self.lapses or self.settles or self.after is None

    def as_json(self) -> dict[str, Any]:
        return {
            "run": self.run.name,
            "response": self.response,
            "before": self.before,
            "after": self.after,
            "people": self.people or None,
            "contradicts": self.contradicts,
            "settles": self.settles,
        }


def lines_of(trials: Sequence[Trial]) -> list[list[Line]]:
    """For each trial, a line for every run, scored under that run's own configuration."""
    stored = Verdict.objects.filter(task__in={trial.task_pk for trial in trials})
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    runs = Run.ready.filter(pk__in=stored.values("run")).select_related("scoring").in_bulk()
    for verdict in stored.filter(run__in=runs).select_related("result").order_by("run"):
        verdict.run = runs[verdict.run_id]
        verdicts[verdict.task_id].append(verdict)
    configs = {pk: run.scoring.config for pk, run in runs.items() if run.scoring}
    spelt = {pk: canonical(config) for pk, config in configs.items()}

    def asked(verdict: Verdict, state: TaskState) -> Asked:
        return spelt[verdict.run_id], state.digest, verdict.pk

    scores = _scores(
        {spelt[pk]: config for pk, config in configs.items()},
        {
            asked(verdict, state): case_of(state, verdict.result)
            for trial in trials
            for verdict in verdicts[trial.task_pk]
            for state in (trial.before, trial.after)
            if trial.rescores(verdict)
        },
    )
    return [
        [
            _line(v, trial, scores.get(asked(v, trial.before)), scores.get(asked(v, trial.after)))
            for v in verdicts[trial.task_pk]
        ]
        for trial in trials
    ]


def _scores(configs: dict[str, dict[str, Any]], wanted: dict[Asked, Case]) -> dict[Asked, Score]:
    scores: dict[Asked, Score] = {}
    for name, config in configs.items():
        asked = [one for one in wanted if one[0] == name]
        try:
            # It is handed no LLM, so that looking at a proposal never costs money.
            scorer = Scorer(ScoringConfig.from_json(config), cache_dir=cache_dir())
            scores.update(zip(asked, scorer.score(wanted[one] for one in asked), strict=True))
        except ScoringError:
            continue  # its lines say that they could not be previewed
    return scores


def _line(verdict: Verdict, trial: Trial, old: Score | None, new: Score | None) -> Line:
    response = verdict.result.response or ""
    people = verdict.value if verdict.source in BY_PEOPLE else ""
    metric = _value(verdict.passed, verdict.profile)
    metric = _value(old.passed, old.profile) if old and old.passed is not None else metric
    before = Value.EXCLUDED.value if trial.before.excluded else metric
    after: str | None = None
    lapses, cleared = False, trial.after.excluded
    if trial.after.excluded:
        after = Value.EXCLUDED.value
    elif (
        metric == Value.UNSCORED
        or not trial.rescores(verdict)
        or trial.before.digest == trial.after.digest
    ):
        after = metric
    elif new and new.passed is not None:
        after = _value(new.passed, new.profile)
        cleared = not (new.flags or verdict.blind or verdict.reviews)
        plainly_wrong = not new.passed and new.priority < DOUBTFUL
        lapses = bool(people) and has_lapsed(
            people, trial.before, trial.after, response=response, plainly_wrong=plainly_wrong
        )
    settles = cleared and verdict.queue in (Queue.OPEN, Queue.HELD)
    waits = verdict.queue == Queue.ESCALATED or not people
    return Line(verdict.run, verdict.pk, response, before, after, people, lapses, waits, settles)


def _value(passed: bool | None, profile: str) -> str:
    if profile == NO_REFERENCE:
        return Value.UNDECIDED.value
    return str(Value.UNSCORED if passed is None else Value.CORRECT if passed else Value.INCORRECT)
