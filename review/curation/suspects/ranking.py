"""Ranking a dataset's tasks by the chance that they are faulty."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import prod
from typing import Any

import numpy as np

from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import version_of
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.curation.suspects import signs
from review.curation.suspects.ballots import Ballot, ballots_of
from review.curation.suspects.consensus import Consensus, consensus
from review.curation.suspects.freshness import basis_of
from review.curation.suspects.models import SuspectRanking

NOTABLE_SHARE = 0.15  # of the tasks, by the model's order
NOTABLE_CHANCE = 0.05


@dataclass(frozen=True)
class Suspect:
    task_pk: int
    task_id: str
    chance: float
    reason: str
    signs: list[str]
    proposal: dict[str, Any] | None  # the kind and value that the runs' agreement points to

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "task_pk"}


def suspects_of(dataset: Dataset, progress: Progress = SILENT) -> list[Suspect]:
    """Every suspect, the likeliest faulty first. For curators: it tells of blind cases too."""
    return [Suspect(**fields) for fields in ranking_of(dataset, progress).suspects]


def ranking_of(dataset: Dataset, progress: Progress = SILENT) -> SuspectRanking:
    """The stored one, worked out again if anything that it rests on has changed."""
    with held(f"suspects:{dataset.pk}"):
        dataset.refresh_from_db()
        basis = basis_of(dataset)
        ranking = SuspectRanking.objects.filter(dataset=dataset).first()
        ranking = ranking or SuspectRanking(dataset=dataset)
        if ranking.basis != basis:
            suspects, ranking.runs = _rank(dataset, progress)
            ranking.suspects, ranking.basis = [vars(suspect) for suspect in suspects], basis
            ranking.save()
        return ranking


def _rank(dataset: Dataset, progress: Progress) -> tuple[list[Suspect], list[dict[str, Any]]]:
    runs = list(Run.ready.filter(dataset=dataset).select_related("scoring__version").order_by("pk"))
    others: dict[int, list[signs.Sign]] = defaultdict(list)
    for sign in (*signs.from_people(dataset), *signs.from_lint(dataset, progress)):
        others[sign.task_pk].append(sign)
    progress.stage("Comparing the runs", version_of(dataset).task_count)
    ballots = list(ballots_of(dataset, runs, progress))
    progress.stage("Weighing the runs")
    found = _consensus(ballots, len(runs))
    bar = min(NOTABLE_CHANCE, _bar(found.key_wrong))
    suspects = [
        _suspect(ballot, float(chance), int(rival), chance >= bar, others[ballot.task_pk])
        for ballot, chance, rival in zip(ballots, found.key_wrong, found.rival, strict=True)
    ]
    weighed = [
        {"name": run.name, "accuracy": float(accuracy), "vote": float(vote)}
        for run, accuracy, vote in zip(runs, found.accuracy, found.vote, strict=False)
    ]
    return sorted(filter(None, suspects), key=lambda suspect: -suspect.chance), weighed


def _consensus(ballots: Sequence[Ballot], runs: int) -> Consensus:
    """Fitted on the tasks that some run answers. One run alone says nothing about a key."""
    chance, rival = np.zeros(len(ballots)), np.ones(len(ballots), dtype=int)
    asked = [at for at, ballot in enumerate(ballots) if max(ballot.answers, default=-1) >= 0]
    if runs < 2 or not asked:
        return Consensus(chance, rival, np.zeros(0), np.zeros(0))
    slices: dict[tuple[str, str, str], int] = {}
    found = consensus(
        np.array([ballots[at].answers for at in asked]),
        np.array([ballots[at].options for at in asked]),
        np.array([slices.setdefault(ballots[at].slice, len(slices)) for at in asked]),
    )
    chance[asked], rival[asked] = found.key_wrong, found.rival
    return Consensus(chance, rival, found.accuracy, found.vote)


def _bar(chances: np.ndarray) -> float:
    answered = chances[chances > 0]
    return float(np.quantile(answered, 1 - NOTABLE_SHARE)) if len(answered) else 1.0


def _suspect(
    ballot: Ballot, chance: float, rival: int, notable: bool, others: list[signs.Sign]
) -> Suspect | None:
    by_runs = [] if ballot.vouched else list(signs.from_runs(ballot, rival, notable=notable))
    found = [*by_runs, *signs.from_near_misses(ballot), *others]
    if not found:
        return None
    # Several lint findings on one task are mostly one fault, so only the gravest counts.
    gravest = {s.name: s for s in sorted(found, key=lambda sign: sign.chance)}
    sound = prod(1 - signs.weight_of(sign, ballot) for sign in gravest.values())
    sound *= 1 if ballot.vouched else 1 - chance
    names = list(dict.fromkeys(sign.name for sign in found))
    reason = " ".join(sign.reason for sign in found if sign.reason)
    proposal = _proposal(ballot, rival) if "agreement" in names else None
    return Suspect(ballot.task_pk, ballot.task_id, round(1 - sound, 6), reason, names, proposal)


def _proposal(ballot: Ballot, rival: int) -> dict[str, Any] | None:
    """Where some runs give a free-text key, the rival is more likely a missing alias."""
    text = ballot.rivals[rival - 1].text
    if not text or ballot.answers.count(rival) <= ballot.answers.count(0):
        return None
    alias = 0 in ballot.answers and not ballot.has_choices
    kind = Proposal.Kind.ACCEPT_ANSWER if alias else Proposal.Kind.CORRECT_KEY
    return {"kind": kind.value, "value": {"text": text}}
