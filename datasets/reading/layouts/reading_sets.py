"""Benchmarks that come with passages: SQuAD, HotpotQA and Natural Questions."""

import re
from collections.abc import Iterator
from typing import Any

from ..cells import dig, items, members
from ..literals import parse_nested
from ..tables import Record, Table
from .layout import Convert, Layout, each, present, without

UNANSWERABLE = "unanswerable"

_TAG = re.compile(r"</?\w[^<>]*>")
_YES_OR_NO = {"YES": "yes", "NO": "no", "1": "yes", "0": "no"}


def _is_squad(record: Record) -> bool:
    by_article = dig(record, "paragraphs", 0, "qas") is not None
    return by_article or dig(record, "answers", "answer_start") is not None


def _squad(table: Table) -> Convert:
    def convert(record: Record, row: int) -> Iterator[Record]:
        questions = [
            members(question)
            | present(context=dig(paragraph, "context"), title=record.get("title"))
            for paragraph in items(record.get("paragraphs"))
            for question in items(dig(paragraph, "qas"))
        ]
        for question in questions if "paragraphs" in record else [record]:
            answers = question.get("answers")
            texts = items(dig(answers, "text")) or [dig(a, "text") for a in items(answers)]
            if not texts and (question.get("is_impossible") or dig(answers, "text") == []):
                table.notes.add(f"Questions with no answer got the reference {UNANSWERABLE!r}")
                texts = [UNANSWERABLE]
            yield without(question, "plausible_answers") | {"answers": _distinct(texts)}

    return convert


def _hotpotqa(record: Record) -> Record:
    context = record.get("context")
    if isinstance(context, str):
        context = parse_nested(context) or context
    if isinstance(context, dict):
        titles, texts = items(context.get("title")), items(context.get("sentences"))
        context = [list(pair) for pair in zip(titles, texts, strict=False)]
    if isinstance(dig(context, 0, 1), list):
        context = [f"{dig(p, 0)}: {''.join(map(str, items(dig(p, 1))))}" for p in items(context)]
    return record | {"context": context}


def _is_natural_questions(record: Record) -> bool:
    documents = ("document_text", "document_tokens", "document")
    return "annotations" in record and any(name in record for name in documents)


def _natural_questions(table: Table) -> Convert:
    def convert(record: Record, row: int) -> Iterator[Record]:
        tokens, annotations = _tokens(record), _by_rows(record.get("annotations"))
        passages = _distinct([_span(dig(a, "long_answer"), tokens) for a in annotations])
        short = _distinct([_short_answer(annotation, tokens) for annotation in annotations])
        if not short and not passages:
            table.notes.add("Questions for which no annotator found an answer were left out", row)
            return
        if not short:
            table.notes.add("Questions with no short answer got the long one as a reference", row)
        yield {
            "task_id": record.get("example_id", record.get("id")),
            "input_text": record.get("question_text") or dig(record, "question", "text"),
            "references": short or passages,
            "context": passages[0] if short and passages else "",
            **present(document_url=record.get("document_url") or dig(record, "document", "url")),
        }

    return convert


def _tokens(record: Record) -> list[Any]:
    if isinstance(text := record.get("document_text"), str):
        return text.split(" ")
    listed = [dig(token, "token") for token in items(record.get("document_tokens"))]
    return listed or items(dig(record, "document", "tokens", "token"))


def _by_rows(value: Any) -> list[Any]:
    """Hugging Face stores a list of objects as an object of lists."""
    if not isinstance(value, dict):
        return items(value)
    return [
        dict(zip(value, cells, strict=True))
        for cells in zip(*map(items, value.values()), strict=False)
    ]


def _span(span: Any, tokens: list[Any]) -> str:
    start, end = dig(span, "start_token"), dig(span, "end_token")
    if not isinstance(start, int) or not isinstance(end, int) or start < 0:
        return ""
    return " ".join(t for t in map(str, tokens[start:end]) if not _TAG.fullmatch(t))


def _short_answer(annotation: Any, tokens: list[Any]) -> str:
    """One annotator's spans make one answer together, as a list of names does."""
    spans = _by_rows(dig(annotation, "short_answers"))
    said = ", ".join(str(dig(span, "text") or _span(span, tokens)) for span in spans)
    return said or _YES_OR_NO.get(str(dig(annotation, "yes_no_answer")), "")


def _distinct(texts: list[Any]) -> list[str]:
    return list(dict.fromkeys(text for text in texts if text and isinstance(text, str)))


LAYOUTS = (
    Layout("SQuAD", _is_squad, _squad),
    Layout("HotpotQA", lambda r: "supporting_facts" in r and "context" in r, each(_hotpotqa)),
    Layout("Natural Questions", _is_natural_questions, _natural_questions),
)
