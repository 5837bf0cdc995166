"""Signs that a file was misread, which only its scores can show."""

from django.db.models import Count, Q, QuerySet

from datasets.reading.faults import quoted
from datasets.tasks.selectors import state_of
from evaluation.runs.models import Run
from evaluation.scores.models import Score

ROWS_SHOWN = 3
LOOKED_AT = 2000  # a misreading shows in a file's first rows as well as in all
MANY_DIFFER = 0.2
FEW_PASS = 0.05
FEWEST_ROWS = 5

_RULED = Q(result__metadata__source_verdict__in=["correct", "incorrect"])
_DIFFERS = Q(passed=True, result__metadata__source_verdict="incorrect") | Q(
    passed=False, result__metadata__source_verdict="correct"
)


def doubt_about(run: Run) -> str:
    scores = Score.objects.filter(
        scoring=run.scoring, passed__isnull=False, result__run=run, result__position__lt=LOOKED_AT
    )
    counts = scores.aggregate(
        scored=Count("pk"),
        passing=Count("pk", filter=Q(passed=True)),
        ruled=Count("pk", filter=_RULED),
        differing=Count("pk", filter=_DIFFERS),
    )
    first = "the first " if (run.result_count or 0) > LOOKED_AT else ""
    if counts["differing"] >= max(ROWS_SHOWN, MANY_DIFFER * counts["ruled"]):
        sign = "the file's own verdicts differ from ours on {differing:,} of {first}{ruled:,} rows"
        scores = scores.filter(_DIFFERS)
    elif counts["scored"] >= FEWEST_ROWS and counts["passing"] <= FEW_PASS * counts["scored"]:
        sign = "only {passing:,} of {first}{scored:,} answers pass"
        scores = scores.filter(passed=False)
    else:
        return ""
    said = sign.format(first=first, **counts)
    return f"{run.name}: {said}. Check that the file was read as you meant it:\n{_as_read(scores)}"


def _as_read(scores: QuerySet[Score]) -> str:
    lines = []
    for score in scores.select_related("result__task").order_by("result")[:ROWS_SHOWN]:
        task = state_of(score.result.task)
        lines.append(
            f"  Question {quoted(task.input_text, 100)}, "
            f"reference {quoted(task.main_reference, 100)}, "
            f"response {quoted(score.result.response, 100)}: "
            f"{'passes' if score.passed else 'fails'} here."
        )
    return "\n".join(lines)
