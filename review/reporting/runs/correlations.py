"""How well scores from elsewhere, and groundedness, follow people's marks."""

from evaluation.runs.models import Run
from review.ledger.marks.figures import number_of
from review.reporting.runs.metrics import imported_metrics, metrics_of
from review.reviewing.audits.marking import marks_of

FEWEST, MOST = 10, 2000  # marked results


def correlations_of(run: Run) -> dict[str, dict[str, float]]:
    """Spearman's, by aspect and then by metric, on the first results that people marked."""
    import pandas as pd  # slow to load

    aspects, marks = marks_of(run)
    tasks = [task for task, some in marks.items() if not all(m["judge"] for m in some)][:MOST]
    results = dict(run.results.filter(task__in=tasks).values_list("pk", "task_id"))
    table = metrics_of(list(results)).filter([*imported_metrics(run), "groundedness"])
    found = {}
    for aspect in filter(lambda aspect: aspect.is_numeric, aspects):
        said = pd.Series(
            {pk: number_of(aspect, marks[task]) for pk, task in results.items()}, dtype=float
        )
        both = pd.concat([said.to_frame(), table], axis="columns", ignore_index=True)
        rho = both.corr("spearman", min_periods=FEWEST).iloc[0, 1:].set_axis(table.columns)
        found[aspect.name] = {str(name): float(value) for name, value in rho.dropna().items()}
    return found
