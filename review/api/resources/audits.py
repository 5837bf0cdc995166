import uuid
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.api.given import Amount, Given, Id, several
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.resources.jobs import STARTS_A_JOB
from review.api.shapes import AsIs, figure, person, texts
from review.reviewing.audits.criteria import MET, MISSED, OPEN, Criteria
from review.reviewing.audits.drawing import LARGEST, Cost, Order, cost_of
from review.reviewing.audits.framing import MOST_RUNS
from review.reviewing.audits.listing import task_ids_of
from review.reviewing.audits.models import Audit, AuditedRun
from review.reviewing.audits.selectors import every_part
from review.reviewing.audits.standing import standings_of
from review.reviewing.audits.starting import start_drawing, start_extending, start_withdrawing


class CriterionSerializer(AsIs):
    name = serializers.CharField()
    limit = serializers.FloatField()
    status = serializers.ChoiceField([MET, MISSED, OPEN])


class IntervalSerializer(AsIs):
    low = serializers.FloatField()
    high = serializers.FloatField()


class AuditedSerializer(AsIs):
    """The accuracy that people would find, with its 95% interval."""

    estimate = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()
    judged = serializers.IntegerField()
    size = serializers.IntegerField()
    finished = serializers.BooleanField()
    audit = serializers.IntegerField()
    population = IntervalSerializer(help_text="For the traffic that the results were drawn from.")
    criteria = CriterionSerializer(many=True)


class StandingSerializer(AsIs):
    run = serializers.IntegerField()
    judged = serializers.IntegerField()
    finished = serializers.BooleanField()
    figures = AuditedSerializer(allow_null=True, help_text="Null until a task is decided.")


class AuditSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    dataset = serializers.IntegerField(source="dataset_id")
    version = serializers.IntegerField()
    runs = serializers.SerializerMethodField()
    size = serializers.IntegerField(source="drawn")
    extensions = serializers.ListField(child=serializers.IntegerField(), help_text="Their sizes.")
    seed = serializers.IntegerField()
    width = figure()
    least_accuracy = figure()
    most_critical = figure()
    by = person()
    drawn_at = serializers.DateTimeField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)

    def get_runs(self, audit: Audit) -> list[int]:
        return [part.run_id for part in audit.parts.all()]


class AuditStandingSerializer(AuditSerializer):
    standings = StandingSerializer(many=True)


class CostSerializer(serializers.Serializer):
    size = serializers.IntegerField()
    frame = serializers.IntegerField(help_text="Tasks that it draws from.")
    known = serializers.IntegerField(help_text="Tasks that people have already decided.")
    labels = serializers.IntegerField()
    hours = serializers.FloatField()
    expected_width = serializers.FloatField(help_text="Half the interval.")


class SampleSerializer(serializers.Serializer):
    task_ids = texts(help_text="In the order in which to judge them.")


class AuditFilters(Paged):
    run = Id(required=False)
    dataset = Id(required=False)


class Sizing(Given):
    runs = several(Id(), MOST_RUNS)
    size = Id(max_value=LARGEST, required=False, help_text="How many tasks to draw.")
    width = Amount(0.5, required=False, help_text="Or half the interval to plan for, as 0.03.")
    seed = Id(min_value=0, required=False)


class NewAudit(Sizing):
    least_accuracy = Amount(required=False, help_text="An acceptance criterion.")
    most_critical = Amount(required=False, help_text="An acceptance criterion.")

    example = {"runs": [1], "size": 200, "least_accuracy": 0.8}


class Extending(Given):
    size = Id(max_value=LARGEST, help_text="How many tasks to add.")

    example = {"size": 100}


def _audits() -> QuerySet[Audit]:
    parts = Prefetch("parts", AuditedRun.objects.only("audit", "run").order_by("run_id"))
    return (
        Audit.objects.defer("tasks", "sample", "added").select_related("by").prefetch_related(parts)
    )


def _asked(given: dict[str, Any]) -> tuple[list[Run], Order]:
    found = Run.ready.in_bulk(given["runs"])
    if missing := set(given["runs"]) - set(found):
        raise UserError(f"There is no run {min(missing)}.")
    criteria = Criteria(given.get("least_accuracy"), given.get("most_critical"))
    order = Order(given.get("size"), given.get("width"), given.get("seed"), criteria)
    order.check()
    return list(found.values()), order


@operation(Role.VIEWER, takes=AuditFilters, gives=page_of(AuditSerializer))
def list_audits(call: Call) -> dict[str, Any]:
    """List every audit ever drawn."""
    return page(call, narrowed(call, _audits(), "dataset", run="parts__run"))


@operation(Role.ADMINISTRATOR, takes=NewAudit, **STARTS_A_JOB)
def draw_audit(call: Call) -> int:
    """Draw an audit of one run or several.

    Its cases then head the queue, blind.
    """
    runs, order = _asked(call.given)
    return start_drawing(runs, order, token=uuid.uuid4(), by=call.user).pk


@operation(Role.ADMINISTRATOR, takes=Sizing, gives=CostSerializer)
def price_audit(call: Call) -> Cost:
    """What an audit would cost, without drawing it."""
    runs, order = _asked(call.given)
    return cost_of(runs=runs, order=order)


@operation(Role.VIEWER, gives=AuditStandingSerializer)
def get_audit(call: Call, pk: int) -> Audit:
    """Read an audit, and where it stands for each run."""
    audit: Any = get_object_or_404(_audits(), pk=pk)
    parts = list(audit.parts.all())
    found = zip(parts, standings_of(parts), strict=True)
    audit.standings = [{"run": part.run_id, **standing} for part, standing in found]
    return audit


@operation(Role.CURATOR, gives=SampleSerializer)
def get_sample(call: Call, pk: int) -> dict[str, Any]:
    """The tasks that an audit drew."""
    return {"task_ids": task_ids_of(get_object_or_404(Audit, pk=pk))}


@operation(Role.ADMINISTRATOR, takes=Extending, **STARTS_A_JOB)
def extend_audit(call: Call, pk: int) -> int:
    """Add tasks to an audit.

    All its labels go on counting.
    """
    part = get_object_or_404(every_part().filter(audit=pk).order_by("pk")[:1])
    return start_extending(part, size=call.given["size"], token=uuid.uuid4(), by=call.user).pk


@operation(Role.ADMINISTRATOR, **STARTS_A_JOB)
def withdraw_audit(call: Call, pk: int) -> int:
    """Withdraw an audit that nobody has begun to judge.

    It stays listed.
    """
    part = get_object_or_404(every_part().filter(audit=pk).order_by("pk")[:1])
    return start_withdrawing(part, by=call.user).pk
