from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME
from datasets.reading.limits import MAX_LABEL_CHARS
from evaluation.runs.lookup import run_or_404
from evaluation.scoring import FLAGS
from review.api.given import Amount, Given, Text, several
from review.api.operations import Call, operation
from review.api.paging import Paged, page, page_of
from review.ledger.policies.models import ReviewPolicy
from review.ledger.policies.reviews import policy_of
from review.reviewing.queue.assignments import assign, unassign
from review.reviewing.queue.models import Assignment
from review.reviewing.teams.policy import set_policy


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    run = serializers.IntegerField(source="run_id")
    people = serializers.SerializerMethodField(help_text="Their names.")
    flag = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    category = serializers.CharField()

    def get_people(self, assignment: Assignment) -> list[str]:
        return sorted(person.username for person in assignment.people.all())


class NewAssignment(Given):
    people = several(Text(LONGEST_NAME), help_text="Their names.")
    flag = serializers.ChoiceField(list(FLAGS), required=False)
    source = Text(MAX_LABEL_CHARS, required=False, help_text="`(none)` matches an empty one.")  # type: ignore[assignment]
    category = Text(MAX_LABEL_CHARS, required=False)

    example = {"people": ["reviewer-1"]}


class ReviewPolicySerializer(serializers.Serializer):
    reviews = serializers.IntegerField(help_text="Independent reviews that a case needs.")
    share = serializers.FloatField(help_text="Of the cases, drawn at random. The rest need one.")


class NewReviewPolicy(Given):
    reviews = serializers.IntegerField(min_value=1, max_value=ReviewPolicy.MOST_REVIEWS)
    share = Amount(default=1.0)

    example = {"reviews": 2, "share": 0.2}


@operation(Role.VIEWER, takes=Paged, gives=page_of(AssignmentSerializer))
def list_assignments(call: Call, pk: int) -> dict[str, Any]:
    """List a run's assignments. Where two overlap, the later holds."""
    return page(call, run_or_404(pk).assignments.prefetch_related("people"))


@operation(Role.CURATOR, takes=NewAssignment, gives=AssignmentSerializer, status=201)
def assign_cases(call: Call, pk: int) -> Assignment:
    """Split a run's cases, or those of a flag, source or category, evenly among people.

    It replaces an assignment of the same cases, so it is safe to repeat.
    """
    run, cases = run_or_404(pk), dict(call.given)
    names = set(cases.pop("people"))
    people = list(User.objects.filter(username__in=names))
    if strangers := names.difference(person.username for person in people):
        raise UserError(f"{min(strangers)} cannot review.")
    return assign(run=run, people=people, **cases, by=call.user)


@operation(Role.CURATOR, status=204)
def end_assignment(call: Call, pk: int) -> None:
    """Open an assignment's cases to anyone."""
    unassign(assignment=get_object_or_404(Assignment, pk=pk), by=call.user)


@operation(Role.VIEWER, gives=ReviewPolicySerializer)
def get_review_policy(call: Call, pk: int) -> ReviewPolicy:
    """How many reviews a run's cases need."""
    return policy_of(run_or_404(pk))


@operation(Role.CURATOR, takes=NewReviewPolicy, gives=ReviewPolicySerializer)
def set_review_policy(call: Call, pk: int) -> ReviewPolicy:
    """Ask for independent reviews. The run's queue follows in a moment."""
    return set_policy(run=run_or_404(pk), **call.given, by=call.user)
