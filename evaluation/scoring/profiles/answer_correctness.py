from dataclasses import asdict

from ..comparison import Comparison
from ..marking import PROMPT_VERSION, Marking, mark_statements
from ..metrics.token_f1 import overlap
from ..replies import Unreadable
from .base import Assessment, profile, unscored
from .blends import blend

_REFERENCES_TRIED = 3  # each costs a request, and a task may have dozens of aliases


@profile(
    "answer_correctness",
    "An LLM marks each statement of the answer and the reference; their F1 and similarity.",
    blends_similarity=True,
    needs_llm=True,
)
def answer_correctness(comparison: Comparison) -> Assessment:
    if not comparison.answer.tokens:
        return Assessment(0.0, {"statement_f1": 0.0}, notes=("An empty answer never passes.",))
    try:
        reference, marking = _best_marking(comparison)
    except Unreadable as error:
        return unscored(str(error))
    counts = ", ".join(f"{marking.count(mark)} {mark}" for mark in ("TP", "FP", "FN"))
    return Assessment(
        blend(comparison, marking.f1, comparison.config.statement_f1_weight),
        {
            "statement_f1": marking.f1,
            "statement_precision": marking.precision,
            "statement_recall": marking.recall,
        },
        read=f"statements: {counts}",
        details={
            "reference": reference,
            "statements": [asdict(statement) for statement in marking.statements],
            "llm": getattr(comparison.llm, "name", "custom"),
            "statement_prompt": PROMPT_VERSION,
        },
    )


def _best_marking(comparison: Comparison) -> tuple[str, Marking]:
    assert comparison.llm
    answer = comparison.answer
    options = (f"{chr(ord('A') + n)}. {text}" for n, text in enumerate(comparison.case.choices))
    question = "\n".join([comparison.case.conversation, *options])
    closest = sorted(comparison.references, key=lambda text: -overlap(answer, text)[2])
    markings = {}
    for reference in closest[:_REFERENCES_TRIED]:
        marking = mark_statements(question, answer.raw, reference.raw, comparison.llm)
        markings[reference.raw] = marking
        if marking.f1 == 1:
            break
    return max(markings.items(), key=lambda pair: pair[1].f1)
