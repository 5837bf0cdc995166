"""The paired test. Copies of a question count as one, with their mean."""

from typing import Any

import numpy as np

from review.statistics.paired import mcnemar, mean_interval, paired_interval


def by_question(values: np.ndarray, questions: np.ndarray) -> np.ndarray:
    """One row a run. Each question's mean, from a column for each task."""
    _, places, copies = np.unique(questions, return_inverse=True, return_counts=True)
    return np.array([np.bincount(places, row, len(copies)) / copies for row in values])


def moves(before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
    """How much was gained, and how much lost."""
    change = after - before
    return float(change.clip(min=0).sum()), float(-change.clip(max=0).sum()) + 0.0


def paired(correct: np.ndarray, questions: np.ndarray) -> dict[str, Any]:
    """From the baseline's row and the candidate's. Rates are None where there is no task."""
    before, after = by_question(correct, questions)
    count, (gained, lost) = len(before), moves(before, after)
    low, high = paired_interval(gained, lost, count)
    return {
        "tasks": len(questions),
        "questions": count,
        "baseline_rate": float(before.mean()) if count else None,
        "candidate_rate": float(after.mean()) if count else None,
        "difference": (gained - lost) / count if count else None,
        "low": low,
        "high": high,
        "p_value": mcnemar(gained, lost),
        "fixes": int((~correct[0] & correct[1]).sum()),
        "regressions": int((correct[0] & ~correct[1]).sum()),
    }


def paired_means(values: np.ndarray, questions: np.ndarray) -> dict[str, Any] | None:
    """The same for any number, on the tasks where both runs have one."""
    both = ~np.isnan(values).any(axis=0)
    if not both.any():
        return None
    before, after = by_question(values[:, both], questions[both])
    low, high = mean_interval(after - before) or (None, None)
    means = {"baseline": float(before.mean()), "candidate": float(after.mean())}
    gap = {"difference": float((after - before).mean()), "low": low, "high": high}
    return {"tasks": int(both.sum()), **means, **gap}
