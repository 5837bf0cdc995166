"""All that a run's overview shows, and that its report starts from. It reads no row of the run."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from evaluation.runs.models import Run
from evaluation.scores.models import Score
from review.ledger.slices.columns import offered_columns
from review.ledger.slices.selectors import Slices
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.dashboard import panels
from review.reporting.dashboard.headline import Headline, Rating, headline_of, ratings_of
from review.reporting.dashboard.panels import Panel, Rows
from review.reporting.dashboard.scorecard import scorecard_lines
from review.reporting.runs.breakdown import breakdown
from review.reporting.runs.cautions import is_uncalibrated
from review.reporting.runs.correlations import correlations_of
from review.reporting.runs.metrics import imported_metrics
from review.reporting.runs.models import Spread
from review.reporting.runs.spreads import Sums, spread_of
from review.reporting.runs.summary import summarise
from review.reviewing.audits.listing import audits_of, current

SHOWN = 12


@dataclass
class Overview:
    run: Run
    reader: User | None = None  # None sees everything
    sliced: Slices | None = None

    def __post_init__(self) -> None:
        with one_moment_of([self.run], patience=A_REQUEST):
            self.tallies = tallies_of(self.run)
            self.counts = Counts.of(self.tallies)
            self.summary = summarise(self.run, self.tallies)

    @cached_property
    def spread(self) -> Spread:
        assert self.run.scoring
        return spread_of(self.run.scoring)

    @cached_property
    def audits(self) -> list[dict[str, Any]]:
        return audits_of(self.run)

    @property
    def audit(self) -> dict[str, Any] | None:
        return current(self.audits)

    @property
    def criteria(self) -> list[dict[str, Any]]:
        return next((audit["criteria"] for audit in self.audits if audit["headline"]), [])

    @cached_property
    def headline(self) -> Headline:
        calibrated = not is_uncalibrated(self.run, self.spread)
        return headline_of(self.summary, self.counts, calibrated=calibrated, audit=self.audit)

    @property
    def ratings(self) -> list[Rating]:
        return ratings_of(self.summary)

    @cached_property
    def rows(self) -> Rows:
        return Rows(self._url("run-results"))

    @cached_property
    def visible(self) -> list[Tally]:
        """A small slice or a rare flag would give a blind case's score away."""
        return [tally for tally in self.tallies if self.sees_all or not tally.blind]

    @property
    def sees_all(self) -> bool:
        return self.reader is None or self.reader.is_curator

    @property
    def columns(self) -> list[str]:
        assert self.run.scoring
        known = self.spread.columns
        names = offered_columns(self.run.scoring) if known is None else known
        return list(dict.fromkeys([*names, *([self.sliced.name] if self.sliced else [])]))

    @cached_property
    def breakdown(self) -> list[dict[str, Any]]:
        assert self.sliced
        return breakdown(self.run, self.sliced, self.tallies, hide_blind=not self.sees_all)

    def scorecard(self) -> list[dict[str, Any]]:
        scorecard = self.summary["scorecard"]
        has_metrics = imported_metrics(self.run) or "groundedness" in self.spread.bands
        return scorecard_lines(
            scorecard, correlations_of(self.run) if scorecard and has_metrics else {}
        )

    def slice_panel(self) -> Panel:
        assert self.sliced
        return panels.by_column(
            self.sliced.name, self.breakdown, Rows(self._url("run")), shown=SHOWN
        )

    @cached_property
    def hidden(self) -> int:
        return self.counts.results - sum(tally.count for tally in self.visible)

    def rates(self) -> str:
        return panels.rates(self.summary, self.rows, self._url("run-audits"))

    def slices(self) -> list[Panel]:
        facets = [by for by in panels.FACETS if panels.has_several(self.visible, by)]
        sources = sorted({tally.source_dataset for tally in self.visible} - {""})
        if sources and "source" not in facets:  # even one source has its view by subject
            facets.insert(0, "source")
        found = [
            panels.accuracy(self.visible, by, self.rows, f"Accuracy by {by}", shown=SHOWN)
            for by in facets[:2]
        ]
        if sources:
            page = self._url("run-source")
            links = [(panels.title_of(s), f"{page}?{urlencode({'name': s})}") for s in sources]
            found[0] = replace(found[0], links=links[: panels.MOST_BARS])
        return found

    def diagnostics(self) -> list[Panel]:
        flags = panels.flags(Counts.of(self.visible), self.rows)
        return [panels.verdicts(self.visible, self.rows), flags]

    def distributions(self) -> list[Panel]:
        sums = Sums(self.spread)
        if self.hidden:
            for keys in batches(tally.key for tally in self.tallies if tally.blind):
                blind = Verdict.objects.filter(tally_key__in=keys).values("score")
                sums.add(Score.objects.filter(pk__in=blind), -1)
        return panels.distributions(sums.bands, self.rows)

    def _url(self, route: str) -> str:
        return reverse(route, args=[self.run.pk])
