"""Everything that can be known, or refused, before a call is paid for."""

from dataclasses import dataclass
from typing import Any

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from datasets.sampling.plans import Plan, Sampling, draw_plan
from datasets.tasks.models import Dataset
from datasets.versions.publishing import fingerprint_of
from evaluation.asking.candidates import Candidate
from evaluation.asking.questions import questions_of
from evaluation.asking.storing import answered_tasks
from evaluation.llm.replies import Message
from evaluation.runs.models import Run

BYTES_A_TOKEN = 4
TOKENS_A_MESSAGE = 4
PARTS = {
    "model": "model",
    "function": "function",
    "endpoint": "endpoint",
    "system": "system prompt",
    "template": "template",
    "parameters": "set of parameters",
}


@dataclass(frozen=True)
class Preflight:
    name: str
    plan: Plan
    candidate: Candidate
    fingerprint: str  # of every prompt, and of what it is sent to
    earlier: Run | None  # the run that this goes on with
    calls: int
    prompt_tokens: int  # of those calls, roughly
    with_context: int
    kinds: frozenset[tuple[str, bool]]  # each task's profile, and whether it has options
    example: list[Message]

    @property
    def kept(self) -> int:
        return len(self.plan) - self.calls

    @property
    def most_completion_tokens(self) -> int | None:
        parameters = self.candidate.parameters
        limit = parameters.get("max_completion_tokens", parameters.get("max_tokens"))
        return limit * self.calls if isinstance(limit, int) else None

    @property
    def notes(self) -> list[str]:
        notes = [self.plan.shortfall]
        if self.plan.excluded:
            notes.append(f"Excluded tasks, which are not asked: {self.plan.excluded:,}.")
        if self.with_context:
            fate = "is sent" if self.candidate.sends_context else "this template leaves out"
            notes.append(f"Tasks with a context, which {fate}: {self.with_context:,}.")
        if self.kept:
            notes.append(f"Answers that are kept from before: {self.kept:,}.")
        return [note for note in notes if note]

    def as_json(self) -> dict[str, Any]:
        return {
            "run": self.name,
            "model": self.candidate.model,
            "plan": self.plan.as_json(),
            "calls": self.calls,
            "kept": self.kept,
            "estimated_prompt_tokens": self.prompt_tokens,
            "most_completion_tokens": self.most_completion_tokens,
            "fingerprint": self.fingerprint,
            "example": self.example,
        }


def preflight(
    *, dataset: Dataset, name: str, candidate: Candidate, sampling: Sampling
) -> Preflight:
    """Writes nothing. It refuses a name whose run has other tasks, prompts or another model."""
    name = clean_name(name, "run")
    plan = draw_plan(dataset, sampling)
    earlier = Run.objects.filter(name=name).first()
    if earlier and "candidate" not in earlier.origin:
        raise UserError(f"There is already a run called {name!r}. Choose another name.")
    answered = answered_tasks(earlier) if earlier else set()
    digests, kinds = [], set()
    example: list[Message] = []
    calls = tokens = with_context = 0
    for question in questions_of(plan, candidate):
        task = question.task
        digests.append(digest([task.task_id, question.messages]))
        kinds.add((task.profile, bool(task.choices)))
        with_context += bool(task.context)
        example = example or question.messages
        if question.task_pk not in answered:
            calls += 1
            tokens += sum(map(_tokens, question.messages))
    fingerprint = digest([candidate.as_json(), fingerprint_of(digests)])
    if earlier and (earlier.fingerprint, earlier.dataset_id) != (fingerprint, dataset.pk):
        if answered or earlier.result_count is not None:
            raise UserError(_what_changed(earlier, plan, candidate))
        earlier = None  # it holds nothing that was paid for, as after a mistyped model
    counts = (calls, tokens, with_context)
    return Preflight(
        name, plan, candidate, fingerprint, earlier, *counts, frozenset(kinds), example
    )


def _tokens(message: Message) -> int:
    return TOKENS_A_MESSAGE + -(-len(message["content"].encode()) // BYTES_A_TOKEN)


def _what_changed(run: Run, plan: Plan, candidate: Candidate) -> str:
    before, now, drawn = run.origin["candidate"], candidate.as_json(), run.origin["plan"]
    changes = [f"another {words}" for part, words in PARTS.items() if before[part] != now[part]]
    advice = "Repeat its settings to go on with it"
    if before["model"] != candidate.model:
        changes[0] += f" ({before['model']})"
    if run.dataset_id != plan.dataset.pk:
        changes.append(f"another dataset ({run.dataset.name})")
    elif drawn["fingerprint"] != plan.fingerprint:
        how = f"size {drawn['size']}, seed {drawn['seed']}, {drawn['strategy']}"
        how = how if drawn["size"] else "every task"
        changes.append(f"another plan ({how}, of version {drawn['version']})")
        if drawn["version"] != plan.version:
            advice += f" (with --dataset-version {drawn['version']}, or from its page)"
    what = " and ".join(changes) or "other prompts"
    return (
        f"The run {run.name!r} was begun with {what}, so its fingerprint differs. "
        f"{advice}, or choose another name."
    )
