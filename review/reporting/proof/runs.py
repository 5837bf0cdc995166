"""Whether each run's names, answers, scores and policies are those that the trail recorded."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Model

from capbench_site.core.canonical import digest
from capbench_site.core.progress import Progress
from capbench_site.trail.problems import Problems
from evaluation.runs.models import Run
from evaluation.scores import seals
from evaluation.scores.models import Scoring
from review.ledger.policies.models import Policy, ReviewPolicy
from review.reporting.proof.claims import Claim, Claims

_POLICIES: list[tuple[Any, str, tuple[str, ...]]] = [
    (ReviewPolicy, "review_policy.set", ("reviews", "share")),
    (Policy, "judge.policy_set", ("stand", "least_confidence", "check_share")),
]


def check_runs(claims: Claims, problems: Problems, progress: Progress) -> list[Run]:
    """Returns the runs with scores or answers that the trail holds no hash of."""
    scored = defaultdict(list)
    for claim in claims.of("run.scored"):
        scored[claim.about].append(claim)
    refilled, unsealed = claims.last("run.refilled"), []
    runs = claims.runs.select_related("dataset").in_bulk()
    progress.stage("Checking the answers and scores", len(runs))
    for run in runs.values():
        own = scored.pop(run.pk, [])
        for problem in _problems_of(run, own, refilled.get(run.pk)):
            problems.add(f"Run {run.pk} ({run.name}): {problem}.")
        if own and not _is_sealed(run, own):
            unsealed.append(run)
        progress.advance()
    for pk, (first, *_) in scored.items():
        problems.add(f"Run {pk}, of entry {first.number}, was removed.")
    _check_policies(claims, problems)
    return unsealed


def _problems_of(run: Run, scored: list[Claim], refilled: Claim | None) -> Iterator[str]:
    if run.scoring_id != (scored[-1].details.get("scoring") if scored else None):
        yield "its scoring is not the last one on the trail"
    for claim in _in_use(run, scored):
        if not _scoring_matches(run, claim):
            yield f"its scores or their settings do not match entry {claim.number}"
    if (named := _last_with("names", scored)) and named.details["names"] != seals.names_seal(run):
        yield f"its name, or its model's or dataset's, does not match entry {named.number}"
    answers = _last_with("answers", scored)
    if answers is None or (refilled and refilled.number > answers.number):
        return  # failed calls were made again, and are yet to be scored
    if answers.details["answers"] != seals.answers_seal(run):
        yield f"its answers do not match entry {answers.number}"


def _in_use(run: Run, scored: list[Claim]) -> list[Claim]:
    keys = [*run.scoring.bases, run.scoring.pk] if run.scoring else []
    return [claim for claim in scored if claim.details.get("scoring") in keys]


def _scoring_matches(run: Run, claim: Claim) -> bool:
    said = claim.details
    scoring = Scoring.objects.filter(run=run, pk=said["scoring"]).first()
    if scoring is None or scoring.version.number != said.get("version"):
        return False
    same_scores = "scores" not in said or said["scores"] == seals.scores_seal(scoring)
    return same_scores and digest(scoring.config) == said.get("config")


def _last_with(seal: str, scored: list[Claim]) -> Claim | None:
    return next((claim for claim in reversed(scored) if seal in claim.details), None)


def _is_sealed(run: Run, scored: list[Claim]) -> bool:
    scores = all("scores" in claim.details for claim in _in_use(run, scored))
    return scores and _last_with("answers", scored) is not None


def _check_policies(claims: Claims, problems: Problems) -> None:
    for model, action, names in _POLICIES:
        stored: dict[int, Model] = model.objects.filter(run__in=claims.runs).in_bulk()
        last, usual = claims.last(action), model()
        for pk in sorted({*stored, *last}):
            said = last[pk].details if pk in last else vars(usual)
            if any(getattr(stored.get(pk, usual), name) != said.get(name) for name in names):
                problems.add(f"A policy of run {pk} was edited: it is not the trail's.")
