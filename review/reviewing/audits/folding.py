"""A frame made small, so that an estimate costs the same for a million tasks. No Django."""

from typing import cast

import numpy as np

from review.reviewing.audits.design import Design
from review.reviewing.audits.figures import Labels


class Folder:
    """Tasks that nobody has touched differ only in stratum and guess, so each kind is one row."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._sizes = np.bincount(self._kinds(slice(None)))

    def fold(self, touched: np.ndarray) -> tuple[Design, np.ndarray]:
        """The small design, and where the touched places stand in it."""
        design = self.design
        own = np.sort(np.append(design.sample, touched))
        own = own[np.diff(own, prepend=-1) > 0]
        left = self._sizes - np.bincount(self._kinds(own), minlength=len(self._sizes))
        kinds = np.flatnonzero(left)
        small = Design(
            strata=np.append(design.strata[own], kinds >> 8).astype(np.uint8),
            guesses=np.append(design.guesses[own], kinds & 255).astype(np.uint8),
            sample=np.searchsorted(own, design.sample),
            weights=np.append(np.ones(len(own)), left[kinds]),
            earlier=design.earlier,
        )
        return small, np.searchsorted(own, touched)

    def fold_labelled(self, touched: np.ndarray, labels: Labels) -> tuple[Design, Labels]:
        """Decided tasks outside the sample are folded too, each kind with its label."""
        small, places = self.fold(touched)
        codes = (small.strata.astype(np.intp) << 8 | small.guesses) << 4
        codes[places] |= labels.people << 1 | labels.passed
        rest = np.ones(len(codes), bool)
        rest[small.sample] = False
        sizes = np.bincount(codes[rest], cast(np.ndarray, small.weights)[rest])
        rows, drawn = np.append(codes[small.sample], np.flatnonzero(sizes)), len(small.sample)
        strata, guesses, people, passed = (
            part.astype(np.uint8) for part in (rows >> 12, rows >> 4 & 255, rows >> 1 & 7, rows & 1)
        )
        weights = np.append(np.ones(drawn), sizes[sizes > 0])
        design = Design(strata, guesses, np.arange(drawn), weights, small.earlier)
        return design, Labels(people, passed.astype(bool))

    def _kinds(self, places: np.ndarray | slice) -> np.ndarray:
        return self.design.strata[places].astype(np.intp) << 8 | self.design.guesses[places]
