"""Traces in OpenTelemetry's GenAI convention or OpenInference's. Each question asked is a row."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..cells import dig, is_blank, items, members
from ..faults import BadFile, BadRow
from ..fields import column_for
from ..literals import opened
from ..messages import content_text, is_chat, last_said, status_of
from ..tables import Record, Records
from .layout import Layout, each, present
from .spans import Span, is_span, spans_in

_PATHS = {
    "asked": "gen_ai.input.messages llm.input_messages gen_ai.prompt",
    "said": "gen_ai.output.messages llm.output_messages gen_ai.completion",
    "instructions": "gen_ai.system_instructions",
    "passages": "retrieval.documents gen_ai.retrieval.documents",
    "finish": "gen_ai.response.finish_reasons llm.finish_reason",
    "model": "gen_ai.response.model gen_ai.request.model llm.model_name",
    "prompt_tokens": "gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens llm.token_count.prompt",
    "completion_tokens": "gen_ai.usage.output_tokens gen_ai.usage.completion_tokens "
    "llm.token_count.completion",
    "session": "gen_ai.conversation.id session.id",
    "user_id": "user.id",
    "metadata": "metadata",
}
_AS_THEY_ARE = ("model", "prompt_tokens", "completion_tokens", "session", "user_id", "metadata")


@dataclass
class _Trace:
    row: int
    outer: Record = field(default_factory=dict)  # what the application was asked, and answered
    calls: dict[Any, tuple[Span, Record]] = field(default_factory=dict)  # the last, by question
    passages: list[Any] = field(default_factory=list)

    def add(self, span: Span) -> None:
        found = {name: _at(span.attributes, paths) for name, paths in _PATHS.items()}
        self.passages += items(opened(found["passages"]))
        if call := _call(span, found):
            question = last_said(call["messages"], "user")
            if question not in self.calls or self.calls[question][0].start <= span.start:
                self.calls[question] = (span._replace(attributes={}, events=[]), call)
        elif span.is_root and not found["passages"]:
            self.outer = _outer(span, found)

    def rows(self, trace: str) -> Iterator[Record]:
        """The application's own question and answer come first: a prompt has passages in it."""
        calls = sorted(self.calls.values(), key=lambda pair: pair[0].start)
        if self.outer:
            found = self.calls.get(self.outer["input_text"]) or next(reversed(calls), None)
            cells = [("", (found[1] if found else {}) | self.outer)]
        else:
            cells = [(f"-{span.id}" if len(calls) > 1 else "", call) for span, call in calls]
        for ending, row in cells:
            yield {"task_id": trace + ending, **row, **present(contexts=self.passages)}


def _gather(records: Records) -> Records:
    traces: dict[str, _Trace] = {}
    for row, record in records:
        try:
            if isinstance(record, BadRow):
                raise record
            for span in spans_in(record):
                traces.setdefault(span.trace, _Trace(row)).add(span)
        except BadRow as fault:
            yield row, fault
    if not any(trace.outer or trace.calls for trace in traces.values()):
        raise BadFile(
            "no span of these traces holds a question. Turn on the capture of message content."
        )
    for name, trace in traces.items():
        yield from ((trace.row, cells) for cells in trace.rows(name))


def _at(attributes: Record, paths: str) -> Any:
    found = (dig(attributes, *path.split(".")) for path in paths.split())
    return next((value for value in found if not is_blank(value)), None)


def _call(span: Span, found: Record) -> Record | None:
    asked, said = _chat(found["asked"], "user"), _chat(found["said"], "assistant")[:1]
    if not asked:
        asked, said = _in_events(span)
    if not asked:
        return None
    if instructions := opened(found["instructions"]):
        asked = [{"role": "system", "content": instructions}, *asked]
    finish = dig(said, 0, "finish_reason") or dig(found, "finish", 0) or found["finish"]
    reply = last_said(said, "assistant")
    return {
        "messages": [*asked, *said],
        "response": reply,
        "status": "failed" if span.error and not reply else status_of(finish),
        **present(error=span.error, **{name: found[name] for name in _AS_THEY_ARE}),
    }


def _chat(value: Any, role: str) -> list[Any]:
    value = opened(value)
    if isinstance(value, str):
        return [{"role": role, "content": value}]
    return [{"role": role} | members(message) for message in items(value)]


def _in_events(span: Span) -> tuple[list[Any], list[Any]]:
    """Until version 1.36, the convention put each message in an event."""
    asked, said = [], []
    for name, about in span.events:
        asked += _chat(_at(about, _PATHS["asked"]), "user")
        said += _chat(_at(about, _PATHS["said"]), "assistant")
        if name == "gen_ai.choice":
            message = opened(about.get("message", about.get("content")))
            said += _chat([message] if isinstance(message, dict) else message, "assistant")
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            asked.append({"role": name.split(".")[1], "content": about.get("content")})
    return asked, said[:1]


def _outer(span: Span, found: Record) -> Record:
    question = _text(dig(span.attributes, "input", "value"), "input_text", "user")
    if not question:
        return {}
    response = _text(dig(span.attributes, "output", "value"), "response", "assistant")
    about = present(error=span.error, **{name: found[name] for name in _AS_THEY_ARE})
    return {"input_text": question, **present(response=response), **about}


def _text(value: Any, name: str, role: str) -> str | None:
    value = opened(value)
    if isinstance(value, dict):
        others = (key for key in ("messages", "answer", "result", "content") if key in value)
        value = value.get(column_for(name, value) or next(others, ""))
    value = last_said(value, role) if is_chat(value) else content_text(value)
    return value if isinstance(value, str) else None


LAYOUT = Layout(
    "OpenTelemetry traces",
    is_span,
    each(lambda cells: {"response": None, **cells}),
    gather=_gather,
)
