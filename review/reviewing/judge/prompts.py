"""What a judge is told, in numbered versions, and how a task and an answer are shown to it."""

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.trail import chain
from datasets.tasks.state import TaskState
from evaluation.llm.prompts import TEXT, curators_text, messages_for, schema_of, task_blocks
from evaluation.llm.replies import Message
from evaluation.scoring.cleaning import without_reasoning
from evaluation.scoring.replies import DATA_RULE
from review.reviewing.judge.models import Prompt
from review.reviewing.judge.replies import LABELS

RUBRIC = """\
- The answer is correct if it gives what the question asks for and agrees with an accepted answer.
- Wording, spelling, length and format do not matter, nor does further detail that is true.
- Another number, unit, date or name is incorrect, and so is a claim that contradicts the rest.
- A refusal, an empty answer and a list of guesses are incorrect.
- Where facts are required, every one must be there. With options, judge the one it commits to."""

_FRAME = """\
You judge whether a model's answer to a question is right. Follow this rubric:

{rubric}

{data_rule}

Reply with one JSON object and nothing else. Its fields:
- "reason": one or two sentences.
- "decision": "correct" or "incorrect"; "bad_task" if the question or its key is at fault; \
"unsure" if you cannot tell.
- "confidence": the chance that your decision is right, as a number from 0 to 1.
- "better_key": "" unless the accepted answer is itself wrong. Then give the right one here (its \
letter, if there are options) and decide "bad_task"."""


# The reason comes first, so that a model held to the schema thinks before it rules.
SCHEMA = schema_of(
    reason=TEXT,
    decision={"type": "string", "enum": list(LABELS)},
    confidence={"type": "number"},
    better_key=TEXT,
)


def find_prompt(number: int | None = None) -> Prompt:
    """The newest, unless a number is given."""
    newest = Prompt.objects.order_by("number").last()
    if newest is None:
        first = {"rubric": RUBRIC, "instructions": _instructions(RUBRIC)}
        newest = Prompt.objects.get_or_create(number=1, defaults=first)[0]
    if number is None:
        return newest
    if not 1 <= number <= newest.number:
        raise UserError(f"There is no prompt {number}; the newest is {newest.number}.")
    return Prompt.objects.get(number=number)


def set_rubric(*, rubric: str, by: User | None) -> Prompt:
    """A new version, unless it would equal the newest."""
    rubric = curators_text(rubric, "rubric")
    instructions = _instructions(rubric)
    with held("judge-prompts"), transaction.atomic():
        newest = find_prompt()
        if newest.instructions == instructions:
            return newest
        prompt = Prompt.objects.create(
            number=newest.number + 1, rubric=rubric, instructions=instructions, by=by
        )
        chain.record(by, "rubric.edited", prompt, number=prompt.number, digest=digest(instructions))
        return prompt


def _instructions(rubric: str) -> str:
    return _FRAME.format(rubric=rubric, data_rule=DATA_RULE)


def ruling_messages(prompt: Prompt, task: TaskState, response: str) -> list[Message]:
    """The metric's score and the model's name are left out: both would sway the judge."""
    answer = ("ANSWER UNDER REVIEW", without_reasoning(response).strip())
    return messages_for(prompt.instructions, [*task_blocks(task), answer])
