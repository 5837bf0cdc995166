"""A candidate: what answers, and how it is asked."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import canonical, digest
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name, unknown
from capbench_site.core.text import storable
from capbench_site.trail import chain
from datasets.tasks.state import TaskState
from evaluation.asking import prompts
from evaluation.asking.models import SavedCandidate
from evaluation.llm.models import DEFAULT_ENDPOINT
from evaluation.llm.replies import Message
from evaluation.llm.transport import each_text

LONGEST_PROMPT = 100_000
DEFAULT_PARAMETERS = {"temperature": 0}
OURS_TO_SET = ("model", "messages", "stream", "stream_options", "n")
TURN_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id")

_SECRET = re.compile(r"api.?key|authorization|secret|password|access.?token", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    model: str
    endpoint: str = DEFAULT_ENDPOINT
    system: str = ""
    template: str = ""  # empty: the standard prompt
    parameters: Mapping[str, Any] = field(default_factory=DEFAULT_PARAMETERS.copy)
    function: str = ""  # in place of an endpoint; only a command ever loads it

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", clean_name(self.model, "model"))
        object.__setattr__(self, "parameters", _checked(self.parameters))
        for name in ("system", "template"):
            # A form, a file and a shell end the same lines differently.
            text = storable(getattr(self, name)).replace("\r\n", "\n").strip()
            if len(text) > LONGEST_PROMPT:
                raise UserError(f"A prompt may have at most {LONGEST_PROMPT:,} characters.")
            prompts.check_template(text)
            object.__setattr__(self, name, text)
        if self.template and "question" not in prompts.names_in(self.template):
            raise UserError("The template needs {question}, or the model would never see it.")

    @property
    def sends_context(self) -> bool:
        return not self.template or "context" in prompts.names_in(self.system + self.template)

    def messages(self, task: TaskState) -> list[Message]:
        text = prompts.fill(self.template, task) if self.template else prompts.standard_prompt(task)
        system = prompts.fill(self.system, task) if self.system else ""
        before = [{"role": "system", "content": system}] if system else []
        return [*before, *map(_sendable, task.earlier_turns), {"role": "user", "content": text}]

    def sample(self, number: int) -> "Candidate":
        """One seed would give every sample the same answers."""
        if not isinstance(seed := self.parameters.get("seed"), int):
            return self
        return replace(self, parameters={**self.parameters, "seed": seed + number})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def _sendable(turn: Mapping[str, Any]) -> Message:
    """Logs keep more beside a turn, such as its time, and servers refuse what they do not know."""
    return {name: turn[name] for name in TURN_FIELDS if name in turn}


def _checked(parameters: Mapping[str, Any]) -> dict[str, Any]:
    for name in parameters:
        if name in OURS_TO_SET:
            raise UserError(f"{name!r} cannot be set as a parameter.")
        if _SECRET.search(name):
            raise UserError("Parameters are stored with the run. Keys go in the environment.")
    try:
        canonical(parameters)
    except (ValueError, RecursionError):
        raise UserError("Parameters must be plain JSON, with finite numbers.") from None
    if each_text(dict(parameters), storable) != parameters:
        raise UserError("A parameter holds a character that cannot be stored.")
    # 0 and 0.0 are one temperature, and must give one fingerprint.
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in sorted(parameters.items())
        if value is not None
    }


def find_candidate(name: str) -> Candidate:
    saved = SavedCandidate.objects.filter(name=name.strip()).first()
    if saved is None:
        names = list(SavedCandidate.objects.values_list("name", flat=True))
        raise unknown("candidate", name, names)
    return Candidate(**saved.settings)


@transaction.atomic
def save_candidate(*, name: str, candidate: Candidate, by: User | None) -> None:
    """It replaces one of the same name."""
    if candidate.function:
        raise UserError("A function cannot be saved as a candidate: name it in each command.")
    saved, _ = SavedCandidate.objects.update_or_create(
        name=clean_name(name, "candidate"), defaults={"settings": candidate.as_json()}
    )
    chain.record(by, "candidate.saved", saved, settings=digest(saved.settings))


@transaction.atomic
def forget_candidate(*, saved: SavedCandidate, by: User | None) -> None:
    SavedCandidate.objects.filter(pk=saved.pk).delete()
    chain.record(by, "candidate.forgotten", saved)
