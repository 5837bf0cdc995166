"""A metric's values in order. They are copied out of the scores when it is first asked for."""

from django.db.models import Q

from capbench_site.core.bulk import BATCH, insert_rows, short_write, values_in_order
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from evaluation.scores.models import Score, Scoring
from review.ledger.slices.selectors import AT_ONCE, Unprepared
from review.reporting.results.models import MetricColumn, MetricValue


def column_of(run: Run, name: str) -> MetricColumn:
    """A large run's is made by a job, and `Unprepared` is raised meanwhile."""
    column = MetricColumn.objects.filter(run=run, name=name).first()
    missing = _scorings_in_use(run).difference(column.scorings if column else ())
    if column and not missing:
        return column
    if Score.objects.filter(scoring__in=missing)[AT_ONCE:].exists():
        jobs = Job.objects.filter(kind="index_metric", state__in=Job.OPEN)
        job = jobs.filter(arguments__run_pk=run.pk, arguments__metric=name).first()
        raise Unprepared(name, job or running.start("index_metric", run_pk=run.pk, metric=name))
    return index(run, name)


def index(run: Run, name: str, progress: Progress = SILENT) -> MetricColumn:
    """Scores never change, so after a new version only its own are read."""
    with held(f"metric:{run.pk}"):
        column, _ = MetricColumn.objects.get_or_create(run=run, name=name)
        for scoring_pk in sorted(_scorings_in_use(run).difference(column.scorings)):
            _copy(column, scoring_pk, progress)
            column.scorings.append(scoring_pk)
            column.save(update_fields=["scorings"])
    return column


def _scorings_in_use(run: Run) -> set[int]:
    current = Q(pk=run.scoring_id) | Q(state=Scoring.State.SCORED)  # verdicts are moving to it
    scorings = run.scorings.filter(current).values_list("pk", "bases")
    return {one for pk, bases in scorings for one in (pk, *bases)}


def _copy(column: MetricColumn, scoring_pk: int, progress: Progress) -> None:
    scores = Score.objects.filter(scoring=scoring_pk)
    progress.stage(f"Ordering the results by {column.name}", scores.count())
    for batch in values_in_order(scores, "pk", "metrics", size=BATCH):
        values = ((pk, metrics.get(column.name)) for pk, metrics in batch)
        rows = [(column.pk, pk, float(v)) for pk, v in values if isinstance(v, int | float)]
        with short_write():
            insert_rows(
                MetricValue, ("column", "score", "value"), rows, replace_on=("score", "column")
            )
        progress.advance(len(batch))
