"""How well a run's reviewers agree, on the cases that several of them decided."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from capbench_site.accounts.models import User
from evaluation.runs.models import Run
from review.ledger.decisions.models import Ruling
from review.ledger.verdicts.firsts import reviewed_by_several
from review.statistics.agreement import cohens_kappa
from review.statistics.alpha import krippendorffs_alpha

FEW_CASES = 30


@dataclass(frozen=True)
class Pair:
    one: str
    other: str
    cases: int
    agreed: float
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    cases: int
    unanimous: float | None
    alpha: float | None
    pairs: list[Pair]

    @property
    def reading(self) -> str:
        """By Krippendorff's customary marks."""
        if self.alpha is None:
            return "Undefined while every decision is the same."
        if self.cases < FEW_CASES:
            return "Too few cases to rely on."
        if self.alpha >= 0.8:
            return "Reliable."
        if self.alpha >= 0.667:
            return "Enough for tentative conclusions."
        return "Low: read the disagreements together, and sharpen the guidelines."


def agreement_in(run: Run) -> Agreement:
    units: list[list[str]] = []
    together: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for said in _shared_cases(run):
        units.append(list(said.values()))
        for one, other in combinations(sorted(said), 2):
            together[one, other].append((said[one], said[other]))
    pairs = [
        Pair(*names, len(both), sum(a == b for a, b in both) / len(both), cohens_kappa(both))
        for names, both in sorted(together.items())
    ]
    unanimous = sum(len(set(unit)) == 1 for unit in units) / len(units) if units else None
    return Agreement(len(units), unanimous, krippendorffs_alpha(units), pairs)


def _shared_cases(run: Run) -> Iterator[dict[str, str]]:
    """What each said first and unaided, by name. `unsure` is no label, and so no disagreement."""
    names = dict(User.objects.values_list("pk", "username"))
    for reviews in reviewed_by_several(run):
        said = {names[d.by_id or 0]: d.decision for d in reviews if d.decision != Ruling.UNSURE}
        if len(said) > 1:
            yield said
