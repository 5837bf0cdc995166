"""The fields that a column can fill, and the names that people give those columns."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .rows import Purpose


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A column's name without what people vary: `Task ID`, `taskId` and `task_id` are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200]).casefold())


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    aliases: str = ""  # other column names, the likeliest first
    of_answers: bool = False  # a file of tasks has no use for it

    @property
    def column_names(self) -> list[str]:
        return [bare(name) for name in (self.name, *self.aliases.split())]


FIELDS = (
    Field(
        "task_id",
        "Task id",
        "custom_id question_id qid id sample_id example_id item_id test_id case_id query_id uid",
    ),
    Field(
        "input_text",
        "Question",
        "question question_text user_input model_input query input problem prompt instruction "
        "user_query user_question stem questions inputs frage pregunta q",
    ),
    Field(
        "expected_output",
        "Reference or key",
        "expected_answer expected_response expected ground_truth ground_truth_answer reference "
        "reference_answer reference_output reference_outputs target_output "
        "gold_answer golden_answer gold "
        "best_answer correct_answer right_answer true_answer ideal_answer ideal answer_key "
        "correct_option correct_choice target truth answer answer_index answer_idx answer_letter "
        "antwort respuesta réponse gt key solution label correct",
    ),
    Field(
        "references",
        "All references",
        "accepted_answers acceptable_answers correct_answers reference_answers gold_answers "
        "golden_answers expected_answers expected_outputs ground_truths answers possible_answers "
        "targets refs aliases answer_aliases",
    ),
    Field("incorrect_references", "Incorrect references", "incorrect_answers wrong_answers"),
    Field("choices", "Options", "options answer_choices answer_options endings"),
    Field("facts", "Facts", "fact key_facts ground_truth_facts expected_facts"),
    Field("context", "Context", "passage reference_contexts reference_context"),
    Field(
        "messages",
        "Conversation",
        "conversation conversations chat turns dialogue dialog chat_history conversation_history "
        "history",
    ),
    Field("category", "Category", "topic domain"),
    Field("subcategory", "Subcategory", "subject subtopic"),
    Field("capability", "Capability"),
    Field("metadata", "Metadata", "additional_metadata meta"),
    Field(
        "response",
        "Response",
        "model_output actual_output model_response prediction model_answer generated_answer "
        "predicted_answer llm_response llm_output llm_answer ai_response ai_answer actual_answer "
        "actual_response model_prediction candidate_answer system_answer response_text "
        "output_text generated_text completion generation output predicted pred actual reply "
        "responses predictions model_outputs outputs predict",
        of_answers=True,
    ),
    Field(
        "contexts",
        "Retrieved passages",
        "retrieved_contexts retrieval_context retrieval_contexts retrieved_context passages "
        "retrieved_passages retrieved_documents retrieved_docs source_documents retrieved_chunks",
        of_answers=True,
    ),
    Field("steps", "Tool calls", of_answers=True),
    Field("sample", "Sample", of_answers=True),
    Field("run", "Run, where a file holds several", of_answers=True),
    Field(
        "decision",
        "Decision",
        "human_decision human_verdict human_label verdict judgement judgment ruling is_correct "
        "correct label grade pass_fail pass_or_fail correct_incorrect right_wrong passed pass ok "
        "outcome result",
    ),
    Field("note", "Note", "notes comment comments reason remark remarks"),
    Field("critical", "Critical", "is_critical critical_error"),
    Field("better_answer", "Better answer", "corrected_answer rewritten_answer improved_answer"),
)

BY_NAME = {field.name: field for field in FIELDS}

_OF_DECISIONS = ("decision", "note", "critical", "better_answer")
_FIELD_OF = {name: field.name for field in reversed(FIELDS) for name in field.column_names}
for _vague in ("result", "outcome", "ok", "pass", "steps", "sample", "history", "chat"):
    del _FIELD_OF[_vague]  # alone, these make no row a header and no object a row
_EXPORTED = {"task_id", "input_text", "expected_output", "references", "choices"}


def fields_for(purpose: Purpose) -> tuple[Field, ...]:
    """The fields that a file read for this purpose can fill."""
    if purpose is Purpose.DECISIONS:
        return tuple(f for f in FIELDS if f.name in ("task_id", *_OF_DECISIONS))
    return tuple(f for f in FIELDS if f.name not in _OF_DECISIONS)


def field_named(name: str) -> str | None:
    return _FIELD_OF.get(bare(name))


def column_for(field: str, columns: Iterable[str]) -> str | None:
    """The likeliest of these columns to hold the field."""
    by_name = {bare(column): column for column in columns}
    return next((by_name[name] for name in BY_NAME[field].column_names if name in by_name), None)


def is_export(columns: Iterable[str]) -> bool:
    """Whether a file spells out CapBench's own fields, so that nothing need be inferred."""
    return _EXPORTED.issubset(columns)
