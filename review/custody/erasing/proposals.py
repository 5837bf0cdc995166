"""Proposals and draft changes copy answers and notes, so they go with them.

What was published is part of a version, and stays for as long as its dataset does.
"""

from django.db.models import QuerySet

from datasets.tasks.state import plain_spacing
from datasets.versions.models import Change
from evaluation.runs.models import Result, Run
from review.curation.proposals.models import STATES, Evidence, Proposal

ERASED = "The reason was erased with its run."


def published_from(run: Run) -> "QuerySet[Proposal]":
    return Proposal.objects.filter(STATES["published"], evidence__result__run=run).distinct()


def withdraw_proposals(result_pks: list[int]) -> None:
    tasks = Result.objects.filter(pk__in=result_pks).values("task")
    proposals = Proposal.objects.filter(task__in=tasks).select_related("change")
    erased = set(result_pks)
    for proposal in proposals.prefetch_related("evidence"):
        evidence = list(proposal.evidence.all())
        going = [one for one in evidence if one.result_id in erased]
        if all(one in going or one.source == Evidence.Source.SUSPECTS for one in evidence) and (
            going or _only_they_said_it(proposal, erased)
        ):
            _forget_reasons(proposal, evidence)
            Change.objects.filter(
                task=proposal.task_id, origin=proposal.origin, version=None
            ).delete()
            proposal.delete()
        elif going:
            _forget_reasons(proposal, going)
    Evidence.objects.filter(result__in=result_pks).delete()


def _only_they_said_it(proposal: Proposal, erased: set[int]) -> bool:
    """The ranking's proposals, and those whose decision was undone, name no result."""
    text = _plain(proposal.original.get("value", proposal.value).get("text", ""))
    if not text:
        return False
    answers = Result.objects.filter(task=proposal.task_id).values_list("pk", "response")
    sayers = {pk for pk, response in answers if text in _plain(response or "")}
    return bool(sayers) and sayers <= erased


def _plain(text: str) -> str:
    return plain_spacing(text.replace("**", "")).casefold()


def _forget_reasons(proposal: Proposal, evidence: list[Evidence]) -> None:
    reasons = {plain_spacing(one.reason) for one in evidence} - {""}

    def forget(value: dict[str, object]) -> None:
        if plain_spacing(str(value.get("reason", ""))) in reasons:
            value["reason"] = ERASED

    for change in Change.objects.filter(task=proposal.task_id, origin=proposal.origin):
        if plain_spacing(change.reason) in reasons:
            change.reason = ERASED
        if change.version_id is None:
            forget(change.value)
        change.save(update_fields=["reason", "value"])
    forget(proposal.value)
    forget(proposal.original.get("value", {}))
    proposal.save(update_fields=["value", "original"])
