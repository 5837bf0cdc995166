"""From a task to what a model is sent. A task's own text is never read as a template."""

import re
from difflib import get_close_matches
from string import ascii_uppercase as LETTERS

from capbench_site.core.errors import UserError
from datasets.tasks.state import TaskState, plain_spacing

PLACEHOLDERS = ("question", "choices", "context", "category", "subcategory")
OTHER_NAMES = {"input_text": "question", "options": "choices"}
ANSWER_FIELDS = ("expected_output", "references", "incorrect_references", "facts")
ASK_FOR_A_LETTER = "Answer with the letter of the correct option."
ASK_FOR_A_PHRASE = "Give only the answer, in as few words as you can."

_PLACEHOLDER = re.compile(r"\{\{ *(\w{1,40}) *\}\}|\{(\w{1,40})\}")


def names_in(template: str) -> set[str]:
    names = (double or single for double, single in _PLACEHOLDER.findall(template))
    return {OTHER_NAMES.get(name, name) for name in names}


def check_template(template: str) -> None:
    """Other braces, as in JSON or LaTeX, are plain text. A near miss is surely a slip."""
    for name in sorted(names_in(template) - set(PLACEHOLDERS)):
        if name in ANSWER_FIELDS:
            raise UserError(f"{{{name}}} would give the answer away, so a prompt cannot use it.")
        if near := get_close_matches(name.lower(), PLACEHOLDERS, n=1, cutoff=0.8):
            raise UserError(f"There is no placeholder {{{name}}}. Did you mean {{{near[0]}}}?")


def fill(template: str, task: TaskState) -> str:
    options = _options(task)
    # A template with no place for the options must not lose them.
    question = [task.input_text, "" if "choices" in names_in(template) else options]
    values = {
        "question": _paragraphs(*question),
        "choices": options,
        "context": task.context,
        "category": task.category,
        "subcategory": task.subcategory,
    }

    def value_of(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return values.get(OTHER_NAMES.get(name, name), found[0])

    return _PLACEHOLDER.sub(value_of, template)


def standard_prompt(task: TaskState) -> str:
    # short_answer_qa fails a right answer that comes in a sentence.
    brevity = ASK_FOR_A_PHRASE if task.profile == "short_answer_qa" else ""
    instruction = ASK_FOR_A_LETTER if task.choices else brevity
    return _paragraphs(task.context, task.input_text, _options(task), instruction)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def _options(task: TaskState) -> str:
    if _lists_its_options(task):
        return ""
    return "\n".join(f"{a}. {option}" for a, option in zip(LETTERS, task.choices, strict=False))


def _lists_its_options(task: TaskState) -> bool:
    """Each must stand behind its own letter: a question may merely mention them all."""
    question = plain_spacing(task.input_text)
    options = [plain_spacing(option) for option in task.choices]
    return all(option in question for option in options) and all(
        re.search(rf"(?<!\w)(?i:{letter})[.):\]]+ ?{re.escape(option)}", question)
        for letter, option in zip(LETTERS, options, strict=False)
    )
