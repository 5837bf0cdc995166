"""What a task can be found by: its words, and its facets."""

import re
import unicodedata
from collections.abc import Iterator

from datasets.tasks.state import QualityFlag, TaskState

BLANK = "(none)"
FACETS = {
    "source": "Source",
    "category": "Category",
    "subcategory": "Subcategory",
    "kind": "Kind",
    "flag": "Quality flag",
}
FACET_MARK = b"\x01"  # no word starts with it

# Scripts that are written without spaces are found by their single characters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]{{1,40}}")
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def facet_term(facet: str, value: str) -> str:
    return f"{FACET_MARK.decode()}{facet}={value[:200]}"


def terms_of(task: TaskState) -> set[str]:
    texts = (
        *(task.task_id, task.input_text, task.facts, *task.choices),
        *(() if task.choices else task.accepted + task.incorrect_references),
        *(mark["reason"] for mark in task.quality_flags.values()),
    )
    return {*words_of(" ".join(texts)), *(facet_term(*facet) for facet in _facets_of(task))}


def _facets_of(task: TaskState) -> Iterator[tuple[str, str]]:
    yield "source", task.source_dataset or BLANK
    yield "category", task.category or BLANK
    yield "subcategory", task.subcategory or BLANK
    yield "kind", "multiple_choice" if task.choices else "free_text"
    yield "flag", "any" if task.quality_flags else "none"
    for name, mark in task.quality_flags.items():
        graded = name == QualityFlag.SOURCE_ANSWER_CONFIDENCE
        yield "flag", f"{mark['value']}_confidence" if graded else name
