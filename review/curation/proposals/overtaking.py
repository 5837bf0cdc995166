"""Closing the open proposals that a new version settles, and marking those that it rolls back."""

from django.db.models import Q

from capbench_site.core.bulk import batches, pages_of, short_write
from capbench_site.core.errors import UserError
from datasets.tasks.models import Task, Version
from datasets.tasks.selectors import Histories, revised_between, states_of
from datasets.tasks.state import TaskState
from datasets.versions import rollback
from review.curation.proposals.models import STATES, Proposal
from review.curation.proposals.values import TASK_KINDS, already_true, new_id
from review.ledger.decisions.models import Ruling
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.lapsing import has_lapsed


def close_overtaken(version: Version) -> None:
    for task_pks in batches(revised_between(version.dataset, version.number - 1, version.number)):
        waiting = Proposal.objects.filter(STATES["open"], task__in=task_pks)
        histories = Histories(task_pks)
        done = [
            proposal.pk
            for proposal in waiting.prefetch_related("evidence__decision")
            if _overtaken(proposal, histories, version.number)
        ]
        with short_write():
            lock_dataset(version.dataset_id)
            waiting.filter(pk__in=done).update(overtaken=True, closed_at=version.published_at)


def mark_rollbacks(version: Version) -> None:
    """Rolling back a rollback makes them published again."""
    reverses = version.changes.filter(origin__startswith=rollback.ORIGIN)
    for tasks in pages_of(Task.objects.filter(pk__in=reverses.values("task"))):
        states = states_of(tasks, version.number)
        by_id = {state.task_id: state for state in states.values()}
        about = Q(task__in=tasks) | Q(kind=Proposal.Kind.ADD_TASK)
        published = version.dataset.proposals.filter(
            about, change__version__number__lt=version.number
        )
        marked = []
        for proposal in published:
            if now := states.get(proposal.task_id or 0) or by_id.get(new_id(proposal)):
                proposal.rolled_back = not _holds(proposal, now)
                marked.append(proposal)
        with short_write():
            Proposal.objects.bulk_update(marked, ["rolled_back"], batch_size=200)


def _holds(proposal: Proposal, now: TaskState) -> bool:
    if proposal.kind in TASK_KINDS:
        return now.excluded == (proposal.kind == Proposal.Kind.REPLACE_TASK)
    if proposal.kind == Proposal.Kind.CORRECT_KEY:
        return now.expected_output == proposal.value["text"]
    try:
        return already_true(now, proposal.kind, proposal.value)
    except UserError:
        return False


def _overtaken(proposal: Proposal, histories: Histories, number: int) -> bool:
    now = histories.at(proposal.task_id or 0, number)
    if now is None:
        return False
    if now.excluded and proposal.kind != Proposal.Kind.REPLACE_TASK:
        return True
    try:
        return already_true(now, proposal.kind, proposal.value) or _mended(proposal, histories, now)
    except UserError:
        return False


def _mended(proposal: Proposal, histories: Histories, now: TaskState) -> bool:
    """Whether it rests only on `bad_task` decisions, and all of those have lapsed."""
    decisions = [evidence.decision for evidence in proposal.evidence.all()]
    return bool(decisions and not proposal.original) and all(
        decision is not None
        and decision.decision == Ruling.BAD_TASK
        and (then := histories.at(decision.task_id, decision.version)) is not None
        and has_lapsed(Ruling.BAD_TASK, then, now, response="", plainly_wrong=False)
        for decision in decisions
    )
