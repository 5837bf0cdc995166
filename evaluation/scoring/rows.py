"""Rows in, result rows out: the function for notebooks."""

import ast
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .columns import fields_of
from .config import ScoringConfig
from .metrics.given import as_number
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
    logs: bool = False,
    functions: Mapping[str, Callable[[Any], Any]] | None = None,
    **config: Any,
) -> Any:
    """Scores a list of dicts or a DataFrame, and returns the same with the score's fields added.

    >>> row = {"question": "Who wrote Emma?", "answer": "Jane Austen", "response": "Jane Austen."}
    >>> score([row], similarity="lexical")[0]["passed"]
    True

    `columns` maps a field to a column with an unusual name, and `explain` adds `explanation`.
    With `logs`, a row may lack a reference. Each of `functions` makes a metric of a row.
    Any other keyword is a field of ScoringConfig.
    """
    settings, functions = ScoringConfig.from_env(**config), functions or {}
    settings = replace(settings, metric_columns=(*settings.metric_columns, *functions))
    scorer = Scorer(settings, cache_dir=cache_dir, encoder=encoder, llm=llm)
    records = _records(rows)
    cases = [_case(row, number, columns or {}, logs) for number, row in enumerate(records, 1)]
    _check_columns(cases, set(settings.metric_columns) - functions.keys())
    added = [
        result_fields(result) | ({"explanation": dict(result.explanation)} if explain else {})
        for result in scorer.score(_with_values(case, functions) for case in cases)
    ]
    if _is_frame(rows):
        return _widened(rows, added)
    return [{**row, **fields} for row, fields in zip(records, added, strict=True)]


def _is_frame(rows: Any) -> bool:
    return hasattr(rows, "columns") and hasattr(rows, "to_dict")


def _records(rows: Any) -> list[Any]:
    if isinstance(rows, Mapping | str) or not hasattr(rows, "__iter__"):
        raise ScoringError("Pass a list of rows, each a dict, or a DataFrame.")
    return rows.to_dict("records") if _is_frame(rows) else list(rows)


def _widened(frame: Any, added: list[dict[str, Any]]) -> Any:
    names = added[0] if added else result_fields(Score("", None, None, None, 0.0))
    return frame.assign(**{name: [fields[name] for fields in added] for name in names})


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


def _case(row: Any, number: int, columns: Mapping[str, str], logs: bool) -> Case:
    if not isinstance(row, Mapping):
        raise ScoringError(f"Row {number} is a {type(row).__name__}, not a dict.")
    given = _with_chat(fields_of(row, number, columns))
    if "response" not in given:
        raise ScoringError(
            f"Row {number} has no response among {', '.join(map(str, row))}. "
            'Name its column: columns={"response": "..."}.'
        )
    choices = _choices(given.get("choices"))
    accepted = _accepted(given, choices)
    facts = "<AND>".join(_texts(given.get("facts")))
    if not (accepted or facts or logs):
        raise ScoringError(
            f"Row {number} has no reference: give `expected_output` or `references`, "
            "or pass logs=True."
        )
    others = {**row, **given["metadata"]} if isinstance(given.get("metadata"), Mapping) else row
    return Case(
        input_text=_text(given.get("input_text")) or "",
        response=_text(given["response"]),
        expected_output="".join(accepted[:1]),
        references=accepted[1:],
        incorrect_references=_list(given.get("incorrect_references")),
        choices=choices,
        facts=facts,
        profile=_text(others.get("scoring_profile")) or "",
        messages=given["messages"],
        contexts=_list(given.get("contexts")),
        columns=others,
    )


def _accepted(given: Mapping[str, Any], choices: tuple[str, ...]) -> tuple[str, ...]:
    accepted = _texts(given.get("expected_output")) + _list(given.get("references"))
    if choices and _is_index(given.get("expected_output"), choices):
        return chr(ord("A") + int(given["expected_output"])), *accepted[1:]
    return accepted


def _with_chat(given: dict[str, Any]) -> dict[str, Any]:
    """The user's last turn is the question, and a reply after it the response."""
    chat = given.get("messages")
    chat = _parsed(chat) if isinstance(chat, str) else chat
    turns = [
        {**turn, "content": "\n".join(_texts(turn.get("content")))}
        for turn in (chat if isinstance(chat, Iterable) else ())
        if isinstance(turn, Mapping)
    ]
    asked = max((at + 1 for at, turn in enumerate(turns) if turn.get("role") == "user"), default=0)
    found = {"input_text": turns[asked - 1]["content"]} if asked else {}
    if turns and turns[-1].get("role") == "assistant":
        found["response"] = turns[-1]["content"]
    return {**found, **given, "messages": tuple(turns[:asked])}


def _with_values(case: Case, functions: Mapping[str, Callable[[Any], Any]]) -> Case:
    if not functions or case.response is None:
        return case
    values = {name: function(case.columns) for name, function in functions.items()}
    return replace(case, columns={**case.columns, **values})


def _check_columns(cases: list[Case], names: set[str]) -> None:
    for name in names:
        if cases and all(as_number(case.columns.get(name)) is None for case in cases):
            raise ScoringError(f"No row has a number in a column {name!r}.")


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return None
    # pandas turns a column of whole numbers into floats as soon as one is missing.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _list(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _parsed(value)
    return _texts(value)


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):  # SQuAD's {"text": [...]}, TriviaQA's {"value", "aliases"}
        value = [value.get(key) for key in ("value", "text", "aliases", "content", "page_content")]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(text for item in value for text in _texts(item))
    return (text,) if (text := _text(value)) and text.strip() else ()


def _parsed(cell: str) -> Any:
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
