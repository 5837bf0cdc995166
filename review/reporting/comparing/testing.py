from typing import Any

from review.statistics.paired import mcnemar, paired_interval


def paired(neither: int, fixes: int, regressions: int, both: int) -> dict[str, Any]:
    """The figures of a two-by-two table. Rates are None where it is empty."""
    tasks = neither + fixes + regressions + both
    low, high = paired_interval(fixes, regressions, tasks)
    return {
        "tasks": tasks,
        "baseline_rate": (both + regressions) / tasks if tasks else None,
        "candidate_rate": (both + fixes) / tasks if tasks else None,
        "difference": (fixes - regressions) / tasks if tasks else None,
        "low": low,
        "high": high,
        "p_value": mcnemar(fixes, regressions),
        "fixes": fixes,
        "regressions": regressions,
    }
