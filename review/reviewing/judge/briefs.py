"""How a case is put to a judge. Scores and the model's name are left out: both would sway it."""

from collections.abc import Sequence
from dataclasses import dataclass

from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from evaluation.llm.prompts import messages_for, task_blocks, turn_blocks
from evaluation.llm.replies import Message
from evaluation.runs.models import Result
from evaluation.scoring.cleaning import without_reasoning
from review.ledger.scorecards.cards import Card
from review.reviewing.judge.marking import marking_note
from review.reviewing.judge.models import Prompt

Blocks = list[tuple[str, str]]

LONGEST_EXAMPLE_BLOCK = 2000  # characters; every request carries them all

CHAT = "The question is the user's last turn. The turns before it are given, and say what it means."
PASSAGES = (
    "The passages and steps are what the answering system retrieved and did. They may be wrong or "
    "beside the point; where they differ from an accepted answer, the accepted answer holds."
)
OPEN = (
    "This task has no accepted answer, and that is no fault of the task. In its place, use the "
    "passages and steps that the answering system had, and the conversation. The answer is correct "
    "if it meets the user's request and they support what it claims, or if it rightly says that "
    'they do not tell. With none of them, use what you know for certain, or decide "unsure".'
)
GUIDELINES = "The team's guidelines for this dataset come first:\n\n{}"
EXAMPLES = (
    "The blocks named EXAMPLE are other cases, each with the decision that people made. Draw the "
    "line where they do, and rule only on the answer under review."
)


@dataclass(frozen=True)
class Case:
    result: Result
    task: TaskState
    version: int


def ruling_messages(prompt: Prompt, case: Case, examples: Blocks, card: Card) -> list[Message]:
    """A plain question is put as it always was, so that stored replies to it are still reused."""
    notes = [prompt.instructions, *notes_on(case.task, [case.result]), EXAMPLES if examples else ""]
    notes.append(marking_note(card))
    blocks = [
        *examples,
        *task_blocks(case.task),
        *answer_blocks(case.result, "ANSWER UNDER REVIEW"),
    ]
    return messages_for("\n\n".join(filter(None, notes)), blocks)


def notes_on(task: TaskState, results: Sequence[Result]) -> list[str]:
    notes = [CHAT] if task.earlier_turns else []
    if task.is_open:
        guidelines = results[0].run.dataset.guidelines.strip()
        return [*notes, OPEN, guidelines and GUIDELINES.format(guidelines)]
    return [*notes, PASSAGES] if any(one.contexts or one.steps for one in results) else notes


def answer_blocks(result: Result, name: str, prefix: str = "") -> Blocks:
    passages = ((f"{prefix}PASSAGE {n}", text) for n, text in enumerate(result.contexts, 1))
    answer = without_reasoning(result.response or "").strip()
    return [*passages, *turn_blocks(f"{prefix}STEP", result.steps), (name, answer)]


def example_blocks(prompt: Prompt) -> Blocks:
    blocks = []
    for n, example in enumerate(prompt.examples.select_related("result__task").order_by("pk"), 1):
        result = example.result
        task = states_of([result.task], example.version)[result.task_id]
        decision = ("PEOPLE DECIDED", f"{example.decision}\n{example.note}".strip())
        own = [*task_blocks(task), *answer_blocks(result, "ANSWER"), decision]
        blocks += [(f"EXAMPLE {n} {name}", _shortened(text)) for name, text in own]
    return blocks


def _shortened(text: str) -> str:
    is_long = len(text) > LONGEST_EXAMPLE_BLOCK
    return f"{text[:LONGEST_EXAMPLE_BLOCK]} [the rest is left out]" if is_long else text
