"""What a report's marks and reasons come to, from its rows. No Django."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from review.ledger.scorecards.aspects import aspects_from, column_key
from review.reporting.causes.counting import causes_from_rows
from review.reporting.reports.reading import Folder, read_lines
from review.reporting.reports.tables import Row
from review.reviewing.audits.recomputing import recompute_scorecard


class MarkedRows:
    def __init__(self, folder: Folder, versions: Sequence[Mapping[str, Any]]) -> None:
        """`versions`: of the scorecard, oldest first."""
        cards = {card["version"]: aspects_from(card["aspects"]) for card in versions}
        self._folder, self._aspects = folder, next(reversed(cards.values()), ())
        today = {column_key(aspect.name): aspect for aspect in self._aspects}
        self._counting = {
            (version, key)
            for version, earlier in cards.items()
            for then in earlier
            if (key := column_key(then.name)) in today and today[key].continues(then)
        }

    def scorecard(self, audits: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        return recompute_scorecard(self._aspects, audits, self._rows()) if self._aspects else {}

    def causes(self, audit: Mapping[str, Any] | None) -> list[dict[str, Any]]:
        return causes_from_rows(self._rows(), self._aspects, audit)

    def _rows(self) -> Iterator[Row]:
        for row in read_lines(self._folder, "results.json"):
            yield {**row, "marks": list(filter(self._counts, row["marks"]))}

    def _counts(self, mark: Mapping[str, Any]) -> bool:
        return (mark["scorecard"], column_key(mark["aspect"])) in self._counting
