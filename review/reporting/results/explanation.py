"""Why a result has the score and the verdict that it has."""

from typing import Any

from capbench_site.accounts.models import User
from datasets.tasks.selectors import state_of
from evaluation.scores.models import Score, Scoring
from evaluation.scores.scorers import case_of
from evaluation.scoring import METRICS, PROFILES
from evaluation.scoring.evidence import evidence, reference_spans
from review.ledger.decisions.models import Decision
from review.ledger.decisions.visibility import decisions_for
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict
from review.reviewing.cases.showing import flag_reasons


def explain(verdict: Verdict, user: User) -> dict[str, Any]:
    result, score = verdict.result, verdict.score
    task = state_of(verdict.task, verdict.version)
    earlier = result.scores.filter(scoring__state=Scoring.State.DONE).exclude(pk=score.pk)
    return {
        "run": verdict.run,
        "verdict": verdict,
        "result": result,
        "score": score,
        "task": task,
        "profile": PROFILES.get(score.profile),
        "spans": evidence(case_of(task, result)) if result.response else [],
        "references": [(r, reference_spans(r, result.response or "")) for r in task.accepted],
        "flags": flag_reasons(score),
        "other_columns": sorted(result.metadata.items()),
        "metrics": [(name, score.metrics[name], METRICS.get(name)) for name in _ordered(score)],
        "decisions": _history(verdict, user),
        "earlier": earlier.select_related("scoring__version").order_by("-pk"),
    }


def _ordered(score: Score) -> list[str]:
    return [
        name for name in dict.fromkeys([*METRICS, *sorted(score.metrics)]) if name in score.metrics
    ]


def _history(verdict: Verdict, user: User) -> list[tuple[Decision, str]]:
    """Each decision that this person may see, with why it no longer counts."""
    live = {d.pk for d in Evidence(verdict.run.dataset, [verdict.task_id]).live(verdict)}
    decisions = list(
        decisions_for(user).filter(result=verdict.pk).select_related("by").order_by("pk")
    )
    superseded = {decision.supersedes_id for decision in decisions}

    def standing(decision: Decision) -> str:
        if decision.pk in superseded:
            return "superseded"
        return "" if decision.pk in live or decision.decision == "undone" else "lapsed"

    return [(decision, standing(decision)) for decision in decisions]
