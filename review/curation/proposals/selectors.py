"""Reading proposals."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from evaluation.scoring import NO_REFERENCE
from review.curation.proposals.models import STATES, Evidence, Proposal
from review.curation.proposals.values import TEXT_KINDS


def all_proposals() -> QuerySet[Proposal]:
    """For curators alone: evidence gives blind decisions away."""
    voices = Evidence.objects.select_related("by", "decision", "result__run").order_by("pk")
    proposals = Proposal.objects.select_related("dataset", "task", "change__version", "curator")
    return proposals.prefetch_related(Prefetch("evidence", voices)).order_by("pk")


@dataclass(frozen=True)
class Choice:
    """Which proposals a page or a command is about."""

    state: str = "open"
    dataset_pk: int | None = None
    kind: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        allowed: dict[str, Any] = {
            "state": list(STATES),
            "kind": ["", *Proposal.Kind.values],
            "source": ["", *Evidence.Source.values],
        }
        for name, known in allowed.items():
            if (given := getattr(self, name)) not in known:
                raise UserError(f"{given!r} is no {name}; use {', '.join(filter(None, known))}.")

    def in_any_state(self, proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
        if self.dataset_pk:
            proposals = proposals.filter(dataset=self.dataset_pk)
        if self.kind:
            proposals = proposals.filter(kind=self.kind)
        if self.source:
            voices = Evidence.objects.filter(source=self.source)
            proposals = proposals.filter(pk__in=voices.values("proposal"))
        return proposals

    def narrow(self, proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
        """Open ones with the most evidence come first; closed ones, the latest first."""
        chosen = self.in_any_state(proposals).filter(STATES[self.state])
        if self.state != "open":
            return chosen.order_by("-closed_at", "-pk")
        return chosen.alias(voices=Count("evidence")).order_by("-voices", "pk")

    def counts(self) -> dict[str, int]:
        counted = {f"n_{name}": Count("pk", filter=rule) for name, rule in STATES.items()}
        found = self.in_any_state(Proposal.objects.all()).aggregate(**counted)
        return {name: found[f"n_{name}"] for name in STATES}


def source_runs(proposals: Sequence[Proposal]) -> dict[int, set[int]]:
    """For each: the runs that it would score against their own answers, so that it must not."""
    answers = [proposal.pk for proposal in proposals if proposal.kind in TEXT_KINDS]
    found = Evidence.objects.filter(proposal__in=answers, result__verdict__profile=NO_REFERENCE)
    runs: dict[int, set[int]] = defaultdict(set)
    for proposal_pk, run_pk in found.values_list("proposal_id", "result__run_id"):
        runs[proposal_pk].add(run_pk)
    return runs


def find_proposals(dataset: Dataset, pks: Collection[int]) -> list[Proposal]:
    """Open proposals by id: all of them, or a refusal."""
    usable = [pk for pk in pks if 0 < pk < 2**63]
    found = Proposal.objects.filter(dataset=dataset).select_related("change").in_bulk(usable)
    for pk in pks:
        if pk not in found:
            raise UserError(f"{dataset.name} has no proposal {pk}.")
        if found[pk].state != "open":
            raise UserError(f"Proposal {pk} is already {found[pk].state}.")
    return list(found.values())
