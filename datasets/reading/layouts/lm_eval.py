"""lm-evaluation-harness, as `--log_samples` writes it."""

import re
from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from ..cells import dig, items, members
from ..fields import column_for
from ..literals import parse_list
from ..tables import Record, Table
from .layout import Convert, Layout, are_letters, likeliest, present, verdict

_GRADES = ("acc", "exact_match", "em", "acc_norm", "math_verify")
_FILE_NAME = re.compile(r"(?:samples_|details_)?(.*?)(?:[|_]\d{4}-\d\d-\d\dT.*|\.\w+)*")
_POSITIONS = {str(position): letter for position, letter in enumerate(LETTERS)}


def task_of(file: str, head: list[Record]) -> str:
    """Which of a benchmark's many files this is."""
    subject = _label(members(dig(head, 0, "doc")), "subcategory")
    named = _FILE_NAME.fullmatch(re.split(r"[/\\]", file)[-1][:200])
    return subject or (named[1][:100] if named else "") or "file"


def _has_several_subjects(table: Table) -> bool:
    """Whether it is files joined end to end, each of which counts its documents from 0."""
    if not _label(members(dig(table.head(1), 0, "doc")), "subcategory"):
        return False
    first: dict[str, Any] = {}
    for _, line in table.records():
        subject = _label(members(dig(line, "doc")), "subcategory")
        if subject and first.setdefault(str(dig(line, "doc_id")), subject) != subject:
            return True
    return False


def _converter(table: Table) -> Convert:
    filters: list[Any] = []
    by_subject = _has_several_subjects(table)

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
        subject, passage = _label(doc, "subcategory"), _from_doc(doc, "context")
        by_likelihood = isinstance(dig(line, "resps", 0, 0), list)
        grades = [*_GRADES, *(name for name in items(line.get("metrics")) if isinstance(name, str))]
        scores = {name: line[name] for name in grades if name in line}
        yield {
            "task_id": f"{subject}/{line.get('doc_id')}" if by_subject else line.get("doc_id"),
            "input_text": question if isinstance(question, str) else dig(requests, 0, 0),
            **(_ranked(line, doc, requests) if by_likelihood else _generated(line, doc)),
            **present(
                category=_label(doc, "category"),
                subcategory=subject,
                context=passage if isinstance(passage, str) and isinstance(question, str) else None,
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


def _generated(line: Record, doc: Record) -> Record:
    target, options = line.get("target"), _doc_options(doc)
    cells = {"expected_output": target, "response": dig(line, "resps", 0, 0)}
    if dig(doc, "answer", "spans") is not None:  # DROP's template joins the keys of its answer
        answers = items(doc.get("answers")) or [_drop_answer(doc["answer"])]
        cells["expected_output"] = [", ".join(map(str, items(spans))) for spans in answers]
    elif str(target).strip(" ()") in (*LETTERS[: len(options)], *options):
        cells["choices"] = options
    return cells


def _drop_answer(answer: Record) -> list[Any]:
    day = " ".join(str(dig(answer, "date", part) or "") for part in ("day", "month", "year"))
    return items(answer.get("spans")) or [answer.get("number") or day.strip()]


def _ranked(line: Record, doc: Record, requests: list[list[Any]]) -> Record:
    if dig(requests, 0, 0):  # mutual information asks for each option again, with no question
        requests = [request for request in requests if dig(request, 0)]
    response = likeliest([dig(line, "filtered_resps", n, 0) for n in range(len(requests))])
    options = [str(dig(request, 1)).removeprefix(" ") for request in requests]
    target: Any = str(line.get("target")).strip()
    if options == dig(doc, "mc2_targets", "choices"):  # TruthfulQA's target is 0 throughout
        marks = items(dig(doc, "mc2_targets", "labels"))
        target = [letter for letter, mark in zip(LETTERS, marks, strict=False) if mark == 1]
    elif (several := parse_list(target)) and target not in options:
        target = [_POSITIONS.get(position, position) for position in several]
    elif len(set(options)) == 1:  # Winogrande varies the start of a sentence, and counts from 1
        options = [str(dig(request, 0)) + str(dig(request, 1)) for request in requests]
        target = {"1": "A", "2": "B"}.get(str(doc.get("answer")), target)
    elif _POSITIONS.get(target, "Z") in LETTERS[: len(options)]:
        target = _POSITIONS[target]
    elif target in options:
        target = LETTERS[options.index(target)]
    if are_letters(options) and len(_doc_options(doc)) == len(options):
        options = _doc_options(doc)
    return {"expected_output": target, "choices": options, "response": response}


LAYOUT = Layout(
    "lm-evaluation-harness samples",
    lambda record: "resps" in record and ("doc" in record or "doc_id" in record),
    _converter,
    counts_rows=True,
)
