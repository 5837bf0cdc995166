"""A candidate against the baseline, as plain JSON. A difference is candidate minus baseline."""

from typing import Any

import numpy as np

from review.reporting.comparing.aspects import by_aspect
from review.reporting.comparing.cautions import cautions
from review.reporting.comparing.lineup import Grades, Lineup
from review.reporting.comparing.metrics import side_by_side
from review.reporting.comparing.slices import by_slice
from review.reporting.comparing.testing import paired
from review.reporting.comparing.wording import conclusion
from review.reviewing.audits.differences import audited_difference
from review.reviewing.audits.leading import Figures, finished_part, width
from review.reviewing.matchups.figures import preference_of


def comparison(
    lineup: Lineup, candidate: int, *, detailed: bool = True, most: int | None = None
) -> dict[str, Any]:
    """`detailed`: with slices and metrics. `most`: the tasks to read the metrics of."""
    baseline, run, shared = lineup.runs[0], lineup.runs[candidate], lineup.shared(0, candidate)
    verdicts = _on(lineup, lineup.alike(0, candidate))
    # An audit speaks of all the tasks, not of one slice.
    audited = (
        None if lineup.part else audited_difference(baseline, run, lineup.distinct(0, candidate))
    )
    found = {
        "baseline": baseline.name,
        "candidate": run.name,
        "shared": int(shared.sum()),
        **verdicts,
        "undecided": int(shared.sum()) - verdicts["tasks"] - verdicts["unscored"],
        "uneven": {
            "tasks": int(lineup.uneven(0, candidate).sum()),
            "waiting": int(waiting(lineup, candidate).sum()),
            "strict": _on(lineup, lineup.alike(0, candidate, strictly=True)),
        },
        "metric": _on(lineup, lineup.by_metric(0, candidate)),
        "audited": audited,
        "preference": None if lineup.part else preference_of(baseline, run),
        "headline": _headline(verdicts, audited),
        "usage": {
            "baseline": _usage(lineup.cells[0, shared]),
            "candidate": _usage(lineup.cells[candidate, shared]),
        },
        "slices": by_slice(lineup, candidate) if detailed else [],
        "scorecard": by_aspect(lineup, candidate) if detailed else {},
        "metrics": side_by_side(lineup, candidate, most) if detailed else {},
    }
    warnings = list(cautions(lineup, candidate, found))
    return {**found, "warnings": warnings, "conclusion": conclusion(found)}


def changes(lineup: Lineup, candidate: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the regressions, and those of the fixes."""
    graded, (before, after), _ = lineup.alike(0, candidate)
    listed = graded & lineup.visible
    return np.flatnonzero(listed & before & ~after), np.flatnonzero(listed & ~before & after)


def waiting(lineup: Lineup, candidate: int) -> np.ndarray:
    """The tasks whose verdicts differ only because one of the two answers was reviewed."""
    graded, (before, after), _ = lineup.alike(0, candidate)
    standing = lineup.cells["verdict"]
    return np.asarray(graded & (before == after) & (standing[0] != standing[candidate]))


def _on(lineup: Lineup, grades: Grades) -> dict[str, Any]:
    found = paired(grades.correct[:, grades.graded], lineup.questions[grades.graded])
    return {**found, "unscored": int(grades.unscored.sum())}


def _headline(verdicts: dict[str, Any], audited: dict[str, Any] | None) -> dict[str, Any]:
    """`beyond_noise`: whether it would hold on other tasks of the kind."""
    if audited and leads(audited, verdicts):
        figure, found = "audited", {**audited, "difference": audited["estimate"]}
    else:
        figure, found = "adjudicated_rate", {**verdicts, "beyond_noise": verdicts["p_value"] < 0.05}
    return {
        "figure": figure,
        **{n: found[n] for n in ("difference", "low", "high", "beyond_noise")},
    }


def leads(audited: Figures, unaudited: Figures) -> bool:
    """An audit's first few labels say less than the verdicts that stand."""
    return not audited["too_few"] and bool(
        finished_part(audited) or width(audited) <= width(unaudited)
    )


def _usage(cells: np.ndarray) -> dict[str, float | None]:
    """Over the results that have the figure."""
    prompt, completion, latency = (
        cells[name][~np.isnan(cells[name])].astype(float)
        for name in ("prompt_tokens", "completion_tokens", "latency_ms")
    )
    return {
        "mean_prompt_tokens": float(prompt.mean()) if len(prompt) else None,
        "mean_completion_tokens": float(completion.mean()) if len(completion) else None,
        "median_latency_ms": float(np.median(latency)) if len(latency) else None,
        "p95_latency_ms": float(np.percentile(latency, 95)) if len(latency) else None,
    }
