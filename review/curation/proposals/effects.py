"""What publishing a proposal would do, found by scoring the task's results against the change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from capbench_site.core.errors import UserError
from datasets.lint.mending import is_last_copy
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import TaskState
from datasets.versions.drafts import draft_of
from datasets.versions.edits import apply
from datasets.versions.promotions import promoted_from
from review.curation.proposals import values
from review.curation.proposals.aliases import OtherAnswers, alias_warnings, fact_warnings
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.selectors import source_runs
from review.curation.proposals.trials import Line, Trial, lines_of
from review.ledger.verdicts.models import Value

Kind = Proposal.Kind
WIDENING = (Kind.ACCEPT_ANSWER, Kind.ADD_FACT_VARIANT, Kind.CORRECT_KEY)
UNCHECKED = "No person has checked this, and models share mistakes. Check the answer yourself."


@dataclass
class Effect:
    """Over the current version and whatever the draft already does to the task."""

    before: TaskState | None = None
    after: TaskState | None = None
    lines: list[Line] = field(default_factory=list)  # one for each run that answers the task
    warnings: list[str] = field(default_factory=list)
    obstacle: str = ""  # why it cannot be approved as it stands
    drafted: int = 0  # other changes to the task in the draft

    @property
    def flips(self) -> list[Line]:
        return [line for line in self.lines if line.flips]

    @property
    def contradictions(self) -> list[Line]:
        return [line for line in self.lines if line.contradicts]

    @property
    def settled(self) -> list[Line]:
        return [line for line in self.lines if line.settles]

    @property
    def unknown(self) -> list[Line]:
        return [line for line in self.lines if line.after is None]

    @property
    def needs_a_look(self) -> bool:
        """Such a proposal is left out of an approval in bulk."""
        return bool(self.warnings or self.obstacle or self.contradictions)

    def as_json(self) -> dict[str, Any]:
        return {
            "results": len(self.lines),
            "flips": [line.as_json() for line in self.flips],
            "contradictions": len(self.contradictions),
            "settles": len(self.settled),
            "not_previewed": len(self.unknown),
            "warnings": [*self.warnings, *filter(None, [self.obstacle])],
        }


def effects_of(proposals: Sequence[Proposal]) -> dict[int, Effect]:
    """For curators only: it shows scores and decisions, those of blind cases too."""
    groups: dict[int, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        groups[proposal.dataset_id].append(proposal)
    effects: dict[int, Effect] = {}
    for dataset in Dataset.objects.filter(pk__in=groups):
        effects |= _in_dataset(dataset, groups[dataset.pk])
    return effects


def _in_dataset(dataset: Dataset, proposals: list[Proposal]) -> dict[int, Effect]:
    published = states_of([p.task for p in proposals if p.task], dataset.version)
    draft = list(draft_of(dataset).filter(task__in=published))
    others, taken = OtherAnswers(dataset.pk), _taken_ids(dataset, proposals)
    promoted, sources = promoted_from(published, dataset.version), source_runs(proposals)
    effects, trials = {}, {}
    for proposal in proposals:
        effect = effects[proposal.pk] = Effect()
        if proposal.state == "open" and values.new_id(proposal) in taken:
            effect.obstacle = "The dataset or its unpublished changes already have this question."
        if (task_pk := proposal.task_id) is None:
            continue
        earlier = [c for c in draft if c.task_id == task_pk and c.origin != proposal.origin]
        effect.before, effect.drafted = published[task_pk], len(earlier)
        try:
            for change in earlier:
                effect.before = apply(effect.before, change.kind, change.value)
            effect.after = values.changed(effect.before, proposal.kind, proposal.value)
        except UserError as error:
            effect.obstacle = str(error)
            continue
        runs = sources[proposal.pk].union(
            promoted.get(task_pk, ()), *(c.from_runs for c in earlier)
        )
        trials[proposal] = Trial(task_pk, effect.before, effect.after, runs)
    for (proposal, trial), lines in zip(trials.items(), lines_of([*trials.values()]), strict=True):
        effect = effects[proposal.pk]
        effect.lines = lines
        effect.warnings = list(_warnings(proposal, trial, effect, others))
    return effects


def _taken_ids(dataset: Dataset, proposals: list[Proposal]) -> set[str]:
    ids = list(filter(None, map(values.new_id, proposals)))
    drafted = draft_of(dataset).filter(task=None).values_list("value", flat=True) if ids else ()
    known = tasks_in(dataset).filter(task_id__in=ids).values_list("task_id", flat=True)
    return {*known, *(row["task_id"] for row in drafted)}


def _warnings(
    proposal: Proposal, trial: Trial, effect: Effect, others: OtherAnswers
) -> Iterator[str]:
    evidence = list(proposal.evidence.all())
    if proposal.kind in WIDENING and not trial.before.is_open:
        yield from alias_warnings(proposal.value["text"], trial.before, trial.task_pk, others)
    yield from fact_warnings(trial.before, trial.after)
    if {one.source for one in evidence} == {Evidence.Source.SUSPECTS}:
        yield UNCHECKED
    if effect.drafted and proposal.kind == Kind.CORRECT_KEY:
        yield "It overrides what an unpublished change does to this task's answers."
    if proposal.kind == Kind.SET_FLAG and is_last_copy(proposal.dataset, proposal.value["reason"]):
        yield "The task that it repeats is excluded too, so no copy would be left."
    if proposal.kind in values.TEXT_KINDS and _is_unsettled(evidence, effect.lines):
        yield "People have not settled the answer that this comes from, or have ruled otherwise."


def _is_unsettled(evidence: list[Evidence], lines: list[Line]) -> bool:
    """No metric stands behind a ruling on an open task, so it must be people's agreed one."""
    said = {one.result_id: one.decision.decision for one in evidence if one.decision}
    ruled = [line for line in lines if line.before == Value.UNDECIDED and line.result_pk in said]
    return bool(ruled) and all(one.waits or one.people != said[one.result_pk] for one in ruled)
