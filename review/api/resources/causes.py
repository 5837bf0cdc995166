from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from evaluation.runs.lookup import run_or_404
from review.api.operations import Call, operation
from review.api.shapes import AsIs, texts
from review.reporting.causes.grouping import grouping_soon
from review.reporting.causes.models import Grouping
from review.reporting.causes.selectors import Causes, groups_in


class ShareOfErrorsSerializer(AsIs):
    estimate = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class CauseSerializer(AsIs):
    aspect = serializers.CharField(help_text="`reasons`, or one of the scorecard's.")
    value = serializers.CharField()
    results = serializers.IntegerField()
    errors = serializers.IntegerField(help_text="Those of the results that are incorrect.")  # type: ignore[assignment]
    share_of_errors = ShareOfErrorsSerializer(allow_null=True, help_text="From the audit.")


class QuestionGroupSerializer(AsIs):
    name = serializers.CharField(help_text="Its typical words.")
    failed = serializers.IntegerField()
    passed = serializers.IntegerField(help_text="Questions like them that did not fail.")
    task_ids = texts()


class CausesSerializer(AsIs):
    causes = CauseSerializer(many=True)
    groups = QuestionGroupSerializer(many=True, allow_null=True, help_text="Null: ask again soon.")


@operation(Role.VIEWER, gives=CausesSerializer)
def get_causes(call: Call, pk: int) -> dict[str, Any]:
    """Why a run fails: reviewers' reasons and marks, and its failed questions in groups."""
    run = run_or_404(pk)
    grouping = grouping_soon(run)
    groups = groups_in(grouping) if isinstance(grouping, Grouping) else None
    return {"causes": Causes(run, call.user).counted(), "groups": groups}
