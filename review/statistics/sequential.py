"""Bounds that hold however often someone looks, and whenever they stop."""

from functools import lru_cache
from math import log


@lru_cache(maxsize=256)
def anytime_low(successes: int, trials: int, alpha: float = 0.05) -> float:
    """A lower bound on a rate. The chance that it ever stands above the true one is `alpha`.

    A rate is ruled out once the data are 1 / `alpha` times as likely under a higher one, drawn
    uniformly. Under the true rate that ratio is a martingale, so Ville's inequality applies.
    """
    if not 0 <= successes <= trials:
        raise ValueError(f"{successes} of {trials} is not a rate.")
    ruled_out, possible = 0.0, successes / trials if trials else 0.0
    while possible - ruled_out > 1e-7:
        middle = (ruled_out + possible) / 2
        if _log_ratio(successes, trials - successes, middle) >= -log(alpha):
            ruled_out = middle
        else:
            possible = middle
    return ruled_out


def _log_ratio(successes: int, failures: int, rate: float) -> float:
    from scipy.special import betainc, betaln  # slow to load

    higher = betaln(successes + 1, failures + 1) + log(
        betainc(failures + 1, successes + 1, 1 - rate)
    )
    return float(higher - successes * log(rate) - (failures + 1) * log(1 - rate))


def later_tail(look: int) -> float:
    """The one-sided risk of the second, third... test of one claim. Together they spend 2.5%."""
    return 0.025 / (look * (look - 1))
