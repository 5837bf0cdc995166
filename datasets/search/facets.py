"""What tasks are filtered by."""

from collections.abc import Iterator
from functools import lru_cache

from capbench_site.core.canonical import digest
from datasets.tasks.state import QualityFlag, TaskState

BLANK = "(none)"
FACETS = {
    "source": "Source",
    "category": "Category",
    "subcategory": "Subcategory",
    "kind": "Kind",
    "flag": "Task note",
}


@lru_cache(maxsize=4096)
def facet_mark(facet: str, value: str | int) -> str:
    return f"§{digest([facet, value])[:12]}"


def facets_of(task: TaskState) -> Iterator[tuple[str, str]]:
    yield "source", task.source_dataset or BLANK
    yield "category", task.category or BLANK
    yield "subcategory", task.subcategory or BLANK
    yield "kind", "multiple_choice" if task.choices else "free_text"
    if task.earlier_turns:
        yield "kind", "conversation"
    if task.is_open:
        yield "kind", "no_reference"
    yield "flag", "any" if task.quality_flags else "none"
    for name, mark in task.quality_flags.items():
        graded = name == QualityFlag.SOURCE_ANSWER_CONFIDENCE
        yield "flag", f"{mark['value']}_confidence" if graded else name
