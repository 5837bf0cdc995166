"""A proposal in words, and as JSON."""

from typing import Any

from capbench_site.core.canonical import timestamp
from datasets.tasks.state import QualityFlag, lettered
from review.curation.proposals.effects import Effect
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.values import TASK_KINDS, TEXT_KINDS


def _sets_facts(proposal: Proposal) -> bool:
    return proposal.kind == Proposal.Kind.EDIT and list(proposal.value) == ["facts"]


def title(proposal: Proposal) -> str:
    if _sets_facts(proposal):
        return "Set the facts"
    if (
        proposal.kind == Proposal.Kind.ACCEPT_ANSWER
        and proposal.task
        and proposal.task.source.is_open
    ):
        return "Accept as a reference"
    if proposal.kind != Proposal.Kind.SET_FLAG:
        return str(Proposal.Kind(proposal.kind).label)
    flag, value = proposal.value["flag"], proposal.value["value"]
    if flag == QualityFlag.EXCLUDE_FROM_SCORE:
        return "Exclude the task"
    if flag == QualityFlag.SOURCE_ANSWER_CONFIDENCE:
        return f"Set confidence in the key to {value}"
    return f"Mark as {flag.replace('_', '-')}"


def gist(proposal: Proposal) -> str:
    value = proposal.value
    if proposal.kind in TEXT_KINDS:
        options = lettered(proposal.task.choices if proposal.task else ())
        text = str(value["text"])
        return f"{text}. {options[text]}" if text in options else text
    if proposal.kind in TASK_KINDS:
        return str(value["input_text"])
    if proposal.kind == Proposal.Kind.SET_FLAG:
        return str(value["reason"])
    if _sets_facts(proposal):
        return str(value["facts"]).replace("<OR>", " or ").replace("<AND>", "; and ")
    return "; ".join(f"{name}: {new}" for name, new in value.items())


def as_json(proposal: Proposal, effect: Effect | None = None) -> dict[str, Any]:
    """From `selectors.all_proposals`, it costs no query."""
    return {
        "id": proposal.pk,
        "dataset": proposal.dataset.name,
        "task_id": proposal.task.task_id if proposal.task else None,
        "kind": proposal.kind,
        "value": proposal.value,
        "state": proposal.state,
        "created_at": timestamp(proposal.created_at),
        "evidence": [_evidence(evidence) for evidence in proposal.evidence.all()],
        **({"effect": effect.as_json()} if effect else {}),
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        "source": evidence.source,
        "by": evidence.by.username if evidence.by else None,
        "run": evidence.result.run.name if evidence.result else None,
        "decision": evidence.decision.decision if evidence.decision else None,
        "reason": evidence.reason,
        "model": evidence.model,
        "passage": evidence.passage,
        "at": timestamp(evidence.at),
    }
