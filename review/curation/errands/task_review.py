"""Reviewing a golden set, task by task, against a curator's criteria."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import each_task
from datasets.tasks.state import TaskState
from evaluation.llm.prompts import TEXT, curators_text, messages_for, schema_of, task_blocks
from evaluation.llm.questions import Question
from evaluation.scoring.replies import DATA_RULE
from review.curation.errands.findings import Change, exclusion, key_correction
from review.curation.errands.models import Criteria
from review.curation.errands.running import Findings, text_field
from review.curation.proposals.proposing import Suggestion

CRITERIA = """\
- Clear: the question has one reading, and does not lean on a text or a picture that is not there.
- Answerable: it has a definite answer, which will not change with time.
- Right key: the accepted answers are true, and answer what is asked.
- Minimal facts: the required facts, if there are any, are the fewest words that a right answer \
must hold."""

ACTIONS = ("correct_key", "set_facts", "ambiguous", "time_sensitive", "exclude")
_FRAME = """\
You review one task of a test for language models. Hold it against these criteria:

{criteria}

{data_rule}

Reply with one JSON object and nothing else: {{"findings": [...]}}. The list is empty if the task \
meets every criterion. Otherwise it has an object for each fault, with these fields:
- "problem": which criterion fails and why, in a sentence.
- "action": "correct_key", "set_facts", "ambiguous", "time_sensitive", or "exclude" if nothing \
else would mend it.
- "value": for "correct_key" the right answer (its letter, if there are options); for "set_facts" \
the facts, with <AND> between facts and <OR> between spellings of one; otherwise ""."""


@dataclass(frozen=True)
class AboutTask:
    pk: int
    task: TaskState

    def __str__(self) -> str:
        return self.task.task_id


def criteria_of(dataset: Dataset) -> str:
    stored = Criteria.objects.filter(dataset=dataset).first()
    return stored.text if stored else CRITERIA


@transaction.atomic
def set_criteria(*, dataset: Dataset, text: str, by: User | None) -> None:
    if (text := curators_text(text, "criteria")) != criteria_of(dataset):
        Criteria.objects.update_or_create(dataset=dataset, defaults={"text": text})
        chain.record(by, "criteria.edited", dataset, digest=digest(text))


@dataclass(frozen=True)
class TaskReview:
    criteria: str

    name: ClassVar[str] = "review"
    schema: ClassVar[dict[str, Any]] = schema_of(
        findings={
            "type": "array",
            "items": schema_of(problem=TEXT, action={**TEXT, "enum": list(ACTIONS)}, value=TEXT),
        }
    )

    def questions(self, dataset: Dataset, model: str) -> Iterator[Question[AboutTask]]:
        criteria = curators_text(self.criteria, "criteria")
        instructions = _FRAME.format(criteria=criteria, data_rule=DATA_RULE)
        for row, task in each_task(dataset):
            if not (task.excluded or task.is_open):
                messages = messages_for(instructions, task_blocks(task))
                yield Question(AboutTask(row.pk, task), model, messages, 60)

    def read(self, question: Question[AboutTask], items: list[Any]) -> Findings:
        findings, about = Findings(), question.about
        for item in items:
            problem, action = text_field(item, "problem"), text_field(item, "action").lower()
            change = _change(about.task, action, text_field(item, "value"), problem)
            if problem and change:
                findings.suggestions.append(
                    Suggestion(about.pk, *change, "judge", reason=problem, model=question.model)
                )
            else:
                findings.drop(problem or str(item), "It names no fault, or no change that applies.")
        return findings


def _change(task: TaskState, action: str, value: str, problem: str) -> Change | None:
    if action == "correct_key":
        return key_correction(task, value)
    if action == "set_facts":
        return ("edit", {"facts": value}) if value and not task.choices else None
    if action in ("ambiguous", "time_sensitive"):
        return "set_flag", {"flag": action, "value": True, "reason": problem}
    return exclusion(problem) if action == "exclude" else None
