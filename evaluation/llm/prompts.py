"""The parts of every prompt that asks for JSON about texts: its schema, its blocks, its rubric."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.text import storable
from datasets.tasks.conversations import text_of
from datasets.tasks.state import TaskState
from evaluation.llm.replies import Message
from evaluation.scoring.replies import delimited

LONGEST_RUBRIC = 20_000
MOST_REFERENCES = 60
TEXT = {"type": "string"}


def schema_of(**properties: Any) -> dict[str, Any]:
    """Strict structured output wants every field required, and no others allowed."""
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **required}


def curators_text(text: str, name: str) -> str:
    text = "\n".join(storable(text).strip().splitlines())  # a browser sends CRLF
    if not 0 < len(text) <= LONGEST_RUBRIC:
        raise UserError(f"The {name} must hold from 1 to {LONGEST_RUBRIC:,} characters.")
    return text


def messages_for(instructions: str, blocks: list[tuple[str, str]]) -> list[Message]:
    """One user message, since some models' chat templates refuse a system message."""
    closing = "That was the last block. Now reply with your JSON object."
    return [{"role": "user", "content": f"{instructions}\n\n{delimited(blocks)}\n\n{closing}"}]


def task_blocks(task: TaskState) -> list[tuple[str, str]]:
    accepted = [task.spelled(key) for key in task.accepted]
    blocks = {
        "CONTEXT": task.context,
        **dict(turn_blocks("EARLIER TURN", task.earlier_turns)),
        "QUESTION": task.input_text,
        "OPTIONS": "\n".join(map(task.spelled, task.options)),
        "ACCEPTED ANSWERS": _listed(accepted),
        "REQUIRED FACTS": _listed(task.facts.split("<AND>") if task.facts else []),
        "KNOWN WRONG ANSWERS": _listed(list(task.incorrect_references)),
    }
    return [(name, text) for name, text in blocks.items() if text]


def turn_blocks(name: str, turns: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """A block for each, so that no turn can pass for another speaker's."""
    speakers = (re.sub(r"\W", "", str(turn.get("role"))).upper() for turn in turns)
    return [
        (f"{name} {n} BY {speaker}", text_of(turn))
        for n, (speaker, turn) in enumerate(zip(speakers, turns, strict=True), 1)
    ]


def _listed(texts: list[str]) -> str:
    return "\n".join(f"- {text.replace('<OR>', ' OR ')}" for text in texts[:MOST_REFERENCES])
