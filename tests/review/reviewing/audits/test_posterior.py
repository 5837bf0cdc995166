import numpy as np
import pytest
from scipy.stats import beta

from review.reviewing.audits.posterior import Stratum, margins


@pytest.mark.parametrize("errors", [0, 1, 5, 40])
@pytest.mark.parametrize("surprises", [0.5, 1])
def test_in_one_large_stratum_the_upper_end_is_near_scipys_beta_quantile(errors, surprises):
    labels = np.array([1.0] * errors + [0.0] * (200 - errors))
    _, above = margins([Stratum(10**7, labels, rise=1, fall=0)], 0.025, surprises)
    exact = beta.ppf(0.975, errors + surprises, 200 - errors)
    assert errors / 200 + above / 10**7 == pytest.approx(exact, rel=0.02)
