import numpy as np
import pytest

from review.reporting.reports.reading import differences
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.design import SURE, Design
from review.reviewing.audits.figures import Labels, figures_of
from review.reviewing.audits.folding import Folder


@pytest.mark.parametrize("judged", [1, 40, 100])
@pytest.mark.parametrize("seed", range(3))
def test_a_folded_frame_gives_the_whole_frames_figures(seed, judged):
    chance, size = np.random.default_rng(seed), 20_000
    strata, guesses = (chance.integers(0, top, size, dtype=np.uint8) for top in (6, SURE + 1))
    design = Design(strata, guesses, chance.choice(np.flatnonzero(strata > 1), 100, replace=False))
    touched = np.append(design.sample[:judged], chance.choice(size, 50, replace=False))
    touched = np.unique(touched)
    people, passed = chance.integers(1, 5, len(touched)), chance.random(len(touched)) < 0.6

    def figures(design, places):
        labels = Labels(np.zeros(len(design.strata), np.uint8), np.zeros(len(design.strata), bool))
        labels.people[places], labels.passed[places] = people, passed
        return figures_of(design, labels, audit=1, criteria=Criteria(0.3, 0.3), pass_rate=0.4)

    small, places = Folder(design).fold(touched)
    assert len(small.strata) < size / 10
    assert list(differences(figures(small, places), figures(design, touched))) == []
    smaller = Folder(design).fold_labelled(touched, Labels(people.astype(np.uint8), passed))
    found = figures_of(*smaller, audit=1, criteria=Criteria(0.3, 0.3), pass_rate=0.4)
    assert list(differences(found, figures(design, touched))) == []
