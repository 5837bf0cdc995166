from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from capbench_site.accounts.models import Role, User
from capbench_site.core.names import LONGEST_NAME, clean_name
from evaluation.runs.lookup import run_or_404
from review.api import uploads
from review.api.given import Amount, Given, Id, Object, Text, several
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.resources.jobs import STARTS_A_JOB, start_import
from review.api.shapes import figure, texts
from review.ledger.deciding.entries import LONGEST_ANSWER, LONGEST_NOTE, Entry
from review.ledger.deciding.visibility import decisions_for
from review.ledger.decisions.models import RULINGS, Decision, Reason, Ruling
from review.reviewing.cases.handles import handle_of, result_pk_of
from review.reviewing.queue import actions

SCREEN = "api"  # whose leases these are


class DecisionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    result = serializers.SerializerMethodField(help_text="A handle, while the case is blind.")
    run = serializers.SerializerMethodField(help_text="Below curator, null while it is blind.")
    task_id = serializers.CharField(source="task_name")
    version = serializers.IntegerField(help_text="Whose references it was made against.")
    decision = serializers.ChoiceField(Ruling.values)
    critical = serializers.BooleanField()
    reasons = texts()
    note = serializers.CharField()
    better_answer = serializers.CharField()
    confidence = figure()
    kind = serializers.ChoiceField(Decision.Kind.values)
    by = serializers.CharField(source="author")
    blind = serializers.BooleanField(help_text="It was made with no aids.")
    supersedes = serializers.IntegerField(source="supersedes_id", allow_null=True)
    superseded = serializers.BooleanField()
    at = serializers.DateTimeField()

    def get_run(self, decision: Any) -> int | None:
        return None if self._hidden(decision) else decision.run_id

    def get_result(self, decision: Any) -> int:
        return handle_of(decision.result_id) if self._hidden(decision) else decision.result_id

    def _hidden(self, decision: Any) -> bool:
        return decision.still_blind and not self.context["user"].is_curator


class MadeSerializer(DecisionSerializer):
    def get_result(self, decision: Any) -> int:
        """As the queue named it, so that a program can match the two."""
        blind = decision.blind or decision.still_blind
        return handle_of(decision.result_id) if blind else decision.result_id


class DecisionFilters(Paged):
    run = Id(required=False)
    result = Id(required=False)
    by = Text(LONGEST_NAME, required=False, help_text="A person's name.")
    kind = serializers.ChoiceField(Decision.Kind.values, required=False)
    decision = serializers.ChoiceField(Ruling.values, required=False)
    superseded = serializers.BooleanField(required=False)


class NewDecision(Given):
    result = Id()
    decision = serializers.ChoiceField([ruling.value for ruling in RULINGS])
    critical = serializers.BooleanField(default=False, help_text="Only with `incorrect`.")
    reasons = several(serializers.ChoiceField(Reason.values), 20, min_length=0, required=False)
    note = Text(LONGEST_NOTE, default="")
    better_answer = Text(LONGEST_ANSWER, default="", help_text="What should have been said.")
    marks = Object(required=False, help_text="By aspect. They replace all of your earlier ones.")
    seconds = Amount(86_400, required=False, help_text="How long it took.")
    version = Id(required=False, help_text="The case's, in case another has been published since.")
    resolve = serializers.BooleanField(default=False, help_text="As a curator's last word.")

    example = {"result": 1, "decision": "correct"}


class Deciders(Given):
    reviewer = Text(LONGEST_NAME, help_text="Someone unknown is added, without a sign-in.")
    resolve = serializers.BooleanField(default=False, help_text="They are a curator's resolutions.")


class DecisionRows(uploads.Rows, Deciders):
    example = {"reviewer": "reviewer-1", "rows": [{"task_id": "t1", "decision": "correct"}]}


class DecisionFile(uploads.File, Deciders):
    pass


def _decisions(user: User) -> QuerySet[Any]:
    seen = decisions_for(user).filter(run__scoring__isnull=False).select_related("by")
    return seen.annotate(
        task_name=F("task__task_id"),
        still_blind=F("result__verdict__blind"),
        superseded=Exists(Decision.objects.filter(supersedes=OuterRef("pk"))),
    )


def show_decision(user: User, pk: int) -> Decision:
    return get_object_or_404(_decisions(user), pk=pk)


@operation(Role.VIEWER, takes=DecisionFilters, gives=page_of(DecisionSerializer))
def list_decisions(call: Call) -> dict[str, Any]:
    """List decisions, oldest first.

    Below curator, other people's are left out while their case is blind or waits for reviews.
    """
    decisions = _decisions(call.user)
    named = call.given.get("result")
    if named:
        decisions = decisions.filter(result=result_pk_of(named))
    by_id = "run" in call.given or (named and named == result_pk_of(named))
    if by_id and not call.user.is_curator:  # a match would name the model
        decisions = decisions.filter(still_blind=False)
    filters = ("run", "kind", "decision", "superseded")
    return page(call, narrowed(call, decisions, *filters, by="by__username"))


@operation(
    Role.REVIEWER, takes=NewDecision, gives=MadeSerializer, status=201, shown_by=show_decision
)
def decide(call: Call) -> int:
    """Decide a result.

    It supersedes your earlier decision on that result, and frees your lease.
    """
    said = dict(call.given)
    result_pk, resolve = said.pop("result"), said.pop("resolve")
    if resolve and not call.user.is_curator:
        raise PermissionDenied("To resolve a case needs the curator role.")
    return actions.submit(entry=Entry(result_pk, **said), by=call.user, resolve=resolve).pk


@operation(Role.VIEWER, gives=DecisionSerializer)
def get_decision(call: Call, pk: int) -> Decision:
    """Read a decision."""
    return show_decision(call.user, pk)


@operation(Role.REVIEWER, gives=MadeSerializer, status=201, shown_by=show_decision)
def undo_decision(call: Call, pk: int) -> int:
    """Undo a decision of your own, by a new one that supersedes it.

    If it had taken the place of an earlier one, that stands again.
    """
    decision = get_object_or_404(call.user.decisions, pk=pk)
    return actions.take_back(token=decision.token, by=call.user, screen=SCREEN).pk


@operation(Role.CURATOR, takes=DecisionRows, takes_file=DecisionFile, **STARTS_A_JOB)
def import_decisions(call: Call, pk: int) -> int:
    """Import decisions that were made elsewhere, from rows or a file.

    Each row has `task_id` and `decision`, and may have `note`, `critical`, `reasons`,
    `better_answer` and `marks`. A row with marks needs no decision.
    """
    return start_import(
        call,
        "api_decisions",
        run_pk=run_or_404(pk).pk,
        reviewer=clean_name(call.given["reviewer"], "reviewer"),
        resolve=call.given["resolve"],
    )
