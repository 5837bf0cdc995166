"""Where a run's newest audit stands, for someone who works by files and commands."""

from typing import Any

from evaluation.runs.models import Run
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.audits.estimating import Survey
from review.reviewing.audits.packing import design_of, unpack_keys
from review.reviewing.audits.selectors import live_parts
from review.reviewing.audits.standing import labels_of


def status_of(run: Run) -> dict[str, Any] | None:
    """`next`: the first undecided task of the sample, beyond which nothing is extrapolated."""
    part = live_parts().filter(run=run).first()
    if part is None:
        return None
    survey = Survey.of(design_of(part), labels_of(part).people)
    judged, case = len(survey.start), None
    if judged < len(survey.sample):
        task_pk = int(unpack_keys(part.audit.tasks)[survey.sample[judged]])
        case = Verdict.objects.select_related("task").get(run=run, task=task_pk)
    return {
        "id": part.audit_id,
        "size": len(survey.sample),
        "decided": int(survey.decided[survey.sample].sum()),
        "judged": judged,
        "finished": survey.finished,
        "next": case.task.task_id if case else None,
        "needs_curator": bool(case and case.queue in (Queue.ESCALATED, Queue.HELD)),
    }


def describe_import(outcome: dict[str, Any]) -> str:
    """What `import_decisions` and `import_sheet` print."""
    o = outcome
    skipped = f", {o['skipped']:,} bad rows skipped" if o.get("skipped") else ""
    counts = f"{o['decisions']:,} new, {o['unchanged']:,} already in{skipped}"
    status = _describe(o["audit"]) if o["audit"] else []
    return "\n".join([f"Decisions by {o['reviewer']}: {counts}.", *status])


def _describe(s: dict[str, Any]) -> list[str]:
    if s["finished"]:
        return [f"Audit {s['id']} is finished. `summary` gives its estimate."]
    lines = [f"Audit {s['id']}: {s['decided']:,} of {s['size']:,} tasks are decided."]
    if s["decided"] > s["judged"]:
        lines.append(f"Only the first {s['judged']:,} count until {s['next']!r} is decided too.")
    if s["needs_curator"]:
        lines.append(
            f"{s['next']!r} is unsure, a bad task or disputed. A curator resolves it, on the "
            "review screen or with `import_decisions --resolve`, or mends or excludes the task."
        )
    if s["next"] is None:
        lines.append("Decisions from before the draw have lapsed, and must be made again.")
    return lines
