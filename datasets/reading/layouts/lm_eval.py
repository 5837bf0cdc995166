"""lm-evaluation-harness, as `--log_samples` writes it."""

import math
import re
from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from ..cells import dig, items, members
from ..faults import BadRow
from ..fields import column_for
from ..tables import Record, Table
from .layout import Convert, Layout, present, verdict

_GRADES = ("acc", "exact_match", "em", "acc_norm", "math_verify")
_FINAL_ANSWER = re.compile(r"\n#### (.+)\Z")  # GSM8K's target is a whole worked solution
_POSITIONS = {str(position): letter for position, letter in enumerate(LETTERS)}


def _converter(table: Table) -> Convert:
    filters: list[Any] = []

    def convert(line: Record, row: int) -> Iterator[Record]:
        if not filters:
            filters.append(line.get("filter"))
        if line.get("filter") != filters[0]:
            table.notes.add(
                "Each document is logged once for each filter, with the same response. "
                f"The lines of the first filter, {filters[0]!r}, were taken"
            )
            return
        doc, requests = members(line.get("doc")), _requests(line.get("arguments"))
        question = _from_doc(doc, "input_text")
        question = dig(question, "stem") or question
        by_likelihood = isinstance(dig(line, "resps", 0, 0), list)
        grades = [*_GRADES, *(name for name in items(line.get("metrics")) if isinstance(name, str))]
        scores = {name: line[name] for name in grades if name in line}
        yield {
            "task_id": line.get("doc_id"),
            "input_text": question if isinstance(question, str) else dig(requests, 0, 0),
            **(_ranked(line, doc, requests) if by_likelihood else _generated(line, doc, table)),
            **present(
                category=_label(doc, "category"),
                subcategory=_label(doc, "subcategory"),
                source_scores=scores,
            ),
            **verdict("lm-evaluation-harness", next(iter(scores.values()), None)),
            **{f"doc.{name}": value for name, value in doc.items()},
        }

    return convert


def _requests(arguments: Any) -> list[list[Any]]:
    """Newer versions name each argument; older ones list them."""
    if isinstance(arguments, dict):
        named = (members(arguments.get(f"gen_args_{n}")) for n in range(len(arguments)))
        return [[request.get("arg_0"), request.get("arg_1")] for request in named]
    return [items(request) for request in items(arguments)]


def _from_doc(doc: Record, field: str) -> Any:
    return doc.get(column_for(field, doc) or "")


def _label(doc: Record, field: str) -> str | None:
    value = _from_doc(doc, field)
    return value if isinstance(value, str) and len(value) < 100 else None


def _doc_options(doc: Record) -> list[Any]:
    options = _from_doc(doc, "choices")
    texts = items(dig(options, "text") or options)
    return texts if all(isinstance(text, str) for text in texts) else []


def _generated(line: Record, doc: Record, table: Table) -> Record:
    target, options = line.get("target"), _doc_options(doc)
    cells = {"expected_output": target, "response": dig(line, "resps", 0, 0)}
    if isinstance(target, str) and (final := _FINAL_ANSWER.search(target)):
        table.notes.add("A target that ends in '#### answer' was read as that answer")
        cells["expected_output"] = final[1]
    elif str(target).strip(" ()") in (*LETTERS[: len(options)], *options):
        cells["choices"] = options
    return cells


def _ranked(line: Record, doc: Record, requests: list[list[Any]]) -> Record:
    """With no text from the model, its answer is the option that it found likeliest."""
    if dig(requests, 0, 0):  # mutual information asks for each option again, with no question
        requests = [request for request in requests if dig(request, 0)]
    if not 2 <= len(requests) <= len(LETTERS):
        raise BadRow("this task measures the likelihood of a text: it has no response to score.")
    try:
        likelihoods = [float(dig(line, "filtered_resps", n, 0)) for n in range(len(requests))]
    except (TypeError, ValueError, OverflowError):
        raise BadRow("filtered_resps lacks a likelihood for each option.") from None
    best = max(
        range(len(requests)),
        key=lambda n: -math.inf if math.isnan(likelihoods[n]) else likelihoods[n],
    )
    options = [str(dig(request, 1)).removeprefix(" ") for request in requests]
    target = str(line.get("target")).strip()
    if len(set(options)) == 1:  # Winogrande varies the start of a sentence, and counts from 1
        options = [str(dig(request, 0)) + str(dig(request, 1)) for request in requests]
        target = {"1": "A", "2": "B"}.get(str(doc.get("answer")), target)
    elif _POSITIONS.get(target, "Z") in LETTERS[: len(options)]:
        target = _POSITIONS[target]
    elif target in options:
        target = LETTERS[options.index(target)]
    only_letters = "".join(option.strip("()") for option in options) == LETTERS[: len(options)]
    if only_letters and len(_doc_options(doc)) == len(options):
        options = _doc_options(doc)
    return {"expected_output": target, "choices": options, "response": LETTERS[best]}


LAYOUT = Layout(
    "lm-evaluation-harness samples",
    lambda record: "resps" in record and ("doc" in record or "doc_id" in record),
    _converter,
)
