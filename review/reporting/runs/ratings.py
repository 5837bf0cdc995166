"""How able the model is, how far the measurement can be trusted, and what follows from the two."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from review.ledger.verdicts.counts import Counts
from review.reviewing.audits.leading import finished_part, telling, width

CAPABILITIES = (("Strong", 0.85, 0.80), ("Moderate-Strong", 0.70, 0.65), ("Mixed", 0.50, 0.50))
TIGHT_AUDIT = 0.03  # half its interval
MANY_PARAGRAPHS = 0.2  # of the results that are rated


@dataclass(frozen=True)
class Concern:
    points: int
    reason: str


def capability(counts: Counts, audited: Mapping[str, Any] | None) -> str | None:
    """None where nothing was graded: unscored is not weak."""
    accuracy, mean = counts.adjudicated_rate, counts.adjudicated_mean_score
    if audited:
        accuracy = mean = audited["estimate"]
    if accuracy is None or mean is None:
        return None
    met = (
        name for name, least, least_mean in CAPABILITIES if accuracy >= least and mean >= least_mean
    )
    return next(met, "Weak")


def rests_on_unchecked_paragraphs(counts: Counts, scorer: Mapping[str, Any]) -> bool:
    """There the pass level differs so much between domains that a rating would be a guess."""
    alone = min(scorer["paragraphs"], counts.sources["metric"])
    return not scorer["checked"] and alone > 0 and alone >= MANY_PARAGRAPHS * counts.rated


def concerns(
    counts: Counts, judge: Mapping[str, int], audited: Mapping[str, Any] | None
) -> Iterator[Concern]:
    # Until an audit speaks for them, undecided results are no part of what is rated.
    apart = counts.open_tasks if counts.undecided and counts.rated and not telling(audited) else 0
    n = max(size := counts.included - apart, 1)
    if size < 50:
        yield Concern(1, f"Only {size} results count; 50 is the least that says much.")
    if (share := counts.flags["reference_shape_warning"] / n) > 0.05:
        yield Concern(2, f"On {share:.0%} of results the reference does not fit the profile.")
    if not is_tight(audited):
        if (share := counts.undecided_doubtful / n) > 0.40:
            yield Concern(1, f"{share:.0%} of results are doubtful, and nobody has decided them.")
        if (share := counts.undecided_flags["metric_disagreement"] / n) > 0.25:
            yield Concern(1, f"On {share:.0%} of results the metrics disagree, undecided.")
        if rescued := judge["rescued"]:
            points = 2 if rescued / n >= 0.05 else 1
            yield Concern(points, f"A judge found {rescued:,} right that the metric failed.")
    if judge["failures"] or counts.unscored:
        parts = {"Unscored results": counts.unscored, "Judge failures": judge["failures"]}
        yield Concern(1, " ".join(f"{what}: {count:,}." for what, count in parts.items() if count))


def is_tight(audited: Mapping[str, Any] | None) -> bool:
    finished = finished_part(audited)
    return finished is not None and width(finished) <= 2 * TIGHT_AUDIT


def reliability(points: int) -> str:
    return "High" if points == 0 else "Medium" if points < 3 else "Low"


def posture(capability: str | None, reliability: str) -> str:
    if reliability == "Low" or capability is None:
        return "Interpret With Caution"
    if reliability == "Medium" or capability in ("Mixed", "Weak"):
        return "Targeted Review Recommended"
    return "Directionally Reliable"
