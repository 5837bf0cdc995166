"""Drafting a question, its answer and its facts from a part of a document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from evaluation.llm.prompts import TEXT, messages_for, schema_of
from evaluation.llm.questions import Question
from evaluation.scoring.replies import DATA_RULE
from evaluation.scoring.text import text_of
from review.curation.drafting import checking
from review.curation.drafting.checking import Unfit
from review.curation.drafting.documents import Part
from review.curation.errands.running import Findings, text_field
from review.curation.proposals.proposing import Suggestion
from review.curation.proposals.values import new_task

PER_PART, MOST_PER_PART = 3, 20
WORDS = 30
FACTS = {"type": "array", "items": {"type": "array", "items": TEXT}}

_FRAME = """\
Write up to {count} test questions from the document below, each about something else that it \
states. Write fewer, or none, if it states little. Use the document's language.

{data_rule}

Reply with one JSON object and nothing else: {{"triplets": [...]}}. Each has these fields:
- "passage": the sentences that give the answer, copied from the document word for word.
- "question": with one definite answer. Whoever is asked will not see the document, so name what \
it is about, and do not give the answer away.
- "answer": a sentence of at most {words} words that says only what the passage says.
- "facts": what a right answer must hold, in the fewest words. Each fact is a list of its \
spellings, the first as it stands in both the passage and your answer, such as \
[["4.5 billion", "4,500 million"]]."""

_LEANS_ON_DOCUMENT = re.compile(
    r"\b(?:(?:in|from|to|by|on|does|did) (?:the|this) (?:above |given |provided )?"
    r"(?:passage|text|document|excerpt|paragraph)(?! of\b)|(?:mentioned|described|stated) above)\b",
    re.I,
)


@dataclass(frozen=True)
class Triplets:
    parts: Sequence[Part]
    per_part: int = PER_PART
    words: int = WORDS

    name: ClassVar[str] = "triplets"
    schema: ClassVar[dict[str, Any]] = schema_of(
        triplets={
            "type": "array",
            "items": schema_of(passage=TEXT, question=TEXT, answer=TEXT, facts=FACTS),
        }
    )

    def __post_init__(self) -> None:
        checking.check_word_limit(self.words)
        if not 1 <= self.per_part <= MOST_PER_PART:
            raise UserError(f"Tasks for each part must be from 1 to {MOST_PER_PART}.")

    def questions(self, dataset: Dataset, model: str) -> Iterator[Question[Part]]:
        instructions = _FRAME.format(count=self.per_part, words=self.words, data_rule=DATA_RULE)
        for part in self.parts:
            messages = messages_for(instructions, [("DOCUMENT", part.text)])
            yield Question(part, model, messages, 130 * self.per_part)

    def read(self, question: Question[Part], items: list[Any]) -> Findings:
        findings = Findings()
        for item in items:
            try:
                if len(findings.suggestions) == self.per_part:
                    raise Unfit(f"It is beyond the {self.per_part} that were asked for.")
                findings.suggestions.append(self._suggestion(item, question.about, question.model))
            except (Unfit, UserError) as unfit:
                findings.drop(text_field(item, "question") or str(item), str(unfit))
        return findings

    def _suggestion(self, item: Any, part: Part, model: str) -> Suggestion:
        question, answer, passage = (text_field(item, n) for n in ("question", "answer", "passage"))
        if not (question and answer and passage):
            raise Unfit("It lacks its question, its answer or its passage.")
        if not checking.quotes(passage, part.text):
            raise Unfit("Its passage is not in the document.")
        if checking.words_in(answer) > self.words:
            raise Unfit(f"Its answer is longer than {self.words} words.")
        if _LEANS_ON_DOCUMENT.search(question):
            raise Unfit("Its question points at the document, which a model will not see.")
        facts = checking.read_facts(item.get("facts"))
        unbroken = re.sub(r"(?<=[^\W\d])- (?=[^\W\d])", "", passage)  # hyphens at a line's end
        checking.check_facts(
            facts, {"answer": answer, "passage": f"{passage} {unbroken}"}, self.words
        )
        if all(checking.holds(question, variants) for variants in facts):
            raise Unfit("Its question gives every fact away.")
        _check_numbers(answer, part)
        metadata = {"drafted_by": model, "document": str(part), "passage": passage}
        row = {"input_text": question, "expected_output": answer, "facts": checking.written(facts)}
        notes = checking.lint_notes(new_task({**row, "metadata": metadata}))
        return Suggestion(
            None,
            "add_task",
            {**row, "metadata": metadata},
            "drafting",
            reason="\n".join([f"Drafted from {part}.", *notes]),
            model=model,
            passage=passage,
        )


def _check_numbers(answer: str, part: Part) -> None:
    known = set(text_of(part.text).tokens)
    for token in text_of(answer).tokens:
        if token not in known and token[0].isdigit() and token in answer.replace(",", ""):
            raise Unfit(f"Its answer gives {token}, which the document does not.")
