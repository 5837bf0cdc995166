"""The calls that a plan and a candidate come to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from capbench_site.core.bulk import batches
from datasets.sampling.plans import Plan
from datasets.tasks.models import Task
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from evaluation.asking.candidates import Candidate
from evaluation.llm.replies import Message

BATCH = 500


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


def batch_input(plan: Plan, candidate: Candidate) -> Iterator[dict[str, Any]]:
    """OpenAI Batch input. Its output imports as a run, joined on `custom_id`."""
    for question in questions_of(plan, candidate):
        yield {
            "custom_id": question.task.task_id,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {
                "model": candidate.model,
                "messages": question.messages,
                **candidate.parameters,
            },
        }
