from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from evaluation.runs.lookup import run_or_404
from review.api.given import MOST_AT_ONCE, Given, Text
from review.api.operations import Call, operation
from review.api.resources.matchups import WinRateSerializer
from review.api.shapes import AsIs, figure, texts
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of
from review.reporting.comparing.choosing import column_of
from review.reporting.comparing.lineup import line_up
from review.reporting.comparing.metrics import FOR_A_PAGE
from review.reporting.comparing.pairing import changes, comparison


class PairedSerializer(AsIs):
    tasks = serializers.IntegerField()
    questions = serializers.IntegerField(help_text="Copies of a question count as one.")
    baseline_rate = figure()
    candidate_rate = figure()
    difference = figure(help_text="Candidate minus baseline.")
    low = serializers.FloatField()
    high = serializers.FloatField()
    p_value = serializers.FloatField(help_text="Of McNemar's exact test.")
    fixes = serializers.IntegerField()
    regressions = serializers.IntegerField()


class SliceSerializer(PairedSerializer):
    by = serializers.CharField()
    name = serializers.CharField()
    adjusted_p = serializers.FloatField()


class HeadlineSerializer(AsIs):
    difference = figure()
    low = serializers.FloatField()
    high = serializers.FloatField()
    beyond_noise = serializers.BooleanField()
    figure = serializers.ChoiceField(["audited", "adjudicated_rate"])


class ComparisonSerializer(PairedSerializer):
    """As the `compare` command prints it. The top level counts the verdicts that stand."""

    baseline = serializers.CharField()
    candidate = serializers.CharField()
    shared = serializers.IntegerField()
    unscored = serializers.IntegerField()
    undecided = serializers.IntegerField(help_text="Left out for having no reference.")
    uneven = serializers.DictField(help_text="Tasks that were reviewed in one run only.")
    headline = HeadlineSerializer()
    conclusion = serializers.CharField()
    metric = PairedSerializer()
    audited = serializers.DictField(allow_null=True)
    metrics = serializers.DictField(help_text=f"Means, on up to {FOR_A_PAGE:,} tasks.")
    preference = WinRateSerializer(allow_null=True)
    scorecard = serializers.DictField(help_text="By aspect, where people marked both answers.")
    usage = serializers.DictField()
    warnings = texts()
    slices = SliceSerializer(many=True)
    regressed_task_ids = texts(help_text=f"The first {MOST_AT_ONCE:,}.")
    fixed_task_ids = texts(help_text=f"The first {MOST_AT_ONCE:,}.")


class ComparisonSlicing(Given):
    by = Text(200, required=False, help_text="A column to slice by.")
    value = Text(200, required=False, help_text="With `by`: compare only this slice.")


@operation(Role.VIEWER, takes=ComparisonSlicing, gives=ComparisonSerializer)
def compare_runs(call: Call, pk: int, candidate: int) -> dict[str, Any]:
    """Compare a candidate with this run, on the tasks that they share.

    Below curator, undecided blind cases are left out of the slices and the lists of tasks.
    """
    runs = [run_or_404(pk), run_or_404(candidate)]
    column_of(runs, call.given.get("by"))
    with one_moment_of(runs, patience=A_REQUEST):
        lineup = line_up(runs, hide_blind=not call.user.is_curator)
        lineup = lineup.sliced(column_of(runs, call.given.get("by")), call.given.get("value"))
        regressions, fixes = changes(lineup, 1)
        return {
            **comparison(lineup, 1, most=FOR_A_PAGE),
            "regressed_task_ids": lineup.task_ids(regressions[:MOST_AT_ONCE]),
            "fixed_task_ids": lineup.task_ids(fixes[:MOST_AT_ONCE]),
        }
