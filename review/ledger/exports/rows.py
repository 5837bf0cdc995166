"""A run as result rows: the task, the answer, the score, every decision and the verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, cast

from capbench_site.core.bulk import among
from capbench_site.core.canonical import timestamp
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import Decision
from review.ledger.exports.records import Record, record_of, records_in
from review.ledger.marks.standing import Mark, MarkReader
from review.ledger.verdicts.models import Source, Verdict

Row = dict[str, Any]


def result_rows(run: Run) -> Iterator[Row]:
    """In input order, and in flat memory. Read them inside `one_moment_of`."""
    reader = MarkReader(run.dataset_id)
    for records in records_in(run):
        yield from _rows(records, reader.of(cast("list[Result]", [r for r, _ in records])))


def rows_of(verdicts: Sequence[Verdict]) -> Iterator[Row]:
    states, marks = states_seen(verdicts), {}
    for pk in {verdict.task.dataset_id for verdict in verdicts}:
        marks.update(MarkReader(pk).of([v.result for v in verdicts if v.task.dataset_id == pk]))
    return _rows([(record_of(verdict), states[verdict.pk]) for verdict in verdicts], marks)


def states_seen(verdicts: Sequence[Verdict]) -> dict[int, TaskState]:
    """For each verdict, its task as it was scored."""
    states = {}
    for version in {verdict.version for verdict in verdicts}:
        some = [verdict for verdict in verdicts if verdict.version == version]
        by_task = states_of((verdict.task for verdict in some), version)
        states.update({verdict.pk: by_task[verdict.task_id] for verdict in some})
    return states


def _rows(
    records: Sequence[tuple[Record, TaskState]], marks: dict[int, list[Mark]]
) -> Iterator[Row]:
    decisions: dict[int, list[Decision]] = defaultdict(list)
    own = Decision.objects.filter(result__in=among(record.pk for record, _ in records))
    for decision in own.prefetch_related("by").order_by("pk"):
        decisions[decision.result_id].append(decision)
    reused = [record.origin_id for record, _ in records if record.source == Source.REUSED]
    origins = Decision.objects.prefetch_related("by", "run").in_bulk(reused)
    for record, task in records:
        origin = origins.get(record.origin_id) if record.source == Source.REUSED else None
        row = _row(record, task, decisions.get(record.pk, ()), origin)
        row["marks"] = marks[record.pk]
        yield row


def _row(
    record: Record, task: TaskState, decisions: Sequence[Decision], origin: Decision | None
) -> Row:
    row, superseded = task.as_row(), {decision.supersedes_id for decision in decisions}
    row["metadata"] = dict(sorted({**row["metadata"], **record.metadata}.items()))
    if task.messages:
        reply = {"role": "assistant", "content": record.response}
        row["messages"] += [*record.steps, *[reply] * record.replied_in_messages]
    elif record.steps:
        row["steps"] = record.steps
    if record.contexts:
        row["contexts"] = record.contexts
    row |= {
        "response": record.response,
        "status": record.status,
        "profile": record.profile,
        "score": record.score,
        "passed": record.passed,
        "p_correct": record.p_correct,
        "metrics": dict(sorted(record.metrics.items())),
        "option": record.option,
        "flags": record.flags,
        "priority": record.priority,
        "verdict": record.value,
        "verdict_source": record.source,
        "critical": record.critical,
        "decisions": [decision_fields(d, superseded=d.pk in superseded) for d in decisions],
        "reused_from": origin and _reused(origin),
        "prompt_tokens": record.prompt_tokens,
        "completion_tokens": record.completion_tokens,
        "latency_ms": record.latency_ms,
    }
    return row


def _reused(origin: Decision) -> Row:
    reasons = {"reasons": origin.reasons} if origin.reasons else {}
    return {"run": origin.run.name, **_who_said_what(origin), **reasons}


def _who_said_what(decision: Decision) -> Row:
    return {"decision": decision.decision, "by": decision.author, "at": timestamp(decision.at)}


def decision_fields(decision: Decision, *, superseded: bool) -> Row:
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
        **({"better_answer": decision.better_answer} if decision.better_answer else {}),
    }
