"""How often a judge is verified at some point, when the rule is tested after every check."""

import json
import os
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import django
import numpy as np

TRIALS, CHECKS = 20_000, 1000


def ever_verified(
    rule: Callable[[int, int], bool], rate: float, checks: int = CHECKS, trials: int = TRIALS
) -> tuple[float, float | None]:
    """The share of judges that are, and the median number of checks that it took them."""
    least = [
        bisect_left(range(n + 1), True, key=lambda k: rule(k, n)) for n in range(1, checks + 1)
    ]
    agreed = (np.random.default_rng(1).random((trials, checks)) < rate).cumsum(axis=1, dtype="i2")
    passes = agreed >= np.array(least)
    firsts = passes.argmax(axis=1)[passes.any(axis=1)] + 1
    return len(firsts) / trials, float(np.median(firsts)) if len(firsts) else None


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "capbench_site.settings")
    django.setup()
    from review.reviewing.judge.checks import LEAST_AGREEMENT, LEAST_CHECKS, verifies
    from review.statistics.proportions import wilson

    rules: dict[str, Callable[[int, int], bool]] = {
        "anytime": cache(verifies),
        "wilson": lambda k, n: n >= LEAST_CHECKS and wilson(k, n).low >= LEAST_AGREEMENT,
    }
    found = {
        name: {rate: ever_verified(rule, rate) for rate in (0.8, 0.85, 0.9, 0.95, 0.99)}
        for name, rule in rules.items()
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
