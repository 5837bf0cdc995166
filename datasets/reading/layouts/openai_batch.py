"""OpenAI's Batch files. The output has ids and responses; the dataset has the rest."""

from ..cells import dig
from ..completions import Completion, read_completion
from ..tables import Record
from .layout import Layout, each, present


def _output(line: Record) -> Record:
    body, code = dig(line, "response", "body"), dig(line, "response", "status_code")
    error = line.get("error") or dig(body, "error")
    if not error and code not in (200, "200", None):
        error = f"HTTP status {code}"
    reply = read_completion(body) or Completion(None, "failed")
    return {
        "task_id": line.get("custom_id"),
        "response": None if error or reply.status == "failed" else reply.text,
        "status": "failed" if error else reply.status,
        **present(
            model=dig(body, "model"),
            prompt_tokens=reply.prompt_tokens,
            completion_tokens=reply.completion_tokens,
            error=dig(error, "message") or error or reply.error,
        ),
    }


def _request(line: Record) -> Record:
    asked = (
        dig(line, "body", "messages") or dig(line, "body", "input") or dig(line, "body", "prompt")
    )
    return {"task_id": line.get("custom_id"), "input_text": asked}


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
