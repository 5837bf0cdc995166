import re
from collections.abc import Iterator

from datasets.lint.registry import Fault, Severity, check, flagging
from datasets.lint.text import options_of, phrase, quoted
from datasets.lint.twins import FILLER
from datasets.tasks.state import QualityFlag, TaskState

SHORT_QUESTION = 40  # words; a longer one brings a passage or a case of its own

_OFFERS_A_CHOICE = re.compile(
    r"\b(?:or|versus|vs|odd one out|(?:of|among) (?:these|the following)|out of)\b", re.IGNORECASE
)
_QUOTATION = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<!\w)['‘][^'’]*['’](?!\w)")
_DATED = re.compile(
    r"\b(?:as of|as at)\s+(?!now|today)|\b(?:in|of|by|during|until) (?:\w+ ){0,2}(?:1\d|20)\d\d\b",
    re.IGNORECASE,
)
# In physics, geography and accounting, `current` is a noun or half of a term.
_CURRENT = (
    r"(?:(?:\bthe|['’]s|\bits|\bhis|\bher|\btheir|\bis) |^)current(?= (?!(?:in|is|of|at|to|and|or|that|"
    r"through|flow\w*|will|would|when|which|was|has|if|for|from|on|by|with|across|between|passing|"
    r"drawn|density|carrying|source|gain|ratio|account|assets?|liabilit\w+|yield|\w+ed|"
    r"increases|decreases|changes|lags|leads|doubles)\b)\w)"
)
_STALE = re.compile(
    rf"{_CURRENT}|\b(?:currently|latest|newest|most recent(?:ly)?(?! common)|nowadays|presently|"
    r"at present|at the moment|right now|as of (?:now|today)|these days|so far|to date|reigning|"
    r"incumbent|upcoming|(?<!the )(?<!in )(?:this|last|next) (?:year|season|month|week)(?! of)|"
    r"(?:when (?:is|was|did)|who (?:won|is)) the (?:last time|next)|(?:now|today)(?=\W*$))\b",
    re.IGNORECASE,
)


def _is_telling(answer: str) -> bool:
    words = answer.split()
    if answer in (" yes ", " no ", " true ", " false ") or FILLER.issuperset(words):
        return False
    return len(answer.strip()) > 3 and any(len(w) > 2 and w.isalpha() for w in words)


@check(
    Severity.WARNING,
    "The question holds its own answer, so repeating the question can pass.",
    mend="Replace the task with a question that does not name the answer, or drop that alias.",
)
def answer_in_question(task: TaskState) -> Iterator[Fault]:
    if len(task.input_text.split()) > SHORT_QUESTION:
        return
    if not task.choices and _OFFERS_A_CHOICE.search(task.input_text):
        return
    question = phrase(task.input_text)
    answers = options_of(task) or {text: text for text in task.accepted}
    named = [key for key, text in answers.items() if (said := phrase(text)) and said in question]
    if not named or not set(named) <= set(task.accepted):
        return
    for key in named:
        said = phrase(answers[key])
        if _is_telling(said) or (not task.choices and re.fullmatch(r" \d{4} ", said)):
            if key == task.expected_output or task.choices:
                yield Fault(f"The question holds the answer {quoted(answers[key])}.")
            else:
                yield Fault(f"The question holds the alias {quoted(key)}.")
            return


@check(
    Severity.WARNING,
    "Words such as “current” or “latest” make the answer change with time.",
    mend="Flag it as time sensitive, or replace it with a question that names the date.",
)
def stale_wording(task: TaskState) -> Iterator[Fault]:
    if QualityFlag.TIME_SENSITIVE in task.quality_flags or task.context:
        return
    if len(task.input_text.split()) > SHORT_QUESTION or _DATED.search(task.input_text):
        return
    question = _QUOTATION.sub(" ", task.input_text.strip()[:2000])
    if found := _STALE.search(question):
        words = "current" if found[0].lower().endswith("current") else found[0]
        yield flagging(QualityFlag.TIME_SENSITIVE.value, f"The question says {quoted(words)}.")
