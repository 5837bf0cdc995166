"""The review screen's actions. Each is safe to repeat, so none needs an Idempotency-Key."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from capbench_site.accounts.models import Role
from capbench_site.web.prose.turns import turns_of
from review.api.given import Given, Id, several
from review.api.operations import Call, operation
from review.api.resources.decisions import SCREEN
from review.api.resources.results import ByScore, as_in_an_address, once_prepared
from review.api.shapes import figure, texts
from review.ledger.decisions.models import Ruling
from review.ledger.verdicts.models import Queue, Value
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.cases.showing import ShownCase, show_case
from review.reviewing.queue import actions, leases
from review.reviewing.queue.forms import MOST_HELD
from review.reviewing.queue.progress import MOST_COUNTED, QueueProgress, progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import next_case


class QueueSerializer(serializers.Serializer):
    blind = serializers.IntegerField(help_text=f"Blind cases that wait, up to {MOST_COUNTED:,}.")
    waiting = serializers.IntegerField(
        help_text="Other cases that wait. An answer that several runs share is one case."
    )
    decided = serializers.IntegerField()
    escalated = serializers.IntegerField()
    expected_wrong = serializers.FloatField(help_text="Verdicts among those that wait.")


class OpinionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(Ruling.values)
    by = serializers.CharField(source="author")
    note = serializers.CharField()


class AidsSerializer(serializers.Serializer):
    run = serializers.CharField()
    verdict = serializers.ChoiceField(Value.values, source="verdict.value")
    score = figure(source="verdict.score_value")
    p_correct = figure(source="verdict.p_correct")
    option = serializers.CharField(allow_null=True, source="score.option")
    groundedness = serializers.SerializerMethodField(help_text="Null with no passages.")
    grounding = serializers.SerializerMethodField(help_text="Each sentence, with its passage.")
    points = serializers.SerializerMethodField(
        help_text="Of a long reference, each with its state."
    )
    flags = serializers.SerializerMethodField(help_text="Each with why it was raised.")
    advice = OpinionSerializer(allow_null=True, help_text="A judge's.")

    def get_flags(self, aids: Any) -> dict[str, str]:
        return dict(aids.flags)

    def get_groundedness(self, aids: Any) -> float | None:
        return aids.score.metrics.get("groundedness")

    def get_grounding(self, aids: Any) -> list[dict[str, Any]]:
        return aids.score.explanation.get("grounding") or []

    def get_points(self, aids: Any) -> list[dict[str, Any]]:
        return aids.score.explanation.get("points") or []


class StepSerializer(serializers.Serializer):
    role = serializers.CharField(help_text="A message's, or `call` for a tool call.")
    text = serializers.CharField()


class CaseSerializer(serializers.Serializer):
    result = serializers.IntegerField(
        source="number", help_text="For a blind case, a handle that works wherever its id would."
    )
    version = serializers.IntegerField()
    task_id = serializers.CharField(source="task.task_id")
    input_text = serializers.CharField(source="task.input_text")
    messages = serializers.ListField(
        child=serializers.DictField(),
        source="task.messages",
        help_text="The chat, up to the question.",
    )
    context = serializers.CharField(source="task.context")  # type: ignore[assignment]
    choices = texts(source="task.choices")
    references = texts(source="task.accepted", help_text="Empty for an open task.")
    incorrect_references = texts(source="task.incorrect_references")
    facts = serializers.CharField(source="task.facts")
    guidelines = serializers.CharField()
    response = serializers.CharField(
        source="result.response",
        allow_null=True,
        help_text="As it is stored, which offsets refer to.",
    )
    answer = serializers.CharField(source="texts.plain_answer")
    reasoning = serializers.CharField(
        source="texts.reasoning", help_text="What the reply held besides its answer."
    )
    contexts = texts(source="result.contexts", help_text="The passages retrieved for it.")
    steps = serializers.SerializerMethodField(help_text="Tool calls made for it.")
    columns = serializers.SerializerMethodField(help_text="Those that a curator picked to show.")
    scorecard = serializers.ListField(
        child=serializers.DictField(), source="card.to_json", help_text="The aspects to mark."
    )
    reviews_needed = serializers.IntegerField()
    resolve = serializers.BooleanField(help_text="Send it back with the decision.")
    decisions = OpinionSerializer(many=True, help_text="Your own; to resolve, everyone's.")
    aids = AidsSerializer(allow_null=True, help_text="Null for a blind case, in every role.")

    @extend_schema_field(StepSerializer(many=True))
    def get_steps(self, case: ShownCase) -> Any:
        return StepSerializer(turns_of(case.result.steps), many=True).data

    def get_columns(self, case: ShownCase) -> dict[str, str]:
        return {column.name: column.value for column in case.columns}


class NextSerializer(serializers.Serializer):
    case = CaseSerializer(allow_null=True, help_text="Null where nothing is left for you.")


class Part(ByScore):
    run = Id(required=False, max_value=10**18 - 1)
    dataset = Id(required=False, max_value=10**18 - 1)
    queue = serializers.ChoiceField(
        [Queue.OPEN.value, Queue.ESCALATED.value],
        required=False,
        help_text="`escalated` is the curators' queue.",
    )
    mine = serializers.BooleanField(required=False, help_text="Only cases assigned to you.")


class Wanted(Part):
    holding = several(
        Id(), MOST_HELD, min_length=0, required=False, help_text="Results that you already have."
    )

    example = {"run": 1}


class Skipped(Given):
    result = Id()

    example = {"result": 1}


def _scope(call: Call) -> Scope:
    with once_prepared():
        scope = Scope.of(as_in_an_address(call.given))
    if scope.resolving and not call.user.is_curator:
        raise PermissionDenied("The escalated queue needs the curator role.")
    return scope


@operation(Role.REVIEWER, takes=Part, gives=QueueSerializer)
def get_queue(call: Call) -> QueueProgress:
    """How much of the queue is left."""
    with once_prepared():
        return progress_of(_scope(call), call.user)


@operation(Role.REVIEWER, takes=Wanted, gives=NextSerializer)
def take_next_case(call: Call) -> dict[str, Any]:
    """Lease the next case.

    Asked again, it gives the same case until you decide or skip it. Blind cases come first,
    except under a filter on the score, which would give them away.
    """
    user, scope = call.user, _scope(call)
    holding = [result_pk_of(number) for number in call.given.get("holding", ())]
    case = next_case(by=user, scope=scope, holding=holding, screen=SCREEN)
    return {"case": case and show_case(case.pk, to=user, resolve=scope.resolving)}


@operation(Role.REVIEWER, takes=Skipped, status=204)
def skip_case(call: Call) -> None:
    """Put a case off, and let others take it."""
    actions.skip(result_pk=call.given["result"], by=call.user)


@operation(Role.REVIEWER, status=204)
def release_cases(call: Call) -> None:
    """Give back every case that you leased through the API."""
    leases.release(by=call.user, screen=SCREEN)
