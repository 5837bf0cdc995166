"""A row's response, whether the call behind it worked, and what it cost."""

import math
from typing import Any

from .cells import Cells, dig, is_blank
from .conversations import Asked
from .faults import BadRow
from .messages import content_text, is_chat, is_reply, last_said, messages_of, status_of
from .tables import Record

STATUSES = ("ok", "failed", "truncated", "filtered")
USAGE = {
    "prompt_tokens": "prompt_tokens",
    "input_tokens": "prompt_tokens",
    "completion_tokens": "completion_tokens",
    "output_tokens": "completion_tokens",
    "latency_ms": "latency_ms",
}
OF_THE_RUN = frozenset(
    {*USAGE, "model", "error", "finish_reason", "source_tool", "source_verdict", "source_scores"}
)

_TEXT_PATHS: tuple[tuple[str | int, ...], ...] = (
    ("choices", 0, "message", "content"),
    ("choices", 0, "text"),
    ("message", "content"),
    ("content",),
    ("text",),
    ("generated_text",),
)


def read_response(record: Record, column: str, cells: Cells) -> tuple[str | None, str]:
    value = record.get(column)
    if type(value) is not str:
        value = _unwrap(value)
    response = None if value is None else cells.text(value)
    status = record.get("status")
    if status not in ("truncated", "filtered"):
        status = status_of(record["finish_reason"]) if "finish_reason" in record else "ok"
    if response and not response.isspace():
        # Beside a response, "failed" is somebody's grade. The row must stay in the rates.
        return response, status
    if status != "ok":
        return (response or "", status) if status == "truncated" else (None, status)
    if _call_failed(record):
        return None, "failed"
    if column not in record:
        raise BadRow(f"there is no response: the row lacks {column!r}.")
    if response is None:
        cells.note("A null response was taken as a failed call, which is not scored")
        return None, "failed"
    return response, "ok"


def closing_response(record: Record, asked: Asked, cells: Cells) -> tuple[str | None, str]:
    """The response of a row that has it only as the last of its messages."""
    if not asked.after and not _call_failed(record):
        raise BadRow("there is no response: the messages end with the user's turn.")
    if asked.after and asked.reply is None:
        cells.note("Messages that end in a tool's call or result were taken as a failed call")
        return None, "failed"
    return read_response({**record, "": asked.reply}, "", cells)


def tidy_usage(extra: Record) -> None:
    """Token counts and latency become numbers under one name, whatever the format."""
    for name in [name for name in USAGE if name in extra]:
        value = extra.pop(name)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if 0 <= number < 2**31:
            extra[USAGE[name]] = round(number)
        elif not is_blank(value):
            extra[f"{name}_as_written"] = value


def _call_failed(record: Record) -> bool:
    return (
        record.get("status") in ("failed", "error", "timeout")
        or record.get("verdict") == "unscored"
        or str(record.get("error") or "").strip().lower() not in ("", "none", "false", "0", "nan")
    )


def _unwrap(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return None
    if is_chat(value):
        return last_said(value, "assistant")
    if isinstance(value, list):
        if dig(value, 0, "type"):
            return content_text(value)
        if len(value) > 1 and all(isinstance(part, str) for part in value):
            raise BadRow(
                f"the response is a list of {len(value)} texts. "
                "Name the one to use, as in --map response=COLUMN.0."
            )
        return value if len(value) > 1 else _unwrap(value[0]) if value else ""
    if isinstance(value, dict):
        if is_reply(value):
            return messages_of([value])[-1]["content"]
        for path in _TEXT_PATHS:
            if isinstance(found := dig(value, *path), str | list):
                return content_text(found)
        if value.get("error"):
            return None
    return value
