"""The figures of many runs, for a list, with no query for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.core.moments import one_moment
from capbench_site.core.progress import SILENT
from evaluation.runs.models import Run
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.moments import work_on
from review.reporting.sign_offs.models import SignOff
from review.reviewing.audits.headline import audited_figures_of
from review.reviewing.audits.leading import Figures, telling
from review.reviewing.checking.status import is_checked


@dataclass(frozen=True)
class Line:
    run: Run
    counts: Counts
    audited: dict[str, Any] | None
    signed: SignOff | None
    checked: bool  # its dataset's scorer
    updating: bool  # its figures mix the old with the new, and are not shown

    @property
    def estimate(self) -> Figures | None:
        return telling(self.audited)

    @property
    def moved(self) -> bool:
        """Whether the rates in this line are no longer those that were signed."""
        assert self.signed
        then, counts = self.signed.summary, self.counts
        said = (
            then["pass_rate"],
            then["adjudicated_rate"],
            (then["audited"] or {}).get("estimate"),
        )
        now = (counts.pass_rate, counts.adjudicated_rate, (self.audited or {}).get("estimate"))
        return said != now


def lines_of(runs: Sequence[Run]) -> list[Line]:
    with one_moment(SILENT):
        return _lines_of(runs)


def _lines_of(runs: Sequence[Run]) -> list[Line]:
    counts: dict[int, Counts] = defaultdict(Counts)
    for tally in Tally.objects.filter(run__in=runs):
        counts[tally.run_id].add(tally)
    signed = {each.run_id: each for each in SignOff.objects.filter(run__in=runs).order_by("pk")}
    audited = audited_figures_of(runs)
    moving = {run.pk for run in runs if work_on([run])} if work_on(runs) else set()
    checked = {run.dataset_id for run in runs if telling(audited[run.pk]) and counts[run.pk].scored}
    checked |= set(filter(is_checked, {run.dataset_id for run in runs} - checked))
    return [
        Line(
            r,
            counts[r.pk],
            audited[r.pk],
            signed.get(r.pk),
            r.dataset_id in checked,
            r.pk in moving,
        )
        for r in runs
    ]
