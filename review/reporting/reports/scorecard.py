"""A report's figures for each aspect, from its rows' marks. No Django."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from review.ledger.scorecards.aspects import aspects_from, column_key
from review.reporting.reports.tables import Row
from review.reviewing.audits.recomputing import recompute_scorecard


def scorecard_from(
    versions: Sequence[Mapping[str, Any]], audits: Sequence[Mapping[str, Any]], rows: Iterable[Row]
) -> dict[str, Any]:
    if not versions:
        return {}
    cards = {card["version"]: aspects_from(card["aspects"]) for card in versions}
    aspects = cards[versions[-1]["version"]]
    today = {column_key(aspect.name): aspect for aspect in aspects}
    counting = {
        (version, key)
        for version, earlier in cards.items()
        for then in earlier
        if (key := column_key(then.name)) in today and today[key].continues(then)
    }

    def counted(row: Row) -> Row:
        marks = [m for m in row["marks"] if (m["scorecard"], column_key(m["aspect"])) in counting]
        return {**row, "marks": marks}

    return recompute_scorecard(aspects, audits, map(counted, rows))
