"""A run as a bundle: its version, its scoring, and each decision that a later run could reuse."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, pages_of
from capbench_site.core.canonical import timestamp
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.release import release
from capbench_site.trail import chain
from datasets.tasks.models import Task
from datasets.tasks.selectors import excluded_among, revised_between, states_of, tasks_in
from evaluation.runs.models import USAGE, Result, Run
from evaluation.scores.models import Score, Scoring
from evaluation.scores.selectors import scores_under
from evaluation.scores.shares import PLAIN
from evaluation.scoring import DOUBTFUL
from review.custody.bundles.container import MOST_TASKS, packed
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.rule import standing_of

BATCH = 1000
SCORE_FIELDS = (*PLAIN, "metrics", "flags", "explanation")


def bundle_of(run: Run, progress: Progress = SILENT) -> Iterator[bytes]:
    """Refuses at once, then streams. While nothing changes, it gives the same bytes."""
    check_exportable(run)
    scoring = run.scoring
    assert scoring
    header = {
        "release": release(),
        "dataset": run.dataset.name,
        "description": run.dataset.description,
        "guidelines": run.dataset.guidelines,
        "version": scoring.version.number,
        "fingerprint": scoring.version.fingerprint,
        "tasks": scoring.version.task_count,
        "baseline": run.name,
        "model": run.model,
        "config": scoring.config,
    }
    return packed(header, _lines(scoring, progress))


def check_exportable(run: Run) -> None:
    assert run.scoring
    version, last = run.scoring.version, run.dataset.version
    if version.task_count > MOST_TASKS:
        raise UserError(f"A bundle holds at most {MOST_TASKS:,} tasks.")
    # Today's exclusions count for every run, but a bundle holds those of its own version.
    for keys in batches(revised_between(run.dataset, version.number, last)):
        if excluded_among(keys, version.number) != excluded_among(keys, last):
            raise UserError(
                f"{run.name} is scored on version {version.number}, but version {last} excludes "
                f"other tasks, so its verdicts would differ in a bundle. Score it on {last} first."
            )


@transaction.atomic
def record_export(*, run: Run, by: User | None) -> None:
    chain.record(by, "bundle.exported", run, scoring=run.scoring_id)


def _lines(scoring: Scoring, progress: Progress) -> Iterator[dict[str, Any]]:
    version = scoring.version
    progress.stage("Bundling", version.task_count)
    for tasks in pages_of(tasks_in(scoring.run.dataset, version.number), "position", BATCH):
        answers, states = _Answers(scoring, tasks), states_of(tasks, version.number)
        for task in tasks:
            source, state = task.source, states[task.pk]
            yield {
                "task": {field.name: getattr(source, field.name) for field in fields(source)},
                "revision": None if state == source else state.editable(),
                "baseline": answers.baseline(task.pk),
                "decided": list(answers.decided(task.pk)),
            }
        progress.advance(len(tasks))


class _Answers:
    """The verdicts are worked out from the very decisions that go in, since review may go on."""

    def __init__(self, scoring: Scoring, tasks: Sequence[Task]) -> None:
        run, keys = scoring.run, [task.pk for task in tasks]
        self._version = scoring.version.number
        self._evidence = Evidence(run.dataset, keys)
        self._own = {result.task_id: result for result in run.results.filter(task__in=keys)}
        self._scores = scores_under(scoring, [result.pk for result in self._own.values()])
        made = Decision.objects.filter(task__in=keys, by__isnull=False)
        self._names = dict(made.values_list("by_id", "by__username").distinct())
        others = Result.objects.filter(pk__in=made.exclude(run=run).values("result"))
        self._others: dict[int, list[Result]] = defaultdict(list)
        for result in others.exclude(answer_key="").select_related("run", "verdict").order_by("pk"):
            self._others[result.task_id].append(result)

    def baseline(self, task_pk: int) -> dict[str, Any] | None:
        result, evidence = self._own.get(task_pk), self._evidence
        if result is None or (score := self._scores.get(result.pk)) is None:
            return None
        verdict = self._as_verdict(result, score)
        judge = evidence.accepted_judge(verdict)
        standing = standing_of(
            excluded=task_pk in evidence.excluded,
            own=evidence.own_opinion(verdict),
            others=evidence.other_opinions(verdict),
            judge=judge,
            passed=score.passed,
            flagged=bool(score.flags),
            sampled=False,
            twin_sampled=False,
        )
        return {
            **self._answer(result, [*self._binding(verdict), *filter(None, [judge])]),
            **{name: getattr(result, name) for name in ("position", *USAGE, "metadata")},
            "score": {name: getattr(score, name) for name in SCORE_FIELDS},
            "verdict": str(standing.value),
            "verdict_source": str(standing.source),
        }

    def decided(self, task_pk: int) -> Iterator[dict[str, Any]]:
        own = self._own.get(task_pk)
        for result in self._others.get(task_pk, ()):
            # Whether a decision has lapsed depends on the score of the answer that would reuse it.
            if own and own.answer_key == result.answer_key:
                scored: Score | Verdict | None = self._scores.get(own.pk)
            else:
                scored = getattr(result, "verdict", None)
            if decisions := self._binding(self._as_verdict(result, scored)):
                yield {"run": result.run.name, **self._answer(result, decisions)}

    def _as_verdict(self, result: Result, scored: Score | Verdict | None) -> Verdict:
        return Verdict(
            result_id=result.pk,
            run_id=result.run_id,
            task_id=result.task_id,
            answer_key=result.answer_key,
            version=self._version,
            passed=scored.passed if scored else None,
            doubtful=bool(scored and scored.priority >= DOUBTFUL),
        )

    def _binding(self, verdict: Verdict) -> list[Decision]:
        """A dispute goes in too, as it bars reuse. The first of two needed reviews does not."""
        opinion = self._evidence.own_opinion(verdict)
        if not (opinion.settled or opinion.disputed):
            return []
        return [decision for decision in self._evidence.live(verdict) if decision.by_id]

    def _answer(self, result: Result, decisions: list[Decision]) -> dict[str, Any]:
        plain = ("kind", "decision", "critical", "reasons", "confidence", "blind")
        said = [
            {
                "by": self._names[decision.by_id] if decision.by_id else decision.judge,
                "at": timestamp(decision.at),
                **{name: getattr(decision, name) for name in plain},
            }
            for decision in decisions
        ]
        return {"response": result.response, "status": result.status, "decisions": said}
