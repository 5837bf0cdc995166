from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.names import LONGEST_NAME, clean_name
from capbench_site.jobs import running
from datasets.tasks.selectors import version_of
from evaluation.runs.labels import cleaned_labels, label_runs
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from evaluation.runs.selectors import samples_with
from evaluation.scores.scorers import changed_config, new_config
from evaluation.scoring import PROFILES
from evaluation.scoring.config import BACK_ENDS
from review.api import uploads
from review.api.given import Amount, Given, Id, Text, several
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.resources.audits import AuditedSerializer
from review.api.resources.jobs import STARTS_A_JOB, start_import
from review.api.shapes import AsIs, figure, person, texts
from review.custody.bundles.floors import samples_beside
from review.ledger.slices.columns import offered_columns
from review.ledger.slices.selectors import slices_of
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of
from review.reporting.runs.breakdown import sliced_summary
from review.reporting.runs.summary import summarise


class RunSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    model = serializers.CharField()
    dataset = serializers.IntegerField(source="dataset_id")
    version = serializers.IntegerField(source="scoring.version.number")
    profile = serializers.CharField(source="scoring.profile")
    results = serializers.IntegerField(source="result_count")
    system = serializers.CharField(help_text="What it is a run of. The trend joins these.")
    date = serializers.DateField(source="day")
    tags = texts()
    archived = serializers.BooleanField()
    logs = serializers.BooleanField()
    group = serializers.CharField(help_text="The same for the samples of one run.")
    pinned = serializers.BooleanField(help_text="It stays on its version when another comes.")
    by = person()
    created_at = serializers.DateTimeField()


class RunSliceSerializer(AsIs):
    value = serializers.JSONField(help_text="Numbers are binned.")
    label = serializers.CharField(help_text="What a filter takes.")  # type: ignore[assignment]
    results = serializers.IntegerField()
    pass_rate = figure()
    adjudicated_rate = figure()
    low = figure()
    high = figure()
    audited = serializers.DictField(allow_null=True, help_text="Where the sample allows.")
    worse = serializers.BooleanField(help_text="Than the rest, allowing for the number of slices.")


class ColumnsSerializer(serializers.Serializer):
    columns = texts()


class Slicing(Given):
    by = Text(200, required=False, help_text="A column, whose slices are then added.")


class SummarySerializer(AsIs):
    """What the `summary` command prints. Rates are fractions."""

    run = serializers.CharField()
    dataset = serializers.CharField()
    version = serializers.IntegerField()
    profile = serializers.CharField()
    results = serializers.IntegerField()
    excluded = serializers.IntegerField()
    unscored = serializers.IntegerField()
    undecided = serializers.IntegerField(help_text="They have no reference, and no ruling yet.")
    flagged = serializers.IntegerField()
    queued = serializers.IntegerField()
    escalated = serializers.IntegerField()
    critical = serializers.IntegerField()
    mean_score = figure()
    pass_rate = figure(help_text="By the metric alone.")
    adjudicated_rate = figure(help_text="By the verdicts that stand.")
    scorer = serializers.DictField(
        help_text="Whether people have `checked` it, and if it is `outdated`."
    )
    audited = AuditedSerializer(allow_null=True)
    capability = serializers.CharField(allow_null=True)
    reliability = serializers.CharField()
    reliability_reasons = texts()
    reweighted = serializers.DictField(allow_null=True, help_text="To the dataset's own mix.")
    warnings = texts()
    posture = serializers.CharField()
    verdict_sources = serializers.DictField(child=serializers.IntegerField())
    flags = serializers.DictField(child=serializers.IntegerField())
    samples = serializers.DictField(required=False, help_text="Where it is one of a group.")
    scorecard = serializers.DictField(help_text="By aspect: `mean`, `alpha` and `audited`.")
    slices = RunSliceSerializer(many=True, required=False)


class RunFilters(Paged):
    name = Text(LONGEST_NAME, required=False)
    model = Text(200, required=False)
    dataset = Id(required=False)
    system = Text(200, required=False)
    group = Text(LONGEST_NAME, required=False)


