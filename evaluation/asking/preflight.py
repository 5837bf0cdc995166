"""Everything that can be known, or refused, before a call is paid for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from datasets.access.scoping import refuse_a_hidden_name
from datasets.sampling.plans import Plan, Sampling, draw_plan
from datasets.tasks.conversations import text_of
from datasets.tasks.models import Dataset
from datasets.versions.publishing import fingerprint_of
from evaluation.asking.candidates import Candidate
from evaluation.asking.questions import questions_of
from evaluation.asking.storing import answered_tasks
from evaluation.llm.replies import Message
from evaluation.llm.spending import prompt_tokens
from evaluation.runs.models import Run

MOST_SAMPLES = 100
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
    with_turns: int
    kinds: frozenset[tuple[str, bool]]  # each task's profile, and whether it has options
    example: list[Message]
    group: str = ""  # where it is one of several samples

    @property
    def example_turns(self) -> list[tuple[str, str]]:
        return [(message["role"], text_of(message)) for message in self.example]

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
        if self.with_turns:
            after = " after your system prompt" if self.candidate.system else ""
            notes.append(f"Tasks with earlier turns, which are sent{after}: {self.with_turns:,}.")
        if self.group and self.candidate.parameters.get("temperature") == 0:
            notes.append("At temperature 0 the samples will hardly differ.")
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


def preflights(
    *, dataset: Dataset, name: str, candidate: Candidate, sampling: Sampling, samples: int = 1
) -> list[Preflight]:
    """One for each sample. Several make a group of runs, which goes by the name."""
    if not 1 <= samples <= MOST_SAMPLES:
        raise UserError(f"Samples must be from 1 to {MOST_SAMPLES}.")
    name = clean_name(name, "run")
    check = partial(preflight, dataset=dataset, sampling=sampling)
    if samples == 1:
        if Run.objects.filter(group=name).exists():
            raise UserError(f"{name!r} is a group of samples. Repeat their number, or rename this.")
        return [check(name=name, candidate=candidate)]
    if Run.objects.filter(name=name).exists():
        raise UserError(f"There is already a run called {name!r}. Choose another name.")
    return [
        replace(check(name=f"{name}-sample {n + 1}", candidate=candidate.sample(n)), group=name)
        for n in range(samples)
    ]


def preflight(
    *, dataset: Dataset, name: str, candidate: Candidate, sampling: Sampling
) -> Preflight:
    """Writes nothing. It refuses a name whose run has other tasks, prompts or another model."""
    name = clean_name(name, "run")
    refuse_a_hidden_name(Run, name)
    plan = draw_plan(dataset, sampling)
    earlier = Run.objects.filter(name=name).first()
    if earlier and "candidate" not in earlier.origin:
        raise UserError(f"There is already a run called {name!r}. Choose another name.")
    answered = answered_tasks(earlier) if earlier else set()
    digests, kinds = [], set()
    example: list[Message] = []
    calls = tokens = with_context = with_turns = 0
    for question in questions_of(plan, candidate):
        task = question.task
        digests.append(digest([task.task_id, question.messages]))
        kinds.add((task.profile, bool(task.choices)))
        with_context += bool(task.context)
        with_turns += bool(task.earlier_turns)
        example = example or question.messages
        if question.task_pk not in answered:
            calls += 1
            tokens += prompt_tokens(question.messages)
    fingerprint = digest([candidate.as_json(), fingerprint_of(digests)])
    if earlier and (earlier.fingerprint, earlier.dataset_id) != (fingerprint, dataset.pk):
        if answered or earlier.result_count is not None:
            raise UserError(_what_changed(earlier, plan, candidate))
        earlier = None  # it holds nothing that was paid for, as after a mistyped model
    counts = (calls, tokens, with_context, with_turns)
    return Preflight(
        name, plan, candidate, fingerprint, earlier, *counts, frozenset(kinds), example
    )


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


def scope_of(checks: Sequence[Preflight]) -> dict[str, Any]:
    """The first's, with the calls and tokens of all."""
    each = [checked.as_json() for checked in checks]
    summed = ("calls", "kept", "estimated_prompt_tokens", "most_completion_tokens")
    sums = {name: sum(one[name] for one in each) for name in summed if each[0][name] is not None}
    return each[0] | sums | {"run": checks[0].group or checks[0].name, "samples": len(checks)}
