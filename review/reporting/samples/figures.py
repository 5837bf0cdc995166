"""A group of runs that sample one model on the same tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, Q

from capbench_site.core.wording import counted, percent
from evaluation.runs.models import Run
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Value, Verdict
from review.ledger.verdicts.moments import one_moment_of
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.runs.figures import figures_from
from review.reporting.runs.summary import summarise
from review.reviewing.judge.counts import judge_counts
from review.statistics import repeats

_BY_K = ("pass_at", "all_right")


def samples_of(runs: Sequence[Run]) -> dict[str, Any]:
    """By the verdicts that stand. A task counts for each k up to its samples that have one."""
    verdicts = Verdict.objects.filter(run__in=runs)
    if verdicts.filter(value=Value.UNDECIDED).exists():
        verdicts = verdicts.filter(passed__isnull=False)  # the decided ones were picked by hand
    by_task = verdicts.filter(value__in=(Value.CORRECT, Value.INCORRECT)).values("task")
    counts = by_task.annotate(n=Count("pk"), right=Count("pk", filter=Q(value=Value.CORRECT)))
    tasks = Counter(counts.values_list("n", "right").iterator())
    ks = range(1, max((n for n, _ in tasks), default=0) + 1)
    figures = {
        "pass_at": {str(k): repeats.pass_at(tasks, k) for k in ks},
        "all_right": {str(k): repeats.all_right(tasks, k) for k in ks},
    }
    steady = repeats.consistency(tasks) if len(ks) > 1 else None
    return {
        "group": runs[0].group,
        "runs": [run.name for run in runs],
        "tasks": tasks.total(),
        **{name: {k: f.value for k, f in by_k.items()} for name, by_k in figures.items()},
        "consistency": steady and steady.value,
        "intervals": {
            **{name: {k: _interval(f) for k, f in by_k.items()} for name, by_k in figures.items()},
            "consistency": steady and _interval(steady),
        },
    }


def summarise_group(runs: Sequence[Run]) -> dict[str, Any]:
    """A summary of all the samples' results together. An audit is of one run, so it has none."""
    with one_moment_of(runs):
        first = summarise(runs[0])
        scorer = {**first["scorer"], "paragraphs": first["scorer"]["paragraphs"] * len(runs)}
        counts = Counts.of([tally for run in runs for tally in tallies_of(run)])
        judged: Counter[str] = Counter()
        for run in runs:
            judged.update(judge_counts(run))
        return {
            **{name: first[name] for name in ("dataset", "version", "profile", "warnings")},
            **figures_from(counts, dict(judged), None, scorer),
            "scorer": scorer,
            "run": runs[0].group,
            "reweighted": None,
            "samples": samples_of(runs),
        }


def table_of(samples: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A line for a few values of k, with both figures and their intervals."""
    last, intervals = len(samples["pass_at"]), samples["intervals"]
    return [
        {"k": k, **{name: {"value": samples[name][k], **intervals[name][k]} for name in _BY_K}}
        for k in samples["pass_at"]
        if int(k) in (1, 2, 3, 4, 5, 10, 20, 50, 100, last)
    ]


def describe_samples(samples: Mapping[str, Any]) -> str:
    lines = [f"{counted(len(samples['runs']), 'sample')} of {counted(samples['tasks'], 'task')}"]
    lines += [
        f"  pass@{line['k']} {_said(**line['pass_at'])}; "
        f"all {line['k']} right {_said(**line['all_right'])}"
        for line in table_of(samples)
    ]
    if samples["consistency"] is not None:
        said = _said(samples["consistency"], **samples["intervals"]["consistency"])
        lines.append(f"  The same verdict every time: {said}")
    return "\n".join(lines)


def _said(value: float, low: float, high: float) -> str:
    return f"{percent(value)} ({percent(low)} to {percent(high)})"


def _interval(figure: repeats.Figure) -> dict[str, float]:
    return {"low": figure.low, "high": figure.high}
