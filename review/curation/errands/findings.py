"""What a judge finds wrong with a task, as the kind and value of a proposal."""

import re
from typing import Any

from capbench_site.core.errors import UserError
from datasets.tasks.state import TaskState
from evaluation.scoring.text import text_of
from review.curation.proposals import values

Change = tuple[str, dict[str, Any]]

_LETTERED = re.compile(r"\(?([A-Z])[.):](?:\s|$)")


def exclusion(reason: str) -> Change:
    return "set_flag", values.exclusion(reason)


def key_correction(task: TaskState, text: str) -> Change | None:
    """None where the text is no possible key, or one that the task already accepts."""
    if task.choices and text not in task.choices and (lettered := _LETTERED.match(text)):
        text = lettered[1]
    try:
        value = values.cleaned(task, "correct_key", {"text": text})
    except UserError:
        return None
    accepted = {text_of(answer).normal for answer in task.accepted}
    return None if text_of(value["text"]).normal in accepted else ("correct_key", value)
