"""Making proposals. Equal ones merge and keep their evidence; a settled one does not come back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, insert_rows
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from capbench_site.core.text import storable
from capbench_site.trail import chain
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import TaskState, question_key
from evaluation.runs.models import Result
from review.curation.proposals import values
from review.curation.proposals.models import STATES, Evidence, Proposal
from review.ledger.verdicts.keeping import lock_dataset

LONGEST_REASON = 10_000


@dataclass(frozen=True)
class Suggestion:
    task_pk: int | None
    kind: str
    value: Mapping[str, Any]
    source: str
    by_pk: int | None = None
    result_pk: int | None = None
    decision_pk: int | None = None
    reason: str = ""
    model: str = ""
    passage: str = ""
    insistent: bool = False  # it is raised anew even where a curator has closed its equal


@transaction.atomic
def propose(
    *,
    task: Task | None,
    kind: str,
    value: Mapping[str, Any],
    source: str,
    by: User | None,
    dataset: Dataset | None = None,
    result: Result | None = None,
    reason: str = "",
    model: str = "",
    passage: str = "",
) -> Proposal | None:
    """The open proposal, new or merged. None where it is already true, approved or rejected."""
    dataset_pk = task.dataset_id if task else dataset.pk if dataset else None
    if dataset_pk is None:
        raise UserError("A proposal needs a task, or the dataset that a new task is for.")
    if result and (task is None or result.task_id != task.pk):
        raise UserError("That result answers another task.")
    if len(reason) > LONGEST_REASON:
        raise UserError(f"The reason is longer than {LONGEST_REASON:,} characters.")
    lock_dataset(dataset_pk)
    dataset = Dataset.objects.get(pk=dataset_pk)
    task_pk = task.pk if task and kind != Proposal.Kind.ADD_TASK else None
    by_pk, result_pk = by.pk if by else None, result.pk if result else None
    one = Suggestion(task_pk, kind, value, source, by_pk, result_pk, None, reason, model, passage)
    made = [found for found in store(dataset, [one], strict=True) if found.state == "open"]
    if made:
        chain.record(by, "proposals.made", dataset, source=source, proposal=made[0].pk)
    return made[0] if made else None


def propose_many(*, dataset: Dataset, suggestions: Sequence[Suggestion], by: User | None) -> int:
    """How many proposals were new. A suggestion that does not fit its task is passed over."""
    total = 0
    for some in batches(suggestions):
        with transaction.atomic():
            lock_dataset(dataset.pk)
            dataset.refresh_from_db()
            began = timezone.now()
            new = [found.pk for found in store(dataset, some) if found.created_at >= began]
            if new:
                source = str(some[0].source)
                chain.record(by, "proposals.made", dataset, source=source, count=len(new))
        total += len(new)
    return total


def store(
    dataset: Dataset,
    suggestions: Sequence[Suggestion],
    *,
    strict: bool = False,
    states: Mapping[int, TaskState] | None = None,
) -> list[Proposal]:
    """One batch, under the dataset's lock. Gives the proposals that it touched, in any state."""
    if states is None:
        tasks = tasks_in(dataset).filter(pk__in={one.task_pk for one in suggestions if one.task_pk})
        states = states_of(tasks, dataset.version)
    wanted: dict[str, Proposal] = {}
    voices: dict[str, tuple[str, Suggestion]] = {}
    for one in suggestions:
        try:
            proposal = _proposal(dataset, states.get(one.task_pk or 0), one)
        except UserError:
            if strict:
                raise
            continue
        if proposal:
            wanted.setdefault(proposal.key, proposal)
            voice = [one.source, one.by_pk, one.result_pk, one.decision_pk, one.model]
            # A ranking's figures move with every run, yet it stays one voice.
            said = [one.reason, one.passage] if one.source != Evidence.Source.SUSPECTS else []
            voices[digest([proposal.key, voice, said])] = (proposal.key, one)
    if not wanted:
        return []
    if insistent := {key for key, one in voices.values() if one.insistent}:
        _make_room(insistent)
    found = {proposal.key: proposal for proposal in _known([*wanted])}
    made = Proposal.objects.bulk_create(new for key, new in wanted.items() if key not in found)
    found |= {proposal.key: proposal for proposal in made}
    _keep_evidence({voice: (found[key].pk, one) for voice, (key, one) in voices.items()})
    return list(found.values())


@prepared
def _known(keys: list[str]) -> QuerySet[Proposal]:
    return Proposal.objects.filter(key__in=keys).select_related("change")


def _make_room(keys: set[str]) -> None:
    """A closed proposal gives up its key, and stays as history."""
    waiting = STATES["open"] | STATES["drafted"]
    closed = list(Proposal.objects.filter(key__in=keys).exclude(waiting))
    for proposal in closed:
        proposal.key = digest([proposal.key, proposal.pk])
    Proposal.objects.bulk_update(closed, ["key"])


def _proposal(dataset: Dataset, state: TaskState | None, one: Suggestion) -> Proposal | None:
    if one.source not in Evidence.Source.values:
        raise UserError(f"{one.source!r} is no source; use {', '.join(Evidence.Source.values)}.")
    value = values.cleaned(state, one.kind, one.value, one.reason)
    if state and values.already_true(state, one.kind, value):
        return None
    if one.kind == Proposal.Kind.ADD_TASK and _has_question(dataset, value):
        return None
    key = values.key_of(dataset.pk, one.task_pk, one.kind, value)
    return Proposal(dataset=dataset, task_id=one.task_pk, kind=one.kind, value=value, key=key)


def _has_question(dataset: Dataset, row: Mapping[str, Any]) -> bool:
    same = tasks_in(dataset).filter(question_key=question_key(row["input_text"]))
    return [row["choices"], row["context"]] in map(list, same.values_list("choices", "context"))


def _keep_evidence(voices: Mapping[str, tuple[int, Suggestion]]) -> None:
    columns = ("key", "proposal", "source", "by", "result", "decision", "reason", "model")
    now = Evidence._meta.get_field("at").get_db_prep_save(
        timezone.now(), transaction.get_connection()
    )
    rows = [
        (
            *(key, pk, str(one.source), one.by_pk, one.result_pk, one.decision_pk),
            *map(storable, (one.reason, one.model, one.passage)),
            now,
        )
        for key, (pk, one) in voices.items()
    ]
    insert_rows(Evidence, (*columns, "passage", "at"), rows, replace_on=["key"])
