"""Closed-book benchmarks in their published layouts."""

from string import ascii_uppercase as LETTERS

from ..cells import dig, items
from ..fields import bare
from ..literals import looks_like_list
from ..tables import Record
from .layout import Layout, each, without

_EVIDENCE = ("EntityPages", "SearchResults", "entity_pages", "search_results")


def _arc(record: Record) -> Record:
    question = record.get("question")
    if not isinstance(question, dict):
        return record
    return record | {"question": question.get("stem"), "choices": question.get("choices")}


def _is_triviaqa(record: Record) -> bool:
    return (dig(record, "Answer", "Aliases") or dig(record, "answer", "aliases")) is not None


def _is_truthfulqa(record: Record) -> bool:
    return {"bestanswer", "correctanswers"} <= set(map(bare, record))


def _truthfulqa(record: Record) -> Record:
    cells = dict(record)
    best = next((value for name, value in record.items() if bare(name) == "bestanswer"), None)
    for name, value in record.items():
        if bare(name) not in ("correctanswers", "incorrectanswers"):
            continue
        if isinstance(value, str) and not (looks_like_list(value) and value.endswith("]")):
            cells[name] = value = [answer.strip() for answer in value.split(";")]
        if bare(name) == "correctanswers" and isinstance(value, list) and best not in value:
            cells[name] = [best, *value]
    return cells


def _truthfulqa_options(record: Record) -> Record:
    targets = record.get("mc1_targets")
    options, marks = items(dig(targets, "choices")), items(dig(targets, "labels"))
    if isinstance(targets, dict) and not options:
        options, marks = list(targets), list(targets.values())
    key = next((letter for letter, mark in zip(LETTERS, marks, strict=False) if mark == 1), None)
    rest = without(record, "mc0_targets", "mc1_targets", "mc2_targets")
    return rest | {"choices": options, "expected_output": key}


LAYOUTS = (
    Layout("ARC", lambda record: dig(record, "question", "stem") is not None, each(_arc)),
    # Its evidence runs to megabytes a question, and a closed-book task has no use for it.
    Layout("TriviaQA", _is_triviaqa, each(lambda record: without(record, *_EVIDENCE))),
    Layout("TruthfulQA", _is_truthfulqa, each(_truthfulqa)),
    Layout("TruthfulQA", lambda record: "mc1_targets" in record, each(_truthfulqa_options)),
)
