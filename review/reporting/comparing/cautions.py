"""What besides the models could explain a difference."""

from collections.abc import Iterator
from typing import Any

from evaluation.runs.models import Run
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.outcomes import ABSENT, EXCLUDED

_UNEVEN_REVIEW = 0.02  # as a share of the shared tasks


def cautions(lineup: Lineup, candidate: int, audited: dict[str, Any] | None) -> Iterator[str]:
    first, second = lineup.runs[0], lineup.runs[candidate]
    yield from _of_scoring(first, second)
    shared, graded = lineup.shared(0, candidate), lineup.graded(0, candidate)
    reviewed = lineup.cells["reviewed"][[0, candidate]][:, shared].mean(axis=1).tolist()
    if abs(reviewed[0] - reviewed[1]) >= _UNEVEN_REVIEW or min(reviewed) == 0 < max(reviewed):
        yield (
            f"The amounts of review differ: people or a judge decided {reviewed[0]:.1%} of "
            f"{first.name}, and {reviewed[1]:.1%} of {second.name}."
        )
    if unscored := int((shared & ~graded).sum()):
        yield f"Shared tasks left out, since one run or both are unscored on them: {unscored:,}."
    verdicts = lineup.cells["verdict"][[0, candidate]]
    if alone := int(((verdicts == ABSENT).any(axis=0) & (verdicts > EXCLUDED).any(axis=0)).sum()):
        yield f"Tasks left out, since only one of the two runs has them: {alone:,}."
    if audited and graded.any():
        gap = lineup.correct(candidate)[graded].mean() - lineup.correct(0)[graded].mean()
        if not audited["low"] - 1e-9 <= gap <= audited["high"] + 1e-9:
            yield (
                "The audit does not bear out the verdicts that stand. Regressions, fixes and "
                "slices rest on those, so they partly show the metric's errors."
            )
    if audited and not audited["finished"]:
        yield f"Their audit is unfinished: {audited['judged']:,} of {audited['size']:,} tasks."


def _of_scoring(first: Run, second: Run) -> Iterator[str]:
    one, other = first.scoring, second.scoring
    assert one, "only scored runs are compared"
    assert other, "only scored runs are compared"
    if first.dataset_id != second.dataset_id:
        yield (
            f"The datasets differ: {first.dataset.name} and {second.dataset.name}. Tasks are "
            "paired by id and question, but their references may not be the same."
        )
    elif one.version_id != other.version_id:
        yield (
            f"The versions differ: {first.name} was scored on version {one.version.number}, "
            f"and {second.name} on version {other.version.number}."
        )
    settings = {*one.config, *other.config}
    if one.profile != other.profile:
        yield f"The profiles differ: {one.profile} and {other.profile}."
    elif differing := sorted(s for s in settings if one.config.get(s) != other.config.get(s)):
        yield f"The scoring configurations differ in: {', '.join(differing)}."
