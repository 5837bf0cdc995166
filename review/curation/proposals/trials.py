"""Scoring stored results against a task as it would be. Nothing is written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.config.home import cache_dir
from capbench_site.core.canonical import canonical
from datasets.tasks.state import TaskState
from evaluation.runs.models import Run
from evaluation.scores.scorers import case_of
from evaluation.scoring import DOUBTFUL, Case, Score, Scorer, ScoringConfig, ScoringError
from review.ledger.verdicts.lapsing import has_lapsed
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Value, Verdict

Asked = tuple[str, Case]  # a configuration, spelt canonically, and what to score under it


@dataclass(frozen=True)
class Trial:
    task_pk: int
    before: TaskState
    after: TaskState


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
        return spelt[verdict.run_id], case_of(state, verdict.result)

    scores = _scores(
        {spelt[pk]: config for pk, config in configs.items()},
        {
            asked(verdict, state)
            for trial in trials
            for verdict in verdicts[trial.task_pk]
            for state in (trial.before, trial.after)
            if not verdict.run.pinned and not trial.after.excluded
        },
    )
    return [
        [
            _line(v, trial, scores.get(asked(v, trial.before)), scores.get(asked(v, trial.after)))
            for v in verdicts[trial.task_pk]
        ]
        for trial in trials
    ]


def _scores(configs: dict[str, dict[str, Any]], wanted: set[Asked]) -> dict[Asked, Score]:
    scores: dict[Asked, Score] = {}
    for name, config in configs.items():
        asked = [one for one in wanted if one[0] == name]
        try:
            # It is handed no LLM, so that looking at a proposal never costs money.
            scorer = Scorer(ScoringConfig.from_json(config), cache_dir=cache_dir())
            scores.update(zip(asked, scorer.score(case for _, case in asked), strict=True))
        except ScoringError:
            continue  # its lines say that they could not be previewed
    return scores


def _line(verdict: Verdict, trial: Trial, old: Score | None, new: Score | None) -> Line:
    response = verdict.result.response or ""
    people = verdict.value if verdict.source in BY_PEOPLE else ""
    follows = not verdict.run.pinned
    passed = old.passed if follows and old and old.passed is not None else verdict.passed
    before = Value.EXCLUDED.value if trial.before.excluded else _value(passed)
    after: str | None = None
    lapses, cleared = False, trial.after.excluded
    if trial.after.excluded:
        after = Value.EXCLUDED.value
    elif not follows or passed is None or trial.before.digest == trial.after.digest:
        after = _value(passed)
    elif new and new.passed is not None:
        after = _value(new.passed)
        cleared = not (new.flags or verdict.blind or verdict.reviews)
        plainly_wrong = not new.passed and new.priority < DOUBTFUL
        lapses = bool(people) and has_lapsed(
            people, trial.before, trial.after, response=response, plainly_wrong=plainly_wrong
        )
    settles = cleared and verdict.queue in (Queue.OPEN, Queue.HELD)
    return Line(verdict.run, verdict.pk, response, before, after, people, lapses, settles)


def _value(passed: bool | None) -> str:
    return str(Value.UNSCORED if passed is None else Value.CORRECT if passed else Value.INCORRECT)
