"""Drafting facts, and other spellings of them, for tasks that a dataset already has."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from datasets.tasks.models import Dataset
from datasets.tasks.selectors import each_task
from datasets.tasks.state import TaskState
from evaluation.llm.prompts import messages_for, schema_of, task_blocks
from evaluation.llm.questions import Question
from evaluation.scoring.facts import parse
from evaluation.scoring.replies import DATA_RULE
from review.curation.drafting import checking
from review.curation.drafting.checking import Facts, Unfit
from review.curation.drafting.triplets import FACTS
from review.curation.errands.running import Findings
from review.curation.errands.task_review import AboutTask
from review.curation.proposals.proposing import Suggestion

WORDS = 6

_FRAME = """\
Below is a task from a test. List the facts that a right answer must hold: as few as will do, \
each of at most {words} words. If required facts are given, keep them, and only add spellings.

{data_rule}

Reply with one JSON object and nothing else: {{"facts": [...]}}. Each fact is a list of its \
spellings. The first is copied from the accepted answer. The others are ways in which a right \
answer might write it, such as [["4.5 billion", "4,500 million"], ["3 May", "May 3"]]. Every \
accepted answer must hold some spelling of each fact."""


@dataclass(frozen=True)
class FactDrafts:
    words: int = WORDS

    name: ClassVar[str] = "facts"
    schema: ClassVar[dict[str, Any]] = schema_of(facts=FACTS)

    def __post_init__(self) -> None:
        checking.check_word_limit(self.words)

    def questions(self, dataset: Dataset, model: str) -> Iterator[Question[AboutTask]]:
        instructions = _FRAME.format(words=self.words, data_rule=DATA_RULE)
        for row, task in each_task(dataset):
            if not (task.excluded or task.choices or task.is_open):
                messages = messages_for(instructions, task_blocks(task))
                yield Question(AboutTask(row.pk, task), model, messages, 50)

    def read(self, question: Question[AboutTask], items: list[Any]) -> Findings:
        findings, task, facts = Findings(), question.about.task, checking.read_facts(items)
        for kind, value, drafted in _changes(task, facts, findings):
            try:
                notes = self._notes(task, kind, value, drafted)
            except Unfit as unfit:
                findings.drop(value.get("text") or value["facts"], str(unfit))
                continue
            findings.suggestions.append(
                Suggestion(
                    question.about.pk,
                    kind,
                    value,
                    "drafting",
                    reason="\n".join(["Drafted from the task's accepted answer.", *notes]),
                    model=question.model,
                    passage=task.expected_output,
                )
            )
        return findings

    def _notes(self, task: TaskState, kind: str, value: dict[str, Any], facts: Facts) -> list[str]:
        if kind == "edit":
            checking.check_facts(facts, {"accepted answer": "\n".join(task.accepted)}, self.words)
        elif checking.words_in(value["text"]) > self.words:
            raise Unfit(f"It is longer than {self.words} words.")
        for name, texts in (("question", [task.input_text]), ("wrong", task.incorrect_references)):
            if _passes(facts, texts) and not _passes(parse(task.facts), texts):
                what = "Repeating the question" if name == "question" else "A known wrong answer"
                raise Unfit(f"{what} would pass.")
        return checking.lint_notes(task.edited({"facts": checking.written(facts)}), before=task)


def _passes(facts: Facts, texts: Any) -> bool:
    return bool(facts) and any(all(checking.holds(text, v) for v in facts) for text in texts)


def _changes(
    task: TaskState, drafted: Facts, findings: Findings
) -> Iterator[tuple[str, dict[str, Any], Facts]]:
    """Each change, with the task's facts as they would then be."""
    old = parse(task.facts)
    if not old:
        yield "edit", {"facts": checking.written(drafted)}, drafted
        return
    for variants in drafted:
        folded = {text.casefold() for text in variants}
        index = next((i for i, f in enumerate(old) if folded & {t.casefold() for t in f}), None)
        if index is None:
            findings.drop(variants[0], "It is a spelling of none of the task's facts.")
            continue
        for text in variants:
            if not checking.holds(text, old[index]):  # else the fact finds that spelling already
                facts = [[*fact, text] if i == index else fact for i, fact in enumerate(old)]
                yield "add_fact_variant", {"text": text, "fact": index}, facts
