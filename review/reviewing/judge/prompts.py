"""What a judge is told, in numbered versions: the server's, and each dataset's own."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.llm.prompts import TEXT, curators_text, schema_of
from evaluation.scoring.replies import DATA_RULE
from review.reviewing.judge.models import Example, Prompt
from review.reviewing.judge.replies import LABELS

MOST_EXAMPLES = 20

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


def prompt_for(dataset: Dataset | None, number: int | None = None) -> Prompt:
    """The dataset's newest, else the server's; or that number, unless it is another dataset's."""
    if number is not None:
        prompt = find_prompt(number)
        if dataset and prompt.dataset not in (None, dataset):
            raise UserError(f"Prompt {number} is another dataset's.")
        return prompt
    in_use = Prompt.objects.filter(retired=False).order_by("number")
    own = in_use.filter(dataset=dataset).last() if dataset else None
    if found := own or in_use.filter(dataset=None).last():
        return found
    first = {"rubric": RUBRIC, "instructions": _instructions(RUBRIC)}
    return Prompt.objects.get_or_create(number=1, defaults=first)[0]


def find_prompt(number: int) -> Prompt:
    prompt_for(None)  # which makes the first
    found = Prompt.objects.filter(number=number).first() if 0 < number < 2**31 else None
    if found is None:
        raise UserError(f"There is no prompt {number}.")
    return found


def set_rubric(
    *,
    rubric: str,
    dataset: Dataset | None = None,
    examples: Sequence[Example] | None = None,
    by: User | None,
) -> Prompt:
    """A new version, unless it would equal the one in use. No `examples` keeps those it has."""
    rubric = curators_text(rubric, "rubric")
    instructions = _instructions(rubric)
    with held("judge-prompts"), transaction.atomic():
        in_use = prompt_for(dataset)
        before = list(in_use.examples.order_by("pk"))
        examples = before if examples is None else list(examples)
        if len(examples) > MOST_EXAMPLES:
            raise UserError(f"A rubric holds at most {MOST_EXAMPLES} examples. Take some out.")
        if (in_use.instructions, before) == (instructions, examples):
            return in_use
        number = Prompt._base_manager.aggregate(last=Max("number"))["last"] + 1
        prompt = Prompt.objects.create(
            number=number, dataset=dataset, rubric=rubric, instructions=instructions, by=by
        )
        for example in examples:
            example.pk, example.prompt = None, prompt
        Example.objects.bulk_create(examples)
        scope = {"dataset": dataset.pk, "examples": len(examples)} if dataset else {}
        chain.record(
            by, "rubric.edited", prompt, number=number, digest=digest(instructions), **scope
        )
        return prompt


@transaction.atomic
def use_servers_rubric(*, dataset: Dataset, by: User | None) -> None:
    if Prompt.objects.filter(dataset=dataset, retired=False).update(retired=True):
        chain.record(by, "rubric.retired", dataset)


def _instructions(rubric: str) -> str:
    return _FRAME.format(rubric=rubric, data_rule=DATA_RULE)
