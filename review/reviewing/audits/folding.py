"""A frame made small, so that an estimate costs the same for a million tasks. No Django."""

import numpy as np

from review.reviewing.audits.design import Design


class Folder:
    """Tasks that nobody has touched differ only in stratum and guess, so each kind is one row."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._sizes = np.bincount(self._kinds(slice(None)))

    def fold(self, touched: np.ndarray) -> tuple[Design, np.ndarray]:
        """The small design, and where the touched places stand in it."""
        design = self.design
        own = np.union1d(design.sample, touched)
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

    def _kinds(self, places: np.ndarray | slice) -> np.ndarray:
        return self.design.strata[places].astype(np.intp) << 8 | self.design.guesses[places]
