"""A curator's word on proposals. Approving only drafts a change: publishing makes it count."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import state_of
from datasets.versions.drafts import Edit, discard_changes, draft_changes, draft_of
from datasets.versions.models import Change
from review.curation.proposals import values
from review.curation.proposals.models import STATES, Proposal
from review.curation.proposals.selectors import source_runs
from review.ledger.verdicts.keeping import lock_dataset

MOST_AT_ONCE = 2000
EDITED = "Someone edited that proposal meanwhile, so nothing was done. Reload, and look again."
CLOSING = ("rejected", "overtaken", "rolled_back", "change", "curator", "closed_at")


@transaction.atomic
def approve(*, proposals: Iterable[Proposal], by: User | None) -> list[Proposal]:
    """Put open proposals into their datasets' drafts, all or none. Gives those that it moved."""
    groups = _locked(proposals, STATES["open"], by, as_read=True)
    for group in groups.values():
        _refuse_competing(group)
    for dataset, group in groups.items():
        sources = source_runs(group)
        edits = [edit for proposal in group for edit in _edits(proposal, sources[proposal.pk])]
        changes = draft_changes(dataset=dataset, edits=edits, by=by)
        first = {change.origin: change for change in reversed(changes)}
        for proposal in group:
            # It has no change where it only undid what the draft did to its task.
            proposal.change = first.get(proposal.origin)
            proposal.overtaken = proposal.change is None
    return _save(groups, "proposals.approved", by)


@transaction.atomic
def reject(*, proposals: Iterable[Proposal], by: User | None) -> list[Proposal]:
    groups = _locked(proposals, STATES["open"], by)
    for group in groups.values():
        for proposal in group:
            proposal.rejected = True
    return _save(groups, "proposals.rejected", by)


@transaction.atomic
def reopen(*, proposals: Iterable[Proposal], by: User | None) -> list[Proposal]:
    """Take back a rejection, or an approval that is not yet published."""
    groups = _locked(proposals, ~STATES["open"], by)
    if any(p.state == "published" for group in groups.values() for p in group):
        raise UserError("That change is published. Roll its version back to take it back.")
    for dataset, group in groups.items():
        drafted = draft_of(dataset).filter(origin__in=[proposal.origin for proposal in group])
        discard_changes(dataset=dataset, changes=drafted, by=by)
        for proposal in group:
            proposal.change = None
            proposal.rejected = proposal.overtaken = proposal.rolled_back = False
    return _save(groups, "proposals.reopened", by)


ACTIONS = {"approve": approve, "reject": reject, "reopen": reopen}


@transaction.atomic
def amend(*, proposal: Proposal, kind: str, value: Mapping[str, Any], by: User | None) -> Proposal:
    """Reword an open proposal, or make it another kind. It keeps its evidence."""
    groups = _locked([proposal], STATES["open"], by)
    if not groups:
        raise UserError("Only an open proposal can be edited.")
    ((dataset, (proposal,)),) = groups.items()
    if (kind == Proposal.Kind.ADD_TASK) != (proposal.task is None):
        raise UserError("A new task and a change to a task cannot be turned into each other.")
    state = state_of(proposal.task, dataset.version) if proposal.task else None
    amended: dict[str, Any] = {"kind": str(kind), "value": values.cleaned(state, kind, value)}
    if state and values.already_true(state, kind, amended["value"]):
        raise UserError(f"That is already so for {state.task_id}.")
    # Its key stays, so that what was first suggested is not suggested again.
    original = proposal.original or {"kind": proposal.kind, "value": proposal.value}
    proposal.original = {} if original == amended else original
    proposal.kind, proposal.value = amended["kind"], amended["value"]
    proposal.save(update_fields=["kind", "value", "original"])
    chain.record(by, "proposal.amended", dataset, proposal=proposal.pk, digest=digest(amended))
    return proposal


def _locked(
    proposals: Iterable[Proposal], wanted: Q, by: User | None, *, as_read: bool = False
) -> dict[Dataset, list[Proposal]]:
    """Read again under their datasets' locks, so that a second click finds nothing to do."""
    if by and not by.is_curator:
        raise UserError("Only a curator can settle proposals.")
    read = {proposal.pk: proposal for proposal in proposals}
    if len(read) > MOST_AT_ONCE:
        raise UserError(f"Settle at most {MOST_AT_ONCE:,} proposals at a time.")
    locked = {pk: lock_dataset(pk) for pk in sorted({p.dataset_id for p in read.values()})}
    groups: dict[Dataset, list[Proposal]] = {}
    fresh = Proposal.objects.filter(wanted, pk__in=read).select_related("task", "change")
    for proposal in fresh.prefetch_related("evidence").order_by("pk"):
        if as_read and proposal.stamp != read[proposal.pk].stamp:
            raise UserError(EDITED)
        groups.setdefault(locked[proposal.dataset_id], []).append(proposal)
    return groups


def _refuse_competing(proposals: list[Proposal]) -> None:
    """A corrected key drops the other answers, so with a second change their order would decide."""
    keyed = {p.task_id: p for p in proposals if p.kind == Proposal.Kind.CORRECT_KEY}
    for proposal in proposals:
        if proposal.kind in values.TEXT_KINDS and keyed.get(proposal.task_id, proposal) != proposal:
            raise UserError(
                f"One proposal corrects the key of {proposal.task}, and another changes its "
                "answers too. Approve them one at a time."
            )


def _edits(proposal: Proposal, runs: set[int]) -> list[Edit]:
    reasons = (evidence.reason for evidence in proposal.evidence.all())
    why = (next(filter(None, reasons), ""), proposal.origin)
    if proposal.kind != Proposal.Kind.REPLACE_TASK:
        return [Edit(proposal.task, proposal.kind, proposal.value, *why, sorted(runs))]
    out = values.retirement(proposal.value)
    return [
        Edit(None, Change.Kind.ADD_TASK, proposal.value, *why),
        Edit(proposal.task, Change.Kind.SET_FLAG, out, *why),
    ]


def _save(groups: dict[Dataset, list[Proposal]], action: str, by: User | None) -> list[Proposal]:
    moved = [proposal for group in groups.values() for proposal in group]
    now = timezone.now()
    for proposal in moved:
        closed = proposal.rejected or proposal.overtaken or proposal.change is not None
        proposal.curator, proposal.closed_at = (by, now) if closed else (None, None)
    Proposal.objects.bulk_update(moved, CLOSING, batch_size=200)
    for dataset, group in groups.items():
        chain.record(by, action, dataset, proposals=[proposal.pk for proposal in group])
    return moved
