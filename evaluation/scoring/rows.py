"""Rows in, result rows out: the function for notebooks."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .columns import fields_of
from .config import ScoringConfig
from .scorer import Scorer
from .types import Case, Score, ScoringError


def score(
    rows: Any,
    *,
    cache_dir: Path | str | None = None,
    encoder: Callable[..., Any] | None = None,
    llm: Callable[..., Any] | None = None,
    columns: Mapping[str, str] | None = None,
    explain: bool = False,
    **config: Any,
) -> Any:
    """Scores a list of dicts or a DataFrame, and returns the same with the score's fields added.

    >>> row = {"question": "Who wrote Emma?", "answer": "Jane Austen", "response": "Jane Austen."}
    >>> score([row], similarity="lexical")[0]["passed"]
    True

    `columns` maps a field to a column with an unusual name, and `explain` adds `explanation`.
    Any other keyword is a field of ScoringConfig.
    """
    scorer = Scorer(ScoringConfig.from_env(**config), cache_dir=cache_dir, encoder=encoder, llm=llm)
    is_frame = hasattr(rows, "columns") and hasattr(rows, "to_dict")
    if isinstance(rows, (Mapping, str)) or not hasattr(rows, "__iter__"):
        raise ScoringError("Pass a list of rows, each a dict, or a DataFrame.")
    records = rows.to_dict("records") if is_frame else list(rows)
    cases = [_case(row, number, columns or {}) for number, row in enumerate(records, 1)]
    added = [
        result_fields(result) | ({"explanation": dict(result.explanation)} if explain else {})
        for result in scorer.score(cases)
    ]
    if not is_frame:
        return [{**row, **fields} for row, fields in zip(records, added, strict=True)]
    names = added[0] if added else result_fields(Score("", None, None, None, 0.0))
    return rows.assign(**{name: [fields[name] for fields in added] for name in names})


def result_fields(score: Score) -> dict[str, Any]:
    return {
        "profile": score.profile,
        "score": score.score,
        "passed": score.passed,
        "p_correct": score.p_correct,
        "metrics": dict(score.metrics),
        "option": score.option,
        "flags": list(score.flags),
        "priority": score.priority,
    }


def _case(row: Any, number: int, columns: Mapping[str, str]) -> Case:
    if not isinstance(row, Mapping):
        raise ScoringError(f"Row {number} is a {type(row).__name__}, not a dict.")
    given = fields_of(row, number, columns)
    if "response" not in given:
        raise ScoringError(
            f"Row {number} has no response among {', '.join(map(str, row))}. "
            'Name its column: columns={"response": "..."}.'
        )
    choices = _choices(given.get("choices"))
    accepted = _list(given.get("expected_output"), parse=False) + _list(given.get("references"))
    if choices and _is_index(given.get("expected_output"), choices):
        accepted = (chr(ord("A") + int(given["expected_output"])), *accepted[1:])
    facts = "<AND>".join(_list(given.get("facts"), parse=False))
    if not accepted and not facts:
        raise ScoringError(
            f"Row {number} has no reference: give `expected_output` or `references`."
        )
    metadata = given.get("metadata")
    named = metadata.get("scoring_profile") if isinstance(metadata, Mapping) else None
    return Case(
        input_text=_text(given.get("input_text")) or "",
        response=_text(given["response"]),
        expected_output=accepted[0] if accepted else "",
        references=accepted[1:],
        incorrect_references=_list(given.get("incorrect_references")),
        choices=choices,
        facts=facts,
        profile=_text(named) or _text(row.get("scoring_profile")) or "",
    )


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return None
    # pandas turns a column of whole numbers into floats as soon as one is missing.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _list(value: Any, *, parse: bool = True) -> tuple[str, ...]:
    if parse and isinstance(value, str) and value.lstrip().startswith("["):
        value = _parsed(value)
    if isinstance(value, Mapping):  # SQuAD's {"text": [...]}, TriviaQA's {"value", "aliases"}
        return tuple(t for key in ("value", "text", "aliases") for t in _list(value.get(key)))
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(text for text in map(_text, items) if text and text.strip())


def _parsed(cell: str) -> Any:
    import ast

    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(cell.strip())
        except (ValueError, SyntaxError, RecursionError):
            continue
    return cell


def _choices(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = _parsed(value)
    if isinstance(value, Mapping):
        value = value["text"] if "text" in value else value.values()
    if isinstance(value, str) or not isinstance(value, Iterable):
        return ()
    return tuple(_text(option) or "" for option in value)  # an empty option keeps its letter


def _is_index(key: Any, choices: tuple[str, ...]) -> bool:
    """A key that is a number, not a string, counts options from 0, as published sets do."""
    text = _text(key) or ""
    return not isinstance(key, str) and text.isdigit() and int(text) < len(choices)
