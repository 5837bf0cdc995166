"""What the inbox shows: the list, the counts and drafts beside it, and each proposal's card."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count
from django.http import HttpRequest

from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from datasets.versions.diffs import TaskDiff
from datasets.versions.models import Change
from review.curation.proposals import describing
from review.curation.proposals.effects import Effect, effects_of
from review.curation.proposals.forms import editor_of
from review.curation.proposals.models import Proposal
from review.curation.proposals.selectors import Choice
from review.curation.proposals.values import TASK_KINDS

TABS = {
    "open": "Open",
    "drafted": "Approved",
    "published": "Published",
    "rejected": "Rejected",
    "overtaken": "Overtaken",
}
WAITING = ("open", "drafted")


def number(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else None


def choice_of(request: HttpRequest) -> Choice:
    query = request.GET
    state, kind, source = (query.get(name, "") for name in ("state", "kind", "source"))
    return Choice(state or "open", number(query.get("dataset")), kind, source)


def standing(choice: Choice) -> dict[str, Any]:
    counts = choice.counts()
    drafts = Change.objects.filter(version=None)
    if choice.dataset_pk:
        drafts = drafts.filter(dataset=choice.dataset_pk)
    sizes = dict(drafts.values_list("dataset_id").annotate(Count("pk")))
    return {
        "choice": choice,
        "total": counts[choice.state],
        "tabs": [
            (state, label, counts[state])
            for state, label in TABS.items()
            if state != "overtaken" or counts[state]
        ],
        "drafts": [(d, sizes[d.pk]) for d in Dataset.published.filter(pk__in=sizes).order_by("pk")],
    }


def row_of(proposal: Proposal) -> dict[str, Any]:
    words = {"title": describing.title(proposal), "gist": describing.gist(proposal)}
    return {"proposal": proposal, **words}


def cards_of(proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    effects = effects_of([proposal for proposal in proposals if proposal.state in WAITING])
    return [_card(proposal, effects.get(proposal.pk)) for proposal in proposals]


def _card(proposal: Proposal, effect: Effect | None) -> dict[str, Any]:
    task = effect.before if effect else None
    if proposal.task and task is None:
        task = states_of([proposal.task], proposal.dataset.version)[proposal.task.pk]
    changes = TaskDiff(None, task, effect.after).fields if effect and effect.after else []
    lines = effect.lines if effect else []
    return {
        **row_of(proposal),
        "task": task,
        "accepted": [task.spelled(text) for text in task.accepted] if task else [],
        "new_task": proposal.value if proposal.kind in TASK_KINDS else None,
        "changes": changes,
        "effect": effect,
        "moving": [line for line in lines if line.moves],
        "staying": [line for line in lines if not line.moves],
        "editor": editor_of(proposal, task) if proposal.state == "open" else None,
    }
