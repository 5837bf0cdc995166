"""A run as result rows: the task, the answer, the score, every decision and the verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from capbench_site.core.bulk import pages_of
from capbench_site.core.canonical import timestamp
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import Source, Verdict

BATCH = 1000


def result_rows(run: Run) -> Iterator[dict[str, Any]]:
    """In input order, and in flat memory."""
    verdicts = Verdict.objects.filter(run=run).select_related("result", "task", "score")
    for batch in pages_of(verdicts, "position", BATCH):
        yield from rows_of(batch)


def rows_of(verdicts: Sequence[Verdict]) -> Iterator[dict[str, Any]]:
    states = states_seen(verdicts)
    decisions: dict[int, list[Decision]] = defaultdict(list)
    own = Decision.objects.filter(result__in=[verdict.pk for verdict in verdicts])
    for decision in own.select_related("by").order_by("pk"):
        decisions[decision.result_id].append(decision)
    reused = [verdict.origin_id for verdict in verdicts if verdict.source == Source.REUSED]
    origins = Decision.objects.select_related("by", "run").in_bulk(reused)
    for verdict in verdicts:
        origin = origins[verdict.origin_id] if verdict.source == Source.REUSED else None
        yield _row(verdict, states[verdict.pk], decisions.get(verdict.pk, []), origin)


def states_seen(verdicts: Sequence[Verdict]) -> dict[int, TaskState]:
    """For each verdict, its task as it was scored."""
    states = {}
    for version in {verdict.version for verdict in verdicts}:
        some = [verdict for verdict in verdicts if verdict.version == version]
        by_task = states_of((verdict.task for verdict in some), version)
        states.update({verdict.pk: by_task[verdict.task_id] for verdict in some})
    return states


def _row(
    verdict: Verdict, task: TaskState, decisions: list[Decision], origin: Decision | None
) -> dict[str, Any]:
    result, score, row = verdict.result, verdict.score, task.as_row()
    superseded = {decision.supersedes_id for decision in decisions}
    return {
        **row,
        "metadata": dict(sorted({**row["metadata"], **result.metadata}.items())),
        "response": result.response,
        "status": result.status,
        "profile": score.profile,
        "score": score.score,
        "passed": score.passed,
        "p_correct": score.p_correct,
        "metrics": dict(sorted(score.metrics.items())),
        "option": score.option,
        "flags": score.flags,
        "priority": score.priority,
        "verdict": verdict.value,
        "verdict_source": verdict.source,
        "critical": verdict.critical,
        "decisions": [decision_fields(d, superseded=d.pk in superseded) for d in decisions],
        "reused_from": origin and {"run": origin.run.name, **_who_said_what(origin)},
        "prompt_tokens": result.prompt_tokens,
        "completion_tokens": result.completion_tokens,
        "latency_ms": result.latency_ms,
    }


def _who_said_what(decision: Decision) -> dict[str, Any]:
    return {"decision": decision.decision, "by": decision.author, "at": timestamp(decision.at)}


def decision_fields(decision: Decision, *, superseded: bool) -> dict[str, Any]:
    return {
        **_who_said_what(decision),
        "kind": decision.kind,
        "critical": decision.critical,
        "reasons": decision.reasons,
        "note": decision.note,
        "confidence": decision.confidence,
        "blind": decision.blind,
        "version": decision.version,
        "superseded": superseded,
    }
