"""A candidate against the baseline, as plain JSON. A difference is candidate minus baseline."""

from typing import Any

import numpy as np

from review.reporting.comparing.cautions import cautions
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.slices import by_slice
from review.reporting.comparing.testing import paired
from review.reporting.comparing.wording import conclusion
from review.reviewing.audits.headline import audited_difference


def comparison(lineup: Lineup, candidate: int, *, sliced: bool = True) -> dict[str, Any]:
    baseline, run = lineup.runs[0], lineup.runs[candidate]
    shared, graded = lineup.shared(0, candidate), lineup.graded(0, candidate)
    verdicts, audited = _on(lineup, candidate, "verdict"), audited_difference(baseline, run)
    found = {
        "baseline": baseline.name,
        "candidate": run.name,
        "shared": int(shared.sum()),
        "unscored": int((shared & ~graded).sum()),
        **verdicts,
        "metric": _on(lineup, candidate, "metric"),
        "audited": audited,
        "headline": _headline(verdicts, audited),
        "usage": {
            "baseline": _usage(lineup.cells[0, shared]),
            "candidate": _usage(lineup.cells[candidate, shared]),
        },
        "warnings": list(cautions(lineup, candidate, audited)),
        "slices": by_slice(lineup, candidate) if sliced else [],
    }
    return {**found, "conclusion": conclusion(found)}


def changes(lineup: Lineup, candidate: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the regressions, and those of the fixes."""
    listed = lineup.graded(0, candidate) & lineup.visible
    before, after = lineup.correct(0), lineup.correct(candidate)
    return np.flatnonzero(listed & before & ~after), np.flatnonzero(listed & ~before & after)


def _on(lineup: Lineup, candidate: int, by: str) -> dict[str, Any]:
    graded = lineup.graded(0, candidate, by=by)
    before, after = lineup.correct(0, by)[graded], lineup.correct(candidate, by)[graded]
    return paired(*np.bincount(2 * before + after, minlength=4).tolist())


def _headline(verdicts: dict[str, Any], audited: dict[str, Any] | None) -> dict[str, Any]:
    source = audited or verdicts
    difference = audited["estimate"] if audited else verdicts["difference"]
    if audited:
        beyond_noise = audited["low"] > 0 or audited["high"] < 0
    else:
        beyond_noise = verdicts["p_value"] < 0.05
    return {
        "figure": "audited" if audited else "adjudicated_rate",
        "difference": difference,
        "low": source["low"],
        "high": source["high"],
        "beyond_noise": beyond_noise,
    }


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
