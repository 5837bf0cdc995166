"""What besides the models could explain a difference."""

from collections.abc import Iterator, Mapping
from typing import Any

from capbench_site.core.wording import counted
from evaluation.runs.models import Run
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.outcomes import ABSENT, EXCLUDED

_UNEVEN_REVIEW = 0.02  # as a share of the shared tasks


def cautions(lineup: Lineup, candidate: int, found: Mapping[str, Any]) -> Iterator[str]:
    yield from _of_scoring(lineup.runs[0], lineup.runs[candidate])
    yield from _of_review(lineup, candidate, found)
    yield from _of_tasks(lineup, candidate, found)
    if audited := found["audited"]:
        leads, gap = found["headline"]["figure"] == "audited", found["difference"]
        whole = gap is not None and not found["undecided"]
        if leads and whole and not audited["low"] - 1e-9 <= gap <= audited["high"] + 1e-9:
            yield (
                "The audit does not bear out the verdicts that stand. Regressions, fixes and "
                "slices rest on those, so they partly show the metric's errors."
            )
        if not audited["finished"]:
            yield f"Their audit is unfinished: {audited['judged']:,} of {audited['size']:,} tasks."
        elif not leads:
            yield f"Their audit of {counted(audited['size'], 'task')} is too small to say much."


def _of_review(lineup: Lineup, candidate: int, found: Mapping[str, Any]) -> Iterator[str]:
    reviewed = lineup.cells["reviewed"][[0, candidate]][:, lineup.shared(0, candidate)].mean(axis=1)
    if abs(reviewed[0] - reviewed[1]) >= _UNEVEN_REVIEW or min(reviewed) == 0 < max(reviewed):
        yield (
            f"The amounts of review differ: people or a judge decided {reviewed[0]:.1%} of "
            f"{found['baseline']}, and {reviewed[1]:.1%} of {found['candidate']}."
        )
    if count := found["uneven"]["waiting"]:
        yield (
            f"On {counted(count, 'task')} the scores rate both answers alike, and review "
            "overruled them in one run only. That counts as no change until the other answer "
            "is reviewed too."
        )


def _of_tasks(lineup: Lineup, candidate: int, found: Mapping[str, Any]) -> Iterator[str]:
    if count := found["unscored"]:
        yield f"Shared tasks left out, since one run or both are unscored on them: {count:,}."
    if count := found["undecided"]:
        yield (
            f"Shared tasks left out, since they have no reference: {count:,}. They count once all "
            "of them are decided in both runs, or through an audit of both."
        )
    verdicts = lineup.cells["verdict"][[0, candidate]]
    if alone := int(((verdicts == ABSENT).any(axis=0) & (verdicts > EXCLUDED).any(axis=0)).sum()):
        yield f"Tasks left out, since only one of the two runs has them: {alone:,}."
    if found["questions"] < found["tasks"]:
        yield (
            f"The {found['tasks']:,} tasks repeat each other, and count as "
            f"{counted(found['questions'], 'question')} in the rates and the test."
        )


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
