"""What the inbox shows: the list, the counts and drafts beside it, and each proposal's card."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Max
from django.http import HttpRequest

from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from datasets.versions.diffs import TaskDiff
from datasets.versions.drafts import stamp
from datasets.versions.models import Change
from review.curation.proposals import describing
from review.curation.proposals.effects import Effect, effects_of
from review.curation.proposals.forms import editor_of
from review.curation.proposals.models import Proposal
from review.curation.proposals.selectors import Choice
from review.curation.proposals.values import TASK_KINDS, TEXT_KINDS

TABS = {
    "open": "Open",
    "drafted": "Approved",
    "published": "Published",
    "rejected": "Rejected",
    "overtaken": "Overtaken",
    "rolled_back": "Rolled back",
}
WAITING = ("open", "drafted")
LONG = 120  # characters, past which an answer is shown as prose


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
    sizes = drafts.values_list("dataset_id").annotate(Count("pk"), Max("pk"))
    shown = {pk: (count, stamp(count, last)) for pk, count, last in sizes}
    datasets = Dataset.published.filter(pk__in=shown).order_by("pk")
    return {
        "choice": choice,
        "total": counts[choice.state],
        "tabs": [
            (state, label, counts[state])
            for state, label in TABS.items()
            if state not in ("overtaken", "rolled_back") or counts[state]
        ],
        "drafts": [(dataset, *shown[dataset.pk]) for dataset in datasets],
        "last": Proposal.objects.aggregate(last=Max("pk", default=0))["last"],
    }


def _is_long(text: str) -> bool:
    return len(text) > LONG or "\n" in text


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
        "long": proposal.kind in TEXT_KINDS and _is_long(proposal.value["text"]),
        "effect": effect,
        "moving": [line for line in lines if line.moves],
        "staying": [line for line in lines if not line.moves],
        "editor": editor_of(proposal, task) if proposal.state == "open" else None,
    }
