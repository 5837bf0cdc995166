import re
from collections.abc import Iterator

from datasets.lint.registry import Fault, Severity, check
from datasets.lint.text import option_text, quoted, tokens
from datasets.tasks.state import TaskState

LONG_REFERENCE = 40  # words

# Each pattern, with what it means. `None`, `NA` and `null` are left out: they are answers too.
_DAMAGE = {
    r"^\s*[\[{(]\s*(['\"]).*\1\s*[,:\]}]": "is a list or an object written as text",
    r"<OR>|(?i:<or>)": "holds a separator that was not read as one",
    r"^(?:nan|(?i:todo|tbd|fixme)|\?+|#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!)|\[object Object\])$": (
        "is a placeholder"
    ),
    r"^\d{4}-\d\d-\d\d[ T]00:00:00$|^\d{1,2}-(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)$": (
        "looks like something that a spreadsheet turned into a date"
    ),
    r"^(?:1\d|20)\d\d\.0$": "looks like a year that was turned into a decimal",
    r"\ufffd|[ÃÂ][\x80-\xbf]|â€": "holds characters that were read in the wrong encoding",
    r"&(?:amp|quot|nbsp|lt|gt|#\d+);|\w</(?:p|b|i|a|td|span|div)>": "holds HTML",
    r"(?i:^(?:answer\s*:|the (?:correct )?answer is\b))": "starts with words that are no answer",
}
_DAMAGED = {re.compile(pattern): meaning for pattern, meaning in _DAMAGE.items()}
_NEEDS_OPTIONS = re.compile(r"\b(?:which (?:one )?of (?:the following|these)|which option)\b", re.I)
_ASKS_A_YEAR = re.compile(r"\s*(?:in )?(?:what|which) year\b", re.IGNORECASE)
_ASKS_A_COUNT = re.compile(r"\s*how many\b", re.IGNORECASE)
_ASKS_A_PERSON = re.compile(r"\s*who (?:wrote|is|was|plays?|played|invented|painted)\b", re.I)
_NUMBERS = """
no none not zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
hundred hundreds thousand thousands million millions billion billions dozen half single pair once
first second third fourth fifth sixth seventh eighth ninth tenth majority
twice all every each many several few infinite infinitely unlimited any never
"""
_NUMBER_WORDS = frozenset(_NUMBERS.split())


@check(
    Severity.ERROR,
    "A reference is not an answer: a list as text, a placeholder, or damage from an export.",
    mend="Write the answer as a person would, with one accepted answer to a line.",
)
def malformed_reference(task: TaskState) -> Iterator[Fault]:
    if task.choices:
        return
    for text in task.accepted:
        for pattern, meaning in _DAMAGED.items():
            if pattern.search(text[:2000].strip()):
                yield Fault(f"The reference {quoted(text)} {meaning}.")
                return
    question = task.input_text
    is_letter = re.fullmatch(r"[A-E]", task.expected_output)
    if is_letter and _NEEDS_OPTIONS.search(question) and not re.search(r"\bB\b", question):
        yield Fault(
            f"The reference is the letter {task.expected_output}, but there are no options."
        )


@check(
    Severity.WARNING,
    "The question asks for a year, a count or a person, and no reference is one.",
    mend="Check that the reference belongs to this question, and correct it.",
)
def wrong_kind_of_reference(task: TaskState) -> Iterator[Fault]:
    words = [word for text in task.accepted for word in tokens(text)]
    if task.choices or not words or len(task.expected_output.split()) > 5:
        return
    has_number = any(word[0].isdigit() or word in _NUMBER_WORDS for word in words)
    reference = quoted(task.expected_output)
    if not has_number and _ASKS_A_YEAR.match(task.input_text):
        yield Fault(f"The question asks for a year, and the reference is {reference}.")
    elif not has_number and _ASKS_A_COUNT.match(task.input_text):
        yield Fault(f"The question asks for a count, and the reference is {reference}.")
    elif all(word[0].isdigit() for word in words) and _ASKS_A_PERSON.match(task.input_text):
        yield Fault(f"The question asks for a person, and the reference is {reference}.")


@check(
    Severity.HINT,
    "Every reference is a paragraph and there are no facts, so metrics mostly measure wording.",
    mend="Add the facts that a right answer must hold, or a short reference.",
)
def long_reference(task: TaskState) -> Iterator[Fault]:
    shortest = min((len(text.split()) for text in task.accepted), default=0)
    if shortest > LONG_REFERENCE and not (task.facts or task.choices):
        yield Fault(f"The shortest reference has {shortest} words.")


@check(
    Severity.ERROR,
    "One answer is listed both as accepted and as wrong.",
    mend="Take it off one of the two lists.",
)
def accepted_and_wrong(task: TaskState) -> Iterator[Fault]:
    wrong = set(map(option_text, task.incorrect_references))
    for text in task.accepted if wrong else ():
        if option_text(text) in wrong:
            yield Fault(f"{quoted(text)} is both accepted and known to be wrong.")
