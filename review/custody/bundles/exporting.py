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
from review.custody.bundles.container import MOST_TASKS, packed
from review.ledger.decisions.models import Decision
from review.ledger.scorecards.cards import card_of
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of
from review.ledger.verdicts.scorings import score_fields, unsettled

BATCH = 1000
SCORE_FIELDS = (*PLAIN, "metrics", "flags", "explanation")
OF_THE_DATASET = ("description", "guidelines", "shown_columns", "tolerance")
OF_THE_BASELINE = ("position", *USAGE, "metadata", "steps", "replied_in_messages")
_SAID = ("kind", "decision", "critical", "reasons", "confidence", "blind", "aided", "better_answer")


def bundle_of(run: Run, progress: Progress = SILENT) -> Iterator[bytes]:
    """Refuses at once, then streams. While nothing changes, it gives the same bytes."""
    with one_moment_of([run], progress, patience=A_REQUEST):
        check_exportable(run)
    scoring = run.scoring
    assert scoring
    header = {
        "release": release(),
        "dataset": run.dataset.name,
        **{name: getattr(run.dataset, name) for name in OF_THE_DATASET},
        "version": scoring.version.number,
        "fingerprint": scoring.version.fingerprint,
        "tasks": scoring.version.task_count,
        "baseline": run.name,
        "model": run.model,
        "logs": run.logs,
        "scorecard": card.to_json() if (card := card_of(run.dataset_id)).version else [],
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
        _check_unmoved(scoring)
        answers, states = _Answers(scoring, tasks), states_of(tasks, version.number)
        for task in tasks:
            source, state = task.source, states[task.pk]
            yield {
                "task": {
                    field.name: getattr(source, field.name)
                    for field in fields(source)
                    if field.compare
                },
                "revision": None if state == source else state.editable(),
                "baseline": answers.baseline(task.pk),
                "decided": list(answers.decided(task.pk)),
            }
        progress.advance(len(tasks))
    _check_unmoved(scoring)


def _check_unmoved(scoring: Scoring) -> None:
    """A bundle that is cut short has no checksum, and so never loads."""
    same = {"scoring": scoring, "dataset__version": scoring.run.dataset.version}
    if not Run.objects.filter(pk=scoring.run_id, **same).exists():
        raise UserError("The run or its dataset changed while the bundle was made. Try again.")


class _Answers:
    """The verdicts are worked out from the very decisions that go in, since review may go on."""

    def __init__(self, scoring: Scoring, tasks: Sequence[Task]) -> None:
        run, keys = scoring.run, [task.pk for task in tasks]
        self._version = scoring.version.number
        self._evidence = Evidence(run.dataset, keys)
        self._own = {result.task_id: result for result in run.results.filter(task__in=keys)}
        self._scores = scores_under(scoring, [result.pk for result in self._own.values()])
        current = Score.objects.filter(pk__in=[score.pk for score in self._scores.values()])
        scored = unsettled(run.pk, self._version, list(score_fields(current)))
        self._verdicts = {verdict.task_id: verdict for verdict in scored}
        made = Decision.objects.filter(task__in=keys, by__isnull=False)
        self._names = dict(made.values_list("by_id", "by__username").distinct())
        others = Result.objects.filter(pk__in=made.exclude(run=run).values("result"))
        self._others: dict[int, list[Result]] = defaultdict(list)
        for result in others.exclude(answer_key="").select_related("run", "verdict").order_by("pk"):
            self._others[result.task_id].append(result)

    def baseline(self, task_pk: int) -> dict[str, Any] | None:
        if (verdict := self._verdicts.get(task_pk)) is None:
            return None
        result, evidence = self._own[task_pk], self._evidence
        standing, judge = evidence.standing(verdict), evidence.accepted_judge(verdict)
        return {
            **self._answer(result, [*self._binding(verdict), *filter(None, [judge])]),
            **{name: getattr(result, name) for name in OF_THE_BASELINE},
            "score": {name: getattr(self._scores[result.pk], name) for name in SCORE_FIELDS},
            "verdict": str(standing.value),
            "verdict_source": str(standing.source),
        }

    def decided(self, task_pk: int) -> Iterator[dict[str, Any]]:
        own = self._verdicts.get(task_pk)
        shared = self._evidence.history(own) if own else []
        for result in self._others.get(task_pk, ()):
            # Whether a decision counts depends on the score and the policy of what reuses it.
            if own and any(decision.result_id == result.pk for decision in shared):
                counting = self._agreed(own)
            else:
                counting = self._evidence.counting(self._as_verdict(result))
            if decisions := [d for d in counting if d.result_id == result.pk]:
                yield {"run": result.run.name, **self._answer(result, decisions)}

    def _as_verdict(self, result: Result) -> Verdict:
        scored = getattr(result, "verdict", None)
        return Verdict(
            result_id=result.pk,
            run_id=result.run_id,
            task_id=result.task_id,
            answer_key=result.answer_key,
            passages_key=result.passages_key,
            version=self._version,
            passed=scored.passed if scored else None,
            doubtful=bool(scored and scored.doubtful),
        )

    def _binding(self, verdict: Verdict) -> list[Decision]:
        return [d for d in self._agreed(verdict) if d.result_id == verdict.pk]

    def _agreed(self, verdict: Verdict) -> list[Decision]:
        """A dispute goes in too, as it bars reuse. The first of two needed reviews does not."""
        opinion = self._evidence.opinion(verdict)
        return self._evidence.counting(verdict) if opinion.settled or opinion.disputed else []

    def _answer(self, result: Result, decisions: list[Decision]) -> dict[str, Any]:
        said = [
            {
                "by": self._names[decision.by_id] if decision.by_id else decision.judge,
                "at": timestamp(decision.at),
                **{name: getattr(decision, name) for name in _SAID},
                "with_passages": decision.answer_key != result.answer_key,
            }
            for decision in decisions
        ]
        answered = {name: getattr(result, name) for name in ("response", "status", "contexts")}
        return {**answered, "decisions": said}
