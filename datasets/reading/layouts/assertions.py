"""The reference that promptfoo's assertions hold."""

import json
import re
from typing import Any

from ..cells import dig, is_blank, items
from ..references import AND
from ..tables import Record

# Assertions whose value is an answer, the most exact first. Rubrics, patterns and code are not.
_ANSWERS = """equals factuality model-graded-factuality similar icontains contains icontains-any
    contains-any starts-with levenshtein rouge-n bleu contains-all icontains-all""".split()
_OTHER_KINDS = (
    r"(?:is|contains|context|model-graded|perplexity)-[a-z-]+|answer-relevance|classifier|cost|"
    r"eval|file|fn|g-eval|gleu|grade|javascript|latency|llm-rubric|meteor|moderation|perplexity|"
    r"python|regex|ruby|webhook|word-count"
)
_WRITTEN = re.compile(
    rf"((?:not-)?(?:{'|'.join(_ANSWERS)}|{_OTHER_KINDS}))(?:\([\d.]+\))?(?::(.*))?", re.DOTALL
)


def assertion_in(cell: str) -> Record:
    """A cell of a test file: `icontains: Danube`, or just the answer."""
    found = _WRITTEN.fullmatch(cell)
    if not found or (found[2] is None and "-" not in found[1]):  # `python` alone is an answer
        return {"type": "equals", "value": cell}
    return {"type": found[1], "value": (found[2] or "").strip()}


def reference_in(assertions: list[Any], variables: Record) -> Any:
    assertions = [inner for outer in assertions for inner in items(dig(outer, "assert")) or [outer]]
    for kind in _ANSWERS:
        values = [
            _filled_in(dig(a, "value"), variables) for a in assertions if dig(a, "type") == kind
        ]
        if not (values := [value for value in values if not is_blank(value)]):
            continue
        if kind.endswith(("-any", "-all")):
            values = [[p.strip() for p in v.split(",")] if type(v) is str else v for v in values]
        if kind.endswith("-all") or (kind.endswith("contains") and len(values) > 1):
            return AND.join(str(part) for value in values for part in items(value) or [value])
        return as_json(values[0]) if isinstance(values[0], dict) else values[0]
    return None


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _filled_in(value: Any, variables: Record) -> Any:
    """An assertion's value may name a variable. Any other template or file is out of reach."""
    if isinstance(value, list):
        return [
            part for part in (_filled_in(part, variables) for part in value) if part is not None
        ]
    if not isinstance(value, str):
        return value
    for name, content in variables.items():
        for spelling in (f"{{{{{name}}}}}", f"{{{{ {name} }}}}"):
            if value == spelling:
                return content
            value = value.replace(spelling, str(content))
    return None if "{{" in value or value.startswith("file://") else value
