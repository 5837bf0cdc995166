from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.tasks.models import Dataset
from review.api.change_values import DESCRIPTION, check_value
from review.api.given import Given, Id, Object, Text, several
from review.api.operations import Call, operation
from review.api.paging import Paged, page, page_of
from review.api.resources.tasks import tasks_named
from review.api.shapes import CountSerializer, person, show_count
from review.curation.proposals import proposing, settling
from review.curation.proposals.bulk import approve_safe
from review.curation.proposals.models import STATES, Evidence, Proposal
from review.curation.proposals.selectors import Choice, all_proposals
from review.curation.proposals.settling import ACTIONS


class EvidenceSerializer(serializers.Serializer):
    source = serializers.ChoiceField(Evidence.Source.values)  # type: ignore[assignment]
    by = person()
    result = serializers.IntegerField(source="result_id", allow_null=True)
    decision = serializers.IntegerField(source="decision_id", allow_null=True)
    reason = serializers.CharField()
    model = serializers.CharField(help_text="The LLM that wrote or ruled it.")
    at = serializers.DateTimeField()


class ProposalSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    dataset = serializers.IntegerField(source="dataset_id")
    task_id = serializers.CharField(source="task.task_id", allow_null=True)
    kind = serializers.ChoiceField(Proposal.Kind.values)
    value = serializers.DictField()
    state = serializers.ChoiceField(list(STATES))
    evidence = EvidenceSerializer(many=True)
    curator = person("curator")
    created_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField(allow_null=True)


class ProposedSerializer(serializers.Serializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null below curator.")


class ProposalFilters(Paged):
    dataset = Id(required=False)
    state = serializers.ChoiceField(list(STATES), required=False)
    kind = serializers.ChoiceField(Proposal.Kind.values, required=False)
    source = serializers.ChoiceField(Evidence.Source.values, required=False)  # type: ignore[assignment]


class Amendment(Given):
    kind = serializers.ChoiceField(Proposal.Kind.values, required=False)
    value = Object(required=False)

    example = {"value": {"text": "J. Austen"}}


class NewProposal(Given):
    dataset = Id()
    task_id = Text(MAX_LABEL_CHARS, required=False, help_text="For every kind but `add_task`.")
    kind = serializers.ChoiceField(Proposal.Kind.values)
    value = Object(help_text=f"{DESCRIPTION} `replace_task`: the new task's row.")
    reason = Text(proposing.LONGEST_REASON, default="")

    example = {
        "dataset": 1,
        "task_id": "t1",
        "kind": "accept_answer",
        "value": {"text": "Miss Austen"},
    }


class Settling(Given):
    ids = several(Id())
    action = serializers.ChoiceField(
        [*ACTIONS, "approve_safe"], help_text="`approve_safe` leaves those that need a look open."
    )

    example = {"ids": [1], "action": "approve"}


def show_proposal(user: User, pk: int) -> Proposal:
    return get_object_or_404(all_proposals(), pk=pk)


def show_proposed(user: User, pk: int) -> dict[str, int | None]:
    """Equal proposals merge, so an old id would tell how someone else decided that answer."""
    return {"id": pk if user.is_curator else None}


@operation(Role.CURATOR, takes=ProposalFilters, gives=page_of(ProposalSerializer))
def list_proposals(call: Call) -> dict[str, Any]:
    """List proposals, oldest first."""
    asked = call.given.get
    choice = Choice("open", asked("dataset"), asked("kind", ""), asked("source", ""))
    proposals = choice.in_any_state(all_proposals())
    if state := asked("state"):
        proposals = proposals.filter(STATES[state])
    return page(call, proposals)


@operation(
    Role.REVIEWER, takes=NewProposal, gives=ProposedSerializer, status=201, shown_by=show_proposed
)
def propose(call: Call) -> int:
    """Suggest a change to a curator.

    An equal proposal that is still open gains your voice.
    """
    given = call.given
    dataset = Dataset.published.filter(pk=given["dataset"]).first()
    if dataset is None:
        raise UserError(f"There is no dataset {given['dataset']}.")
    check_value(given["kind"], given["value"])
    name = given.get("task_id")
    proposal = proposing.propose(
        dataset=dataset,
        task=tasks_named(dataset, [name])[name] if name else None,
        kind=given["kind"],
        value=given["value"],
        reason=given["reason"],
        source=Evidence.Source.REVIEWER,
        by=call.user,
    )
    if proposal is None:
        raise UserError("That is so already, or a curator has ruled on it.")
    return proposal.pk


@operation(Role.CURATOR, gives=ProposalSerializer)
def get_proposal(call: Call, pk: int) -> Proposal:
    """Read a proposal."""
    return show_proposal(call.user, pk)


@operation(Role.CURATOR, takes=Amendment, gives=ProposalSerializer, shown_by=show_proposal)
def amend(call: Call, pk: int) -> int:
    """Reword an open proposal, or make it another kind."""
    proposal = get_object_or_404(Proposal, pk=pk)
    kind, value = call.given.get("kind", proposal.kind), call.given.get("value", proposal.value)
    if "value" in call.given:
        check_value(kind, value)
    return settling.amend(proposal=proposal, kind=kind, value=value, by=call.user).pk


@operation(Role.CURATOR, takes=Settling, gives=CountSerializer, shown_by=show_count)
def settle_proposals(call: Call) -> int:
    """Approve, reject or reopen proposals.

    Approving puts their changes into the draft. One that is already settled is passed over.
    """
    found = all_proposals().in_bulk(call.given["ids"])
    if missing := set(call.given["ids"]) - set(found):
        raise UserError(f"There is no proposal {min(missing)}.")
    if call.given["action"] == "approve_safe":
        return len(approve_safe(proposals=list(found.values()), by=call.user).approved)
    return len(ACTIONS[call.given["action"]](proposals=found.values(), by=call.user))
