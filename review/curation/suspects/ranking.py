"""Ranking a dataset's tasks by the chance that they are faulty."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from math import prod
from typing import Any

from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import version_of
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.curation.suspects import signs
from review.curation.suspects.ballots import Ballot, ballots_of
from review.curation.suspects.freshness import basis_of
from review.curation.suspects.models import SuspectRanking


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
            ranking.suspects, ranking.basis = list(map(vars, _rank(dataset, progress))), basis
            ranking.save()
        return ranking


def _rank(dataset: Dataset, progress: Progress) -> list[Suspect]:
    runs = list(Run.ready.filter(dataset=dataset).select_related("scoring__version").order_by("pk"))
    others: dict[int, list[signs.Sign]] = defaultdict(list)
    for sign in (*signs.from_people(dataset), *signs.from_lint(dataset, progress)):
        others[sign.task_pk].append(sign)
    progress.stage("Comparing the runs", version_of(dataset).task_count)
    suspects = (_suspect(one, others[one.task_pk]) for one in ballots_of(dataset, runs, progress))
    return sorted(filter(None, suspects), key=lambda suspect: -suspect.chance)


def _suspect(ballot: Ballot, others: list[signs.Sign]) -> Suspect | None:
    by_runs = () if ballot.vouched else signs.from_runs(ballot)
    found = [*by_runs, *signs.from_near_misses(ballot), *others]
    if not found:
        return None
    # Several lint findings on one task are mostly one fault, so only the gravest counts.
    gravest = {s.name: s for s in sorted(found, key=lambda sign: sign.chance)}
    sound = prod(1 - signs.weight_of(sign, ballot) for sign in gravest.values())
    names = list(dict.fromkeys(sign.name for sign in found))
    reason = " ".join(sign.reason for sign in found if sign.reason)
    proposal = _proposal(ballot) if "agreement" in names else None
    return Suspect(ballot.task_pk, ballot.task_id, round(1 - sound, 6), reason, names, proposal)


def _proposal(ballot: Ballot) -> dict[str, Any] | None:
    """Where some runs give a free-text key, the other answer is more likely a missing alias."""
    text = ballot.other.text
    if not text or ballot.other.votes <= ballot.for_key:
        return None
    alias = ballot.for_key and not ballot.has_choices
    kind = Proposal.Kind.ACCEPT_ANSWER if alias else Proposal.Kind.CORRECT_KEY
    return {"kind": kind.value, "value": {"text": text}}
