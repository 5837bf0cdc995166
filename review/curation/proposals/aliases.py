"""Whether a change to a task's answers would pass wrong ones, or fail accepted ones."""

from functools import cached_property

from datasets.tasks.state import TaskState
from evaluation.runs.models import Result, Run
from evaluation.scoring import facts
from evaluation.scoring.matching.terms import terms
from evaluation.scoring.text import Text, normalise, text_of

SAMPLE = 1000  # answers, from the dataset's newest run
COMMON_SHARE, COMMON_COUNT = 0.01, 3
SHORTEST = 3  # letters or digits


class OtherAnswers:
    """What a model says to a dataset's other questions: the measure of what is common there."""

    def __init__(self, dataset_pk: int) -> None:
        self._dataset_pk = dataset_pk

    @cached_property
    def _answers(self) -> list[tuple[int, str, str]]:
        run = Run.ready.filter(dataset=self._dataset_pk).order_by("-pk").values("pk")[:1]
        results = Result.objects.filter(run=run, position__lt=SAMPLE).exclude(response=None)
        rows = results.values_list("task_id", "response")
        return [(task, text, text.casefold()) for task, text in rows if text]

    def holding(self, alias: Text, task_pk: int) -> tuple[int, int]:
        """How many hold the alias as whole words, and of how many."""
        others = [answer for answer in self._answers if answer[0] != task_pk]
        written = alias.written(0, len(alias.tokens) - 1).casefold()
        likely = (text for _, text, folded in others if written in folded)
        return sum(alias.padded in Text(text).padded for text in likely), len(others)


def alias_warnings(text: str, task: TaskState, task_pk: int, others: OtherAnswers) -> list[str]:
    alias = text_of(text)
    if task.choices or not alias.tokens:
        return []
    found = []
    squashed = "".join(alias.tokens)
    if len(squashed) < SHORTEST and squashed.isascii():
        found.append(f"“{text}” is very short: a wrong answer may hold it by chance, and pass.")
    elif not terms(alias).content:
        found.append(f"“{text}” is made of everyday words, which almost any answer holds.")
    if alias.padded in text_of(task.input_text).padded:
        found.append(f"“{text}” stands in the question, so an answer that repeats it may pass.")
    for wrong in task.incorrect_references:
        if alias.normal != normalise(wrong) and alias.padded in text_of(wrong).padded:
            found.append(f"“{text}” is part of the known wrong answer “{wrong}”.")
    count, total = others.holding(alias, task_pk)
    if count >= max(COMMON_COUNT, COMMON_SHARE * total):
        found.append(
            f"“{text}” is common: it stands in {count:,} of {total:,} answers to other questions."
        )
    return found


def fact_warnings(before: TaskState, after: TaskState) -> list[str]:
    """Facts take over the scoring, so those drafted from one accepted answer can fail the rest."""
    if after.facts == before.facts or after.choices:
        return []
    lost = [text for text in after.accepted if _holds(text, before) and not _holds(text, after)]
    if not lost:
        return []
    more = f" (or {len(lost) - 1:,} more)" if len(lost) > 1 else ""
    return [f"These facts would fail a sentence that gives the accepted answer “{lost[0]}”{more}."]


def _holds(text: str, task: TaskState) -> bool:
    return not task.facts or facts.check(facts.parse(task.facts), text_of(text)).holds
