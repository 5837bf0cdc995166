"""Inspect's logs. Each epoch is one sample of the run."""

from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from ..cells import dig, items, members
from ..faults import BadFile
from ..messages import content_text, status_of
from ..references import AND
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
        content = content_text(_attached(dig(reply, "message", "content"), sample))
        response = _attached(dig(sample, "output", "completion"), sample) or content
        target, options = sample.get("target"), items(sample.get("choices"))
        if options and isinstance(target, list) and set(map(str, target)) <= set(LETTERS):
            target = AND.join(target)
        error = dig(sample, "error", "message") or sample.get("error")
        seconds = dig(sample, "output", "time") or sample.get("total_time")
        scores = {name: dig(s, "value") for name, s in members(sample.get("scores")).items()}
        grade = next(iter(scores.values()), None)
        yield {
            "task_id": sample.get("id"),
            "input_text": _attached(sample.get("input"), sample),
            "expected_output": target,
            "response": None if error else response,
            "status": "failed"
            if error or not (reply or response)
            else status_of(dig(reply, "stop_reason")),
            "sample": f"epoch {sample.get('epoch', 1)}",
            **present(
                choices=options,
                steps=_attached(_steps(items(sample.get("messages"))), sample),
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
    if isinstance(value, dict):
        return {name: _attached(part, sample) for name, part in value.items()}
    return [_attached(part, sample) for part in value] if isinstance(value, list) else value


def _steps(messages: list[Any]) -> list[Any]:
    """What lies between the user's last turn and the closing reply."""
    asked = [at for at, message in enumerate(messages) if dig(message, "role") == "user"]
    after = messages[asked[-1] + 1 :] if asked else []
    return after[:-1] if dig(after, -1, "role") == "assistant" else after


LAYOUT = Layout(
    "Inspect log",
    lambda record: (
        {"epoch", "input", "target"} <= record.keys()
        and ("messages" in record or isinstance(record.get("output"), dict))
    ),
    _converter,
    {"sample": "sample"},
    counts_rows=True,
)
