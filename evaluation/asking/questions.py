"""The calls that a plan and a candidate come to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from capbench_site.core.bulk import batches
from datasets.sampling.plans import Plan
from datasets.tasks.models import Task
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from evaluation.asking.candidates import Candidate
from evaluation.llm.client import without
from evaluation.llm.replies import Message
from evaluation.runs.models import Run

BATCH = 500
SAMPLING = (
    "temperature",
    "top_p",
    "presence_penalty",
    "frequency_penalty",
    "logprobs",
    "logit_bias",
)

_REASONS = re.compile(r"(?:^|[/:])(?:o\d+(?:-|$)|gpt-(?:[5-9]|[12]\d)(?!\d|[\d.]*-chat))", re.I)


@dataclass(frozen=True, slots=True)
class Question:
    position: int
    task_pk: int
    task: TaskState
    messages: list[Message]


def questions_of(
    plan: Plan, candidate: Candidate, positions: Iterable[int] | None = None
) -> Iterator[Question]:
    for some in batches(range(len(plan)) if positions is None else positions, BATCH):
        keys = [plan.tickets[position].pk for position in some]
        states = states_of(Task.objects.filter(pk__in=keys), plan.version)
        for position, pk in zip(some, keys, strict=True):
            yield Question(position, pk, states[pk], candidate.messages(states[pk]))


def batch_parameters(candidate: Candidate) -> dict[str, Any]:
    """A live call learns what a model rejects and asks again. A batch cannot."""
    parameters = dict(candidate.parameters)
    asked = Run.objects.filter(
        model=candidate.model, origin__candidate__endpoint=candidate.endpoint
    )
    rejected = {
        name for names in asked.values_list("origin__rejected", flat=True) for name in names
    }
    if _REASONS.search(candidate.model):
        thinks = parameters.get("reasoning_effort") != "none"
        rejected |= {"max_tokens", *(SAMPLING if thinks else ())}
    return without(parameters, rejected)


def batch_note(candidate: Candidate) -> str:
    names = ", ".join(sorted(candidate.parameters.keys() - batch_parameters(candidate).keys()))
    return (
        names and f"{candidate.model} rejects {names}, so Batch input renames or leaves out each."
    )


def batch_input(plan: Plan, candidate: Candidate) -> Iterator[dict[str, Any]]:
    """OpenAI Batch input. Its output imports as a run, joined on `custom_id`."""
    parameters = batch_parameters(candidate)
    for question in questions_of(plan, candidate):
        yield {
            "custom_id": question.task.task_id,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {
                "model": candidate.model,
                "messages": question.messages,
                **parameters,
            },
        }
