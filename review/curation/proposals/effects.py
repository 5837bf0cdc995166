"""What publishing a proposal would do, found by scoring the task's results against the change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from datasets.versions.drafts import draft_of
from datasets.versions.edits import apply
from review.curation.proposals import values
from review.curation.proposals.aliases import OtherAnswers, alias_warnings, fact_warnings
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.trials import Line, Trial, lines_of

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
    others = OtherAnswers(dataset.pk)
    effects, trials = {}, {}
    for proposal in proposals:
        effect = effects[proposal.pk] = Effect()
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
        trials[proposal.pk] = Trial(task_pk, effect.before, effect.after)
        if proposal.kind in WIDENING:
            text = proposal.value["text"]
            effect.warnings = alias_warnings(text, effect.before, task_pk, others)
        effect.warnings += fact_warnings(effect.before, effect.after)
        if {evidence.source for evidence in proposal.evidence.all()} == {Evidence.Source.SUSPECTS}:
            effect.warnings.append(UNCHECKED)
        if earlier and proposal.kind == Kind.CORRECT_KEY:
            effect.warnings.append(
                "It overrides what an unpublished change does to this task's answers."
            )
    for pk, lines in zip(trials, lines_of(list(trials.values())), strict=True):
        effects[pk].lines = lines
    return effects
