"""Which of a row's columns fills which field."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from .types import ScoringError

# The names of datasets/reading/fields.py, which a library cannot import; a test holds them equal.
# The first that a row has wins.
_NAMES = {
    "input_text": (
        "input_text question question_text user_input model_input query input problem prompt "
        "instruction user_query user_question stem questions inputs frage pregunta q"
    ),
    "expected_output": (
        "expected_output expected_answer expected_response expected ground_truth "
        "ground_truth_answer reference reference_answer reference_output reference_outputs "
        "target_output "
        "gold_answer golden_answer gold best_answer correct_answer right_answer true_answer "
        "ideal_answer ideal answer_key correct_option correct_choice target truth answer "
        "answer_index answer_idx answer_letter antwort respuesta réponse gt key solution label "
        "correct"
    ),
    "references": (
        "references accepted_answers acceptable_answers correct_answers reference_answers "
        "gold_answers golden_answers expected_answers expected_outputs ground_truths answers "
        "possible_answers targets refs aliases answer_aliases"
    ),
    "incorrect_references": ("incorrect_references incorrect_answers wrong_answers"),
    "choices": ("choices options answer_choices answer_options endings"),
    "facts": ("facts fact key_facts ground_truth_facts expected_facts"),
    "response": (
        "response model_output actual_output model_response prediction model_answer "
        "generated_answer predicted_answer llm_response llm_output llm_answer ai_response "
        "ai_answer actual_answer actual_response model_prediction candidate_answer "
        "system_answer response_text output_text generated_text completion generation output "
        "predicted pred actual reply responses predictions model_outputs outputs predict"
    ),
    "messages": (
        "messages conversation conversations chat turns dialogue dialog chat_history "
        "conversation_history history"
    ),
    "contexts": (
        "contexts retrieved_contexts retrieval_context retrieval_contexts retrieved_context "
        "passages retrieved_passages retrieved_documents retrieved_docs source_documents "
        "retrieved_chunks"
    ),
    "metadata": ("metadata additional_metadata meta"),
}
# These as often hold a grade or an explanation, so they count only beside options.
_WEAK = ("key", "label", "correct", "solution")


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200]).casefold())


COLUMN_NAMES = {field: [_bare(name) for name in names.split()] for field, names in _NAMES.items()}


def fields_of(row: Mapping[Any, Any], number: int, columns: Mapping[str, str]) -> dict[str, Any]:
    _check(columns, row, number)
    plain = {_bare(str(name)): name for name in row}
    chosen = _by_name(plain, columns)
    # Beside `ground_truth` and with no other response, `answer` is what the model said.
    if "response" not in chosen and "answer" in plain:
        if plain["answer"] not in chosen.values():
            chosen["response"] = plain["answer"]
        elif "references" in chosen and "expected_output" not in columns:
            chosen["response"] = chosen.pop("expected_output")
    return {field: row[column] for field, column in chosen.items()}


def _check(columns: Mapping[str, str], row: Mapping[Any, Any], number: int) -> None:
    for field, column in columns.items():
        if field not in _NAMES:
            raise ScoringError(f"Unknown field {field!r}. Choose from: {', '.join(_NAMES)}.")
        if column not in row:
            raise ScoringError(f"Row {number} has no column {column!r}.")


def _by_name(plain: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    chosen = dict(columns)
    has_options = "choices" in chosen or not plain.keys().isdisjoint(COLUMN_NAMES["choices"])
    usable = plain.keys() if has_options else plain.keys() - _WEAK
    for field, names in COLUMN_NAMES.items():
        free = [plain[n] for n in names if n in usable and plain[n] not in chosen.values()]
        if free:
            chosen.setdefault(field, free[0])
    return chosen
