"""A spreadsheet with one column of responses for each model."""

import re
from typing import Any

from .cells import is_blank
from .fields import field_named
from .tables import Record

_MODEL = re.compile(
    r"gpt|claude|sonnet|opus\b|haiku|gemini|gemma|llama|mi[sx]tral|qwen|deepseek|grok|falcon|"
    r"\bphi ?\d|\bo[134]\b|command r|openai|anthropic|copilot|\b(model|system|llm) ?\w{1,2}$|"
    r"\b(response|answer|output|prediction|completion|reply)\b"
)
_NOT_A_RESPONSE = re.compile(
    r"\b(score|correct|pass(ed)?|verdict|grade|rating|label|token|latency|cost|time|date|id|index|"
    r"note|comment|remark|reason(ing)?|rationale|explanation|source|url|link|type|level|tag|"
    r"difficulty|author|reviewer|annotator|owner|status|error|split|language|version|title|name|"
    r"prompt|context|hint|evidence|solution|confidence|length|count|profile|preference|expected|"
    r"reference|gold|wrong|incorrect|distractor|normali[sz]ed|original|alias(es)?|unnamed|column|"
    r"priority|flag|metric|decision|dataset|finding|format)s?\b|^(model|system|run|provider)$"
)
_AFFIX = re.compile(
    r"^(?:response|answer|output|prediction)[\W_]+(?=\w)|"
    r"(?<=[\w)])[\s_:.-]+(?:response|answer|output|prediction)$",
    re.IGNORECASE,
)


def model_columns(free: list[str], head: list[Record], reference: str | None) -> list[str]:
    """Columns that are named like a model, or that now and then hold the reference."""
    possible = [
        column
        for column in free
        if not _NOT_A_RESPONSE.search(_words(column))
        and not field_named(column)
        and any(not is_blank(record.get(column)) for record in head)
        and not any(isinstance(record.get(column), list | dict | bool) for record in head)
    ]
    named = [column for column in possible if _MODEL.search(_words(column))]
    alike = [column for column in possible if reference and _answers(column, reference, head)]
    if named:
        return [column for column in possible if column in named or column in alike]
    # A weak model may have no answer right, so one likely column speaks for its neighbours.
    wordy = [c for c in possible if c in alike or not all(_numeric(r.get(c)) for r in head)]
    return wordy if alike and len(wordy) > 1 else []


def run_names(columns: list[str]) -> list[str]:
    """`gpt-4 response` names the run `gpt-4`."""
    names = [_AFFIX.sub("", column, count=1).strip() for column in columns]
    names = [name[:-1] if name.endswith(")") and "(" not in name else name for name in names]
    return names if len(set(names)) == len(names) and all(map(_tells, names)) else columns


def _tells(name: str) -> bool:
    return len(name) > 1 and not name.isdigit()


def _words(column: str) -> str:
    return re.sub(r"[\W_]+", " ", column.lower()).strip()


def _numeric(value: Any) -> bool:
    return is_blank(value) or not re.search(r"[^\W\d]", str(value))


def _answers(column: str, reference: str, head: list[Record]) -> bool:
    hits = 0
    for record in head:
        wanted, said = (set(_words(str(record.get(c) or "")).split()) for c in (reference, column))
        hits += bool(wanted) and 3 * len(wanted & said) >= len(wanted)
    return 5 * hits >= len(head)
