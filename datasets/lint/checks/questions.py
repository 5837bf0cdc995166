import re
from collections.abc import Iterator

from datasets.lint.registry import Fault, Severity, check, flagging
from datasets.lint.text import phrase, quoted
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
    r"(?:(?:\bthe|['’]s|\bits|\bhis|\bher|\btheir|\bis) |^)current(?= (?!(?:in|is|of|at|to|and|or|"
    r"that|through|flow\w*|will|would|when|which|was|has|if|for|from|on|by|with|across|between|"
    r"passing|moving|drawn|density|carrying|source|gain|ratio|account|assets?|liabilit\w+|yield|"
    r"induced|produced|supplied|required|increases|decreases|changes|lags|leads|doubles)\b)\w)"
)
_STALE = re.compile(
    rf"{_CURRENT}|\b(?:currently|latest(?! in\b)|newest|most recent(?:ly)?(?! common)|nowadays|"
    r"presently|at present|at the moment|right now|as of (?:now|today)|these days|so far|"
    r"(?<!used )to date|(?<=the )(?:reigning|incumbent)|upcoming|"
    r"(?<!the )(?<!in )(?:this|last|next) (?:year|season|month|week)(?! of)|"
    r"(?:when (?:is|was|did)|who (?:won|is)) the (?:last time|next)|"
    r"(?<!from )(?:now|today)(?=\W*$))\b",
    re.IGNORECASE,
)
# A made-up case has a present of its own.
_MADE_UP = re.compile(r"(?:^|[.?!] )(?:An? |If |Suppose|Assum|Consider|Imagine|Identify|You )")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!]) +(?=[A-Z])")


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
    if task.choices and _MADE_UP.search(task.input_text.strip()):
        return
    question = phrase(task.input_text)
    answers = task.options or {text: text for text in task.accepted}
    named = [key for key, text in answers.items() if (said := phrase(text)) and said in question]
    if not named or not set(named) <= set(task.accepted):
        return
    for key in named:
        said = phrase(answers[key])
        if task.choices and answers[key].islower() and len(said.split()) == 1:
            continue  # "doubled" and "increases" recur in a stem without hinting at anything
        if _is_telling(said) or (not task.choices and re.fullmatch(r" \d{4} ", said)):
            if key == task.expected_output or task.choices:
                yield Fault(f"The question holds the answer {quoted(answers[key])}.")
            else:
                yield Fault(f"The question holds the alias {quoted(key)}.")
            return


@check(
    Severity.WARNING,
    "Words such as “current” or “latest” make the answer change with time.",
    mend="Note it as time-sensitive, or replace it with a question that names the date.",
)
def stale_wording(task: TaskState) -> Iterator[Fault]:
    if QualityFlag.TIME_SENSITIVE in task.quality_flags or task.context:
        return
    if len(task.input_text.split()) > SHORT_QUESTION or _DATED.search(task.input_text):
        return
    question = _QUOTATION.sub(" ", task.input_text.strip()[:2000])
    if _MADE_UP.search(question):
        return
    if task.choices or re.search(r"\d", question):  # earlier sentences set up a case or a sum
        question = _SENTENCE_END.split(question)[-1]
    if found := _STALE.search(question):
        words = "current" if found[0].lower().endswith("current") else found[0]
        yield flagging(QualityFlag.TIME_SENSITIVE.value, f"The question says {quoted(words)}.")
