from collections import Counter

import pytest
from statsmodels.stats.inter_rater import cohens_kappa as their_kappa

from review.statistics.agreement import cohens_kappa


def test_kappa_equals_statsmodels_from_pairs_or_their_counts():
    table = [[40, 3, 1], [6, 22, 0], [2, 1, 5]]
    counts = Counter({(a, b): table[a][b] for a in range(3) for b in range(3)})
    assert cohens_kappa(counts) == pytest.approx(their_kappa(table).kappa)
    assert cohens_kappa(counts.elements()) == cohens_kappa(counts)


def test_kappa_is_undefined_without_two_labels():
    assert cohens_kappa([]) is None
    assert cohens_kappa([("correct", "correct")] * 3) is None