class Scored(Given):
    profile = serializers.ChoiceField(list(PROFILES), required=False)
    threshold = Amount(required=False, help_text="The pass mark.")
    min_recall = Amount(required=False)
    meaning = serializers.ChoiceField(["on", "off"], required=False, help_text="Read meaning too.")
    tolerance = Amount(required=False, help_text="For figures: 0.01 allows 1%.")
    metric_columns = several(
        Text(200), 50, required=False, help_text="Numeric columns, as metrics."
    )
    similarity = serializers.ChoiceField(BACK_ENDS, required=False)


class NewRun(uploads.OfAnswers, Scored):
    name = Text(LONGEST_NAME)
    dataset = Text(
        LONGEST_NAME,
        required=False,
        help_text="Its name. A new one takes its tasks from the rows. "
        "Default: the dataset that has exactly these tasks, else a new one.",
    )
    model = Text(200, default="", help_text="The one that gave the answers.")


class RunRows(uploads.Rows, NewRun):
    example = {
        "name": "first",
        "dataset": "novels",
        "rows": [{"task_id": "t1", "response": "Miss Austen"}],
    }


class RunFile(uploads.File, NewRun):
    pass


class Rescoring(Scored):
    version = Id(required=False, help_text="On an older one than the last, the run stays there.")

    example = {"profile": "short_answer_qa"}


class NewLabels(uploads.Labelled):
    archived = serializers.BooleanField(required=False)

    example = {"system": "support-bot", "tags": ["nightly"]}


def _settings(call: Call) -> dict[str, Any]:
    return {name: call.given.get(name) for name in Scored().get_fields()}


@operation(Role.VIEWER, takes=RunFilters, gives=page_of(RunSerializer))
def list_runs(call: Call) -> dict[str, Any]:
    """List runs."""
    runs = Run.ready.select_related("scoring__version", "by")
    return page(call, narrowed(call, runs, "name", "model", "dataset", "system", "group"))


@operation(Role.CURATOR, takes=RunRows, takes_file=RunFile, **STARTS_A_JOB)
def import_run(call: Call) -> int:
    """Import a model's answers from rows or a file, score them and queue the flagged ones."""
    dataset = call.given.get("dataset")
    return start_import(
        call,
        "api_run",
        name=clean_name(call.given["name"], "run"),
        dataset=dataset and clean_name(dataset, "dataset"),
        model=call.given["model"].strip(),
        labels=uploads.labels_in(call.given),
        config=new_config(**_settings(call)).to_json(),
    )


@operation(Role.VIEWER, gives=RunSerializer)
def get_run(call: Call, pk: int) -> Run:
    """Read a run."""
    return run_or_404(pk)


@operation(Role.VIEWER, takes=Slicing, gives=SummarySerializer)
def get_summary(call: Call, pk: int) -> dict[str, Any]:
    """A run's figures.

    The first use of a column on a large run starts a job, and is refused until that is done.
    """
    run, column = run_or_404(pk), call.given.get("by")
    if column:
        slices_of(run, column)
    with one_moment_of([run], patience=A_REQUEST):
        hide = not call.user.is_curator
        summary = sliced_summary(run, column, hide_blind=hide) if column else summarise(run)
        return summary | samples_beside(run)


@operation(Role.VIEWER, gives=ColumnsSerializer)
def list_columns(call: Call, pk: int) -> dict[str, Any]:
    """The columns that a run can be sliced by."""
    scoring = run_or_404(pk).scoring
    assert scoring
    return {"columns": offered_columns(scoring)}


@operation(Role.CURATOR, takes=Rescoring, **STARTS_A_JOB)
def rescore_run(call: Call, pk: int) -> int:
    """Score a run again.

    Settings that are left out stay as they are. Every decision is kept.
    """
    run, version = run_or_404(pk), call.given.get("version")
    assert run.scoring
    return running.start(
        "rescore",
        title=f"Scoring {run.name} again",
        by=call.user,
        run_pk=pk,
        config=changed_config(run.scoring.configuration, **_settings(call)).to_json(),
        version=version and version_of(run.dataset, version).number,
    ).pk


@operation(Role.CURATOR, takes=NewLabels, gives=RunSerializer)
def label_run(call: Call, pk: int) -> Run:
    """Set a run's system, date or tags, or archive it.

    What is left out stays as it is. The other samples of its group get the same.
    """
    label_runs(runs=samples_with(run_or_404(pk)), labels=cleaned_labels(call.given), by=call.user)
    return run_or_404(pk)
