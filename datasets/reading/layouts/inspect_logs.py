"""Inspect's logs. Each epoch is a run."""

from collections.abc import Iterator
from typing import Any

from ..cells import dig, items, members
from ..faults import BadFile
from ..messages import content_text, question_text, status_of
from ..tables import Record, Table
from .layout import Convert, Layout, present, verdict

_GRADES = {"C": 1, "I": 0, "N": 0}  # correct, incorrect, no answer: never an option's letter
_ATTACHMENT = "attachment://"


def require_samples(table: Table, head: list[Record]) -> None:
    if not head and "eval" in table.around and not any(True for _ in table.records()):
        raise BadFile(
            "this Inspect log holds no samples. Run the evaluation again without --no-log-samples."
        )


def _converter(table: Table) -> Convert:
    def convert(sample: Record, row: int) -> Iterator[Record]:
        reply = dig(sample, "output", "choices", 0)
        response = content_text(_attached(dig(reply, "message", "content"), sample))
        error = dig(sample, "error", "message") or sample.get("error")
        seconds = dig(sample, "output", "time") or sample.get("total_time")
        scores = {name: dig(s, "value") for name, s in members(sample.get("scores")).items()}
        grade = next(iter(scores.values()), None)
        yield {
            "task_id": sample.get("id"),
            "input_text": _attached(question_text(sample.get("input")), sample),
            "expected_output": sample.get("target"),
            "response": None if error else response,
            "status": "failed" if error or not reply else status_of(dig(reply, "stop_reason")),
            "run": f"epoch {sample.get('epoch', 1)}",
            **present(
                choices=sample.get("choices"),
                metadata=sample.get("metadata"),
                model=dig(table.around, "eval", "model") or dig(sample, "output", "model"),
                prompt_tokens=dig(sample, "output", "usage", "input_tokens"),
                completion_tokens=dig(sample, "output", "usage", "output_tokens"),
                latency_ms=seconds * 1000 if isinstance(seconds, int | float) else None,
                error=error,
                source_scores=scores,
            ),
            **verdict("Inspect", _GRADES.get(grade) if isinstance(grade, str) else grade),
        }

    return convert


def _attached(value: Any, sample: Record) -> Any:
    """Long texts are stored once, and referred to by their hash."""
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return dig(sample, "attachments", value.removeprefix(_ATTACHMENT))
    if items(value):
        return [
            part | {"text": _attached(part["text"], sample)} if dig(part, "text") else part
            for part in value
        ]
    return value


LAYOUT = Layout(
    "Inspect log",
    lambda record: (
        {"epoch", "input", "target"} <= record.keys()
        and ("messages" in record or isinstance(record.get("output"), dict))
    ),
    _converter,
    {"run": "run"},
)
