"""OpenAI's Batch files. The output has ids and responses; the dataset has the rest."""

from typing import Any

from ..cells import dig, items
from ..messages import content_text, question_text, status_of
from ..tables import Record
from .layout import Layout, each, present


def _output(line: Record) -> Record:
    body, code = dig(line, "response", "body"), dig(line, "response", "status_code")
    error = line.get("error") or dig(body, "error")
    if not error and code not in (200, "200", None):
        error = f"HTTP status {code}"
    text, finish = _reply(body)
    return {
        "task_id": line.get("custom_id"),
        "response": None if error else text,
        "status": "failed" if error else status_of(finish),
        **present(
            model=dig(body, "model"),
            prompt_tokens=dig(body, "usage", "prompt_tokens") or dig(body, "usage", "input_tokens"),
            completion_tokens=dig(body, "usage", "completion_tokens")
            or dig(body, "usage", "output_tokens"),
            error=dig(error, "message") or error,
        ),
    }


def _reply(body: Any) -> tuple[Any, Any]:
    """The text and why it ended, from Chat Completions, Completions or Responses."""
    if choice := dig(body, "choices", 0):
        text = content_text(dig(choice, "message", "content"))
        if text is None:
            text = dig(choice, "message", "refusal") or dig(choice, "text")
        return text, dig(choice, "finish_reason")
    parts = [
        dig(part, "text") or dig(part, "refusal") or ""
        for item in items(dig(body, "output"))
        if dig(item, "type") == "message"
        for part in items(dig(item, "content"))
    ]
    return content_text(parts) if parts else None, dig(body, "incomplete_details", "reason")


def _request(line: Record) -> Record:
    asked = (
        dig(line, "body", "messages") or dig(line, "body", "input") or dig(line, "body", "prompt")
    )
    return {"task_id": line.get("custom_id"), "input_text": question_text(asked)}


def _is_output(record: Record) -> bool:
    reply = record.get("response")
    in_reply = isinstance(reply, dict) and ("body" in reply or "status_code" in reply)
    return "custom_id" in record and (
        in_reply or (not reply and isinstance(record.get("error"), dict))
    )


LAYOUTS = (
    Layout("OpenAI Batch output", _is_output, each(_output)),
    Layout(
        "OpenAI Batch input",
        lambda record: record.keys() == {"custom_id", "method", "url", "body"},
        each(_request),
    ),
)
