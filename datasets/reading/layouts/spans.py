"""OpenTelemetry's spans as OTLP, a console or Phoenix write them, with attributes nested."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..cells import dig, is_blank, items, members
from ..literals import opened
from ..tables import Record

# OpenInference wraps each item of a list in its kind: `documents.0.document.content`.
_WRAPPERS = ("message", "message_content", "tool_call", "document")


class Span(NamedTuple):
    trace: str
    id: str
    is_root: bool
    start: str  # it sorts as the times do
    error: str
    attributes: Record
    events: list[tuple[str, Record]]


def is_span(record: Record) -> bool:
    return (
        "resourceSpans" in record
        or "scopeSpans" in record
        or (
            bool(_first(record, "traceId", "trace_id", "context.trace_id"))
            and any(name.startswith("attributes") for name in record)
        )
    )


def spans_in(record: Record) -> Iterator[Span]:
    if "resourceSpans" in record or "scopeSpans" in record:
        for resource in items(record.get("resourceSpans")) or [record]:
            for scope in items(dig(resource, "scopeSpans")):
                yield from (_span(members(span)) for span in items(dig(scope, "spans")))
    else:
        yield _span(record)


def _span(span: Record) -> Span:
    columns = {n[11:]: value for n, value in span.items() if n.startswith("attributes.")}
    status = str(_first(span, "status.code", "status.status_code", "status_code"))
    cause = _first(span, "status.message", "status.description", "status_message") or "error"
    return Span(
        trace=str(_first(span, "traceId", "trace_id", "context.trace_id")),
        id=str(_first(span, "spanId", "span_id", "context.span_id")),
        is_root=not _first(span, "parentSpanId", "parent_span_id", "parent_id"),
        start=str(_first(span, "startTimeUnixNano", "start_time") or "").zfill(40),
        error=str(cause) if status == "2" or status.endswith("ERROR") else "",
        attributes=_nested(_attributes(span.get("attributes")) | columns),
        events=[
            (str(dig(event, "name")), _nested(_attributes(dig(event, "attributes"))))
            for event in items(opened(span.get("events")))
        ],
    )


def _first(record: Record, *names: str) -> Any:
    found = (record.get(name, dig(record, *name.split("."))) for name in names)
    return next((value for value in found if not is_blank(value)), None)


def _attributes(given: Any) -> Record:
    if isinstance(given, list):
        return {str(dig(pair, "key")): _value(dig(pair, "value")) for pair in given}
    return members(opened(given))


def _value(typed: Any) -> Any:
    """OTLP names each value's type."""
    kind, value = next(iter(members(typed).items()), ("", None))
    if kind == "arrayValue":
        return [_value(item) for item in items(dig(value, "values"))]
    return _attributes(items(dig(value, "values"))) if kind == "kvlistValue" else value


def _nested(attributes: Record) -> Record:
    tree: Record = {}
    for path, value in _leaves(attributes, ()):
        branch = tree
        for step in path[:-1]:
            if not isinstance(branch.get(step), dict):
                branch[step] = {}
            branch = branch[step]
        branch.setdefault(path[-1], value)
    return members(_with_lists(tree))


def _leaves(attributes: Record, start: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, value in attributes.items():
        path = start
        for step in str(name).split("."):
            if not (step in _WRAPPERS and path and path[-1].isdecimal()):
                path = (*path, step)
        if path[-1:] in (("input_messages",), ("output_messages",), ("documents",)):
            value = opened(value)  # Phoenix's CSV has these lists as text
        if path[:1] == ("gen_ai",) and isinstance(value, list):
            yield path, value
        elif isinstance(value, dict):
            yield from _leaves(value, path)
        elif isinstance(value, list):
            yield from _leaves({str(n): item for n, item in enumerate(value)}, path)
        elif path and not is_blank(value):
            yield path, value


def _with_lists(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    if tree and all(key.isdecimal() for key in tree):
        return [_with_lists(tree[key]) for key in sorted(tree, key=int)]
    return {key: _with_lists(value) for key, value in tree.items()}
