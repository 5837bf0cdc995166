"""One question to the LLM, and the counts that follow from its reply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .replies import DATA_RULE, Unreadable, delimited, only_object

# From a prompt to the reply's text. It may raise `Unreadable` to leave one row unscored.
LLM = Callable[[str], str | None]

MARKS = ("TP", "FP", "FN")
PROMPT_VERSION = 1
INSTRUCTIONS = f"""\
Compare an answer with the ground truth, statement by statement.

1. Split each of the two texts into short statements that hold one claim each and make sense \
alone. Use the question to complete a fragment. Greetings, hedges and refusals claim nothing.
2. Mark each statement of the answer TP if the ground truth supports it, and FP if not.
3. Mark FN each statement of the ground truth that the answer does not make. List a statement \
that both texts make once only, as TP.

{DATA_RULE}

Reply with one JSON object and nothing else:
{{"statements": [{{"text": "the statement", "reason": "one sentence", "mark": "TP, FP or FN"}}]}}"""

SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "statements": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {
                    "text": {"type": "string"},
                    "reason": {"type": "string"},
                    "mark": {"type": "string", "enum": list(MARKS)},
                },
                "required": ["text", "reason", "mark"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["statements"],
    "additionalProperties": False,
}
_SPELLED_OUT = {"TRUE POSITIVE": "TP", "FALSE POSITIVE": "FP", "FALSE NEGATIVE": "FN"}


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    mark: str
    reason: str


@dataclass(frozen=True, slots=True)
class Marking:
    statements: tuple[Statement, ...]  # never empty

    def count(self, mark: str) -> int:
        return sum(statement.mark == mark for statement in self.statements)

    @property
    def precision(self) -> float:
        return self.count("TP") / max(self.count("TP") + self.count("FP"), 1)

    @property
    def recall(self) -> float:
        return self.count("TP") / max(self.count("TP") + self.count("FN"), 1)

    @property
    def f1(self) -> float:
        return 2 * self.count("TP") / (self.count("TP") + len(self.statements))


def mark_statements(question: str, answer: str, ground_truth: str, llm: LLM) -> Marking:
    """Raises `Unreadable` where the reply cannot be read, or lists no statement."""
    data = delimited([("QUESTION", question), ("GROUND TRUTH", ground_truth), ("ANSWER", answer)])
    reply = llm(f"{INSTRUCTIONS}\n\n{data}")
    if not isinstance(reply, str | None):
        raise TypeError(f"`llm` must return the reply's text, not a {type(reply).__name__}.")
    return read_marking(reply)


def read_marking(reply: str | None) -> Marking:
    fields = only_object(_named(reply), "stop", "statements", "tp", "fp", "fn")
    if "statements" in fields:
        listed = [_statement(item, "") for item in _items(fields["statements"])]
    else:
        listed = [_statement(item, m) for m in MARKS for item in _items(fields.get(m.lower(), []))]
    # A model that repeats itself must not weigh one claim twice.
    distinct = {(each.text.casefold(), each.mark): each for each in listed}
    if not distinct:
        raise Unreadable("The LLM found no statements.")
    return Marking(tuple(distinct.values()))


def _named(reply: str | None) -> str | None:
    """Models often send the list alone."""
    bare = (reply or "").strip().removeprefix("```json").strip("`\n ")
    return f'{{"statements": {bare}}}' if bare.startswith("[") and bare.endswith("]") else reply


def _items(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Unreadable("The reply's statements are not a list.")
    return value


def _statement(item: Any, mark: str) -> Statement:
    fields = item if isinstance(item, dict) else {"text": item}
    text = fields.get("text") or fields.get("statement")
    mark = mark or str(fields.get("mark")).strip().upper().replace("_", " ")
    mark = _SPELLED_OUT.get(mark, mark)
    # Dropping one statement would move the score, so the whole reply fails.
    if (
        not isinstance(text, str)
        or not text.strip()
        or mark not in MARKS
        or getattr(item, "clashes", False)
    ):
        raise Unreadable("A statement lacks its text, or one mark of TP, FP or FN.")
    return Statement(text.strip(), mark, str(fields.get("reason") or "").strip())
