"""Which of a paragraph's points an answer covers, misses or contradicts."""

from collections.abc import Mapping
from typing import Any

from ..entailment import Pair, Reading
from .claims import Check, claim_in
from .sentences import Sentences, share

COVERED, MISSED, CONTRADICTED = "covered", "missed", "contradicted"
_MOST, _MOST_READ = 40, 8  # points; words decide on those that are not read
_HOPELESS = 0.15  # with less of its words in the answer, a point is not worth reading
_QUOTED = 300  # characters


class Points:
    def __init__(self, reference: Sentences, answer: Sentences) -> None:
        claims = map(claim_in, list(dict.fromkeys(reference.all))[:_MOST])
        self._checks = [Check.of(claim, answer) for claim in claims if claim]
        doubted = [c for c in self._checks if c.held >= _HOPELESS and not c.is_copy]
        doubted.sort(key=lambda check: not check.clash)
        self.pairs = [check.pair for check in doubted[:_MOST_READ]]

    def listed(self, readings: Mapping[Pair, Reading], offset: int) -> list[dict[str, Any]]:
        """`offset` is where the answer starts in the response."""
        found = []
        for check in self._checks:
            state = _state(check, readings.get(check.pair))
            span = check.source.spans[check.places[0]] if state != MISSED else None
            start, end = (span[0] + offset, span[1] + offset) if span else (None, None)
            text = check.claim.plain[:_QUOTED]
            found.append({"text": text, "state": state, "start": start, "end": end})
        return found

    def measures(self, readings: Mapping[Pair, Reading]) -> dict[str, float]:
        states = [_state(check, readings.get(check.pair)) for check in self._checks]
        count = max(len(states), 1)
        return {
            "points_covered": states.count(COVERED) / count,
            "points_contradicted": min(states.count(CONTRADICTED), 2),
            "points_held": sum(share(c.claim.words, c.source.words) for c in self._checks) / count,
        }


def _state(check: Check, reading: Reading | None) -> str:
    if check.is_contradicted(reading):
        return CONTRADICTED
    return COVERED if check.held >= 0.7 or (reading and reading.entails >= 0.5) else MISSED
