"""Why a result has the score and the verdict that it has."""

import json
from typing import Any

from django.db.models import Q

from capbench_site.accounts.models import User
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result
from evaluation.scores.models import Score, Scoring
from evaluation.scoring import METRICS, PROFILES
from review.ledger.deciding.visibility import decisions_for
from review.ledger.decisions.models import Decision
from review.ledger.marks.standing import Mark, MarkReader
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.cases.columns import columns_of
from review.reviewing.cases.scorecards import in_words
from review.reviewing.cases.showing import flag_reasons, task_of
from review.reviewing.cases.texts import texts_of


def explain(verdict: Verdict, user: User) -> dict[str, Any]:
    result, score = verdict.result, verdict.score
    task = task_of(verdict)
    earlier = result.scores.filter(scoring__state=Scoring.State.DONE).exclude(pk=score.pk)
    marks = MarkReader(verdict.run.dataset_id).of([result])[result.pk]
    return {
        "run": verdict.run,
        "verdict": verdict,
        "result": result,
        "score": score,
        "task": task,
        "profile": PROFILES.get(score.profile),
        "texts": texts_of(task, result, score),
        "columns": columns_of(verdict.run.dataset, task, result, blind=False),
        "flags": flag_reasons(score),
        "other_columns": _other_columns(result, task),
        "metrics": [(name, score.metrics[name], METRICS.get(name)) for name in _ordered(score)],
        "decisions": _history(verdict, user),
        "marks": in_words(visible_marks(marks, verdict, user), result.response or ""),
        "earlier": earlier.select_related("scoring__version").order_by("-pk"),
    }


def visible_marks(marks: list[Mark], verdict: Verdict, user: User) -> list[Mark]:
    """As with decisions, a reviewer sees no other person's while the case waits for reviews."""
    if user.is_curator or verdict.queue != Queue.OPEN:
        return marks
    return [mark for mark in marks if mark["judge"] or mark["by"] == user.username]


def _other_columns(result: Result, task: TaskState) -> list[tuple[str, Any]]:
    """Some imports keep the passages or the chat here too, and those have their own place."""
    shown = [list(parts) for parts in (result.contexts, task.messages) if parts]
    return sorted(item for item in result.metadata.items() if _parsed(item[1]) not in shown)


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) and value.startswith("[") else value
    except (ValueError, RecursionError):
        return value


def _ordered(score: Score) -> list[str]:
    return [
        name for name in dict.fromkeys([*METRICS, *sorted(score.metrics)]) if name in score.metrics
    ]


def _history(verdict: Verdict, user: User) -> list[tuple[Decision, str]]:
    """Each decision on this answer that this person may see, with why it no longer counts."""
    evidence = Evidence(verdict.run.dataset, [verdict.task_id])
    live = {d.pk for d in (*evidence.counting(verdict), *evidence.live(verdict))}
    made = {d.pk for d in (*evidence.history(verdict), *evidence.on(verdict.pk))}
    seen = decisions_for(user).filter(pk__in=made)
    if verdict.queue == Queue.OPEN and not user.is_curator:  # another run may need fewer reviews
        seen = seen.filter(Q(by=user) | Q(by=None))
    decisions = list(seen.select_related("by", "run").order_by("pk"))
    superseded = {decision.supersedes_id for decision in decisions}

    def standing(decision: Decision) -> str:
        if decision.pk in superseded:
            return "superseded"
        return "" if decision.pk in live or decision.decision == "undone" else "lapsed"

    return [(decision, standing(decision)) for decision in decisions]
