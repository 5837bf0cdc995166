"""Ranking a dataset's tasks by the chance that they are faulty."""

from collections import defaultdict
from math import prod
from typing import Any

from django.db.models import Max

from capbench_site.core.canonical import digest
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import version_of
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.curation.suspects import signs
from review.curation.suspects.ballots import Ballot, ballots_of
from review.curation.suspects.models import SuspectRanking
from review.ledger.decisions.models import Decision

METHOD = 4  # raise it when the ranking changes, so that stored ones are worked out again


def basis_of(dataset: Dataset) -> str:
    runs = list(Run.ready.filter(dataset=dataset).order_by("pk").values_list("pk", "scoring_id"))
    decisions = Decision.objects.filter(run__in=[pk for pk, _ in runs], by__isnull=False)
    return digest([METHOD, dataset.version, runs, decisions.aggregate(last=Max("pk"))])


def ranking_of(dataset: Dataset, progress: Progress = SILENT) -> SuspectRanking:
    """The stored one, worked out again if anything that it rests on has changed.

    For curators only: it tells of blind cases too.
    """
    with held(f"suspects:{dataset.pk}"):
        dataset.refresh_from_db()
        basis = basis_of(dataset)
        ranking = SuspectRanking.objects.filter(dataset=dataset).first()
        ranking = ranking or SuspectRanking(dataset=dataset)
        if ranking.basis != basis:
            ranking.suspects, ranking.basis = _rank(dataset, progress), basis
            ranking.save()
        return ranking


def _rank(dataset: Dataset, progress: Progress) -> list[dict[str, Any]]:
    runs = list(Run.ready.filter(dataset=dataset).select_related("scoring__version").order_by("pk"))
    others: dict[int, list[signs.Sign]] = defaultdict(list)
    for sign in (*signs.from_people(dataset), *signs.from_lint(dataset, progress)):
        others[sign.task_pk].append(sign)
    progress.stage("Comparing the runs", version_of(dataset).task_count)
    suspects = (_suspect(one, others[one.task_pk]) for one in ballots_of(dataset, runs, progress))
    return sorted(filter(None, suspects), key=lambda suspect: -suspect["chance"])


def _suspect(ballot: Ballot, others: list[signs.Sign]) -> dict[str, Any] | None:
    by_runs = () if ballot.vouched else signs.from_runs(ballot)
    found = [*by_runs, *signs.from_near_misses(ballot), *others]
    if not found:
        return None
    # Several lint findings on one task are mostly one fault, so only the gravest counts.
    gravest = {s.name: s for s in sorted(found, key=lambda sign: sign.chance)}
    sound = prod(1 - signs.weight_of(sign, ballot) for sign in gravest.values())
    names = list(dict.fromkeys(sign.name for sign in found))
    return {
        **{"task_pk": ballot.task_pk, "task_id": ballot.task_id, "chance": round(1 - sound, 6)},
        "reason": " ".join(sign.reason for sign in found if sign.reason),
        "signs": names,
        "proposal": _proposal(ballot) if "agreement" in names else None,
    }


def _proposal(ballot: Ballot) -> dict[str, Any] | None:
    """Where some runs give a free-text key, the other answer is more likely a missing alias."""
    text = ballot.other.text
    if not text or ballot.other.votes <= ballot.for_key:
        return None
    alias = ballot.for_key and not ballot.has_choices
    kind = Proposal.Kind.ACCEPT_ANSWER if alias else Proposal.Kind.CORRECT_KEY
    return {"kind": kind.value, "value": {"text": text}}
