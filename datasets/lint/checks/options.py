from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from datasets.lint.registry import Fault, Severity, check
from datasets.lint.text import option_text, quoted
from datasets.tasks.state import TaskState


@check(
    Severity.ERROR,
    "The key is none of the options, so no answer can be right.",
    mend="Correct the key, or exclude the task if no option is right.",
)
def key_is_no_option(task: TaskState) -> Iterator[Fault]:
    options, key = task.options, task.expected_output
    if not options or all(options.get(one, "").strip() for one in key.split("<AND>")):
        return
    letters = {text.casefold(): letter for letter, text in options.items() if text.strip()}
    near = get_close_matches(
        key.casefold()[:200], [t for t in letters if len(t) < 200], cutoff=0.85
    )
    message = f"The key {quoted(key)} is none of the options A to {list(options)[-1]}."
    if key in options:
        yield Fault(f"The key is {key}, which is empty.")
    elif len(near) == 1 and not any(character.isdigit() for character in key):
        letter = letters[near[0]]
        yield Fault(f"{message} It looks like {letter}.", "correct_key", {"text": letter})
    else:
        yield Fault(message)


def _repeats(task: TaskState) -> Iterator[tuple[str, list[str]]]:
    """What to say of each repeated option, and its letters that are not accepted if any is."""
    keys = {key for answer in task.accepted for key in answer.split("<AND>")}
    letters: dict[str, list[str]] = defaultdict(list)
    for letter, text in task.options.items():
        letters[option_text(text)].append(letter)
    for text, same in letters.items():
        if text and len(same) > 1 and (wrong := [x for x in same if x not in keys]):
            said = f"Options {' and '.join(same)} each say {quoted(task.options[same[0]])}"
            yield said, wrong if wrong != same else []


@check(
    Severity.ERROR,
    "Another option says the same as the key, and counts as wrong.",
    mend="Accept both letters, or replace the task with one whose options differ.",
)
def repeated_key(task: TaskState) -> Iterator[Fault]:
    for said, unaccepted in _repeats(task):
        for letter in unaccepted:
            yield Fault(f"{said}, but {letter} is not accepted.", "accept_answer", {"text": letter})


@check(
    Severity.WARNING,
    "Two wrong options are the same, which makes guessing easier.",
    mend="Replace the task with one whose options differ.",
)
def repeated_options(task: TaskState) -> Iterator[Fault]:
    for said, unaccepted in _repeats(task):
        if not unaccepted:
            yield Fault(f"{said}.")
