"""Proposals from lint and from the suspects. A curator asks for them, so the inbox stays short."""

from collections.abc import Mapping
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.progress import SILENT, Progress
from datasets.lint.reports import findings_of
from datasets.tasks.models import Dataset
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.proposing import Suggestion, propose_many
from review.curation.proposals.values import exclusion
from review.curation.suspects.ranking import ranking_of

TOP = 25
LEAST_CHANCE = 0.05  # below it, a suspect is proposed only by hand


def from_lint(*, dataset: Dataset, by: User | None, progress: Progress = SILENT) -> int:
    """Each error or warning that names its own mend."""
    findings = findings_of(dataset, progress).exclude(kind="").exclude(severity="hint")
    suggestions = [
        Suggestion(
            found.task_id, found.kind, found.value, Evidence.Source.LINT, reason=found.message
        )
        for found in findings
    ]
    return propose_many(dataset=dataset, suggestions=suggestions, by=by)


def from_suspects(
    *, dataset: Dataset, top: int = TOP, by: User | None, progress: Progress = SILENT
) -> int:
    """The likeliest suspects on whose answer the runs agree, of those not yet put to a curator."""
    asked = Evidence.objects.filter(proposal__dataset=dataset, source=Evidence.Source.SUSPECTS)
    seen = set(asked.values_list("proposal__task_id", flat=True))
    suspects = [s for s in ranking_of(dataset, progress).suspects if s["chance"] >= LEAST_CHANCE]
    new = [
        suspect for suspect in suspects if suspect["proposal"] and suspect["task_pk"] not in seen
    ]
    return propose_many(dataset=dataset, suggestions=list(map(suggestion_for, new[:top])), by=by)


def suggestion_for(suspect: Mapping[str, Any]) -> Suggestion:
    """With no answer to offer, it proposes exclusion, which the inbox can turn into any mend."""
    out = {"kind": Proposal.Kind.SET_FLAG, "value": exclusion(suspect["reason"])}
    change: Mapping[str, Any] = suspect["proposal"] or out
    return Suggestion(
        suspect["task_pk"],
        change["kind"],
        change["value"],
        Evidence.Source.SUSPECTS,
        reason=suspect["reason"],
    )
