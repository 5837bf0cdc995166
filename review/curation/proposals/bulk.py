"""Approving many proposals at once, short of those that a curator should look at first."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.progress import SILENT, Progress
from review.curation.proposals.effects import effects_of
from review.curation.proposals.models import Proposal
from review.curation.proposals.settling import approve
from review.curation.proposals.values import TEXT_KINDS, new_id

BATCH = 200


@dataclass
class Approval:
    approved: list[Proposal] = field(default_factory=list)
    held: list[Proposal] = field(default_factory=list)


def approve_safe(
    *, proposals: Sequence[Proposal], by: User | None, progress: Progress = SILENT
) -> Approval:
    """Held back: one with a warning, one that would contradict a person, and competing keys."""
    waiting = [proposal for proposal in proposals if proposal.state == "open"]
    answers = Counter(p.task_id for p in waiting if p.kind in TEXT_KINDS)
    keyed = {p.task_id for p in waiting if p.kind == Proposal.Kind.CORRECT_KEY}
    contested = {task_pk for task_pk in keyed if answers[task_pk] > 1}
    done = Approval()
    progress.stage("Approving", len(waiting))
    for some in _rounds(waiting):
        effects = effects_of(some)
        held = {p.pk for p in some if effects[p.pk].needs_a_look or p.task_id in contested}
        done.held += [proposal for proposal in some if proposal.pk in held]
        done.approved += approve(proposals=[p for p in some if p.pk not in held], by=by)
        progress.advance(len(some))
    return done


def _rounds(proposals: Sequence[Proposal]) -> list[list[Proposal]]:
    """A task's second proposal waits for the next round, to be tried on top of its first."""
    seen: Counter[Hashable] = Counter()
    rounds: dict[int, list[Proposal]] = {}
    for proposal in proposals:
        tasks = [(proposal.dataset_id, one) for one in (proposal.task_id, new_id(proposal)) if one]
        turn = max(seen[task] for task in tasks)
        rounds.setdefault(turn, []).append(proposal)
        for task in tasks:
            seen[task] = turn + 1
    return [some for group in rounds.values() for some in batches(group, BATCH)]
