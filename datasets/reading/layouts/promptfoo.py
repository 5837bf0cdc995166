"""promptfoo's JSON and JSON Lines output. Each pair of a provider and a prompt is a run."""

import json
from collections.abc import Iterator
from typing import Any

from ..cells import dig, is_blank, items, members
from ..fields import column_for
from ..literals import parse_nested
from ..messages import is_chat, last_said, status_of
from ..references import AND
from ..tables import Record, Table
from .layout import Layout, present, verdict

# Assertions whose value is an answer, the most exact first. Rubrics, patterns and code are not.
_ANSWERS: tuple[str, ...] = (
    "equals",
    "factuality",
    "model-graded-factuality",
    "similar",
    "icontains",
    "contains",
)
_ANSWERS += ("icontains-any", "contains-any", "starts-with", "levenshtein", "rouge-n", "bleu")
_ALL_OF = ("contains-all", "icontains-all")
_CALL_FAILED = 2  # failureReason; `error` also holds the message of a failed assertion
_LONGEST_LABEL = 40
_FROM_VARIABLES = ("task_id", "choices", "context", "category")


class _Results:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._prompts: dict[str, str] = {}
        self._runs: dict[str, str] = {}
        self._questions: dict[str, Any] = {}

    def __call__(self, result: Record, row: int) -> Iterator[Record]:
        variables = members(result.get("vars") or dig(result, "testCase", "vars"))
        output = dig(result, "response", "output")
        broke = result.get("failureReason") == _CALL_FAILED
        failed = output is None or (broke and is_blank(output))
        reference = column_for("expected_output", variables) or column_for("references", variables)
        asserted = _asserted(result, variables)
        usage = dig(result, "response", "tokenUsage") or result.get("tokenUsage")
        provider = dig(result, "provider", "label") or dig(result, "provider", "id")
        yield {
            "input_text": self._question(result, variables, reference, asserted),
            "expected_output": variables.get(reference or "") if asserted is None else asserted,
            "response": output if not isinstance(output, dict | list) else _json(output),
            "status": "failed" if failed else status_of(dig(result, "response", "finishReason")),
            "run": self._run(result, str(provider or result.get("provider") or "provider")),
            **present(
                **{f: variables.get(column_for(f, variables) or "") for f in _FROM_VARIABLES},
                metadata=dig(result, "testCase", "metadata"),
                model=provider,
                prompt_label=dig(result, "prompt", "label"),
                prompt_tokens=dig(usage, "prompt"),
                completion_tokens=dig(usage, "completion"),
                latency_ms=result.get("latencyMs"),
                error=result.get("error") if failed else None,
            ),
            **verdict("promptfoo", None if failed or broke else result.get("success")),
            **{f"vars.{name}": value for name, value in variables.items()},
        }

    def _question(
        self, result: Record, variables: Record, reference: str | None, asserted: Any
    ) -> Any:
        """The same for every prompt, so that the runs share their tasks."""
        if name := column_for("input_text", variables):
            return variables[name]
        others = [v for name, v in variables.items() if name != reference and v != asserted]
        if len(others) == 1 and isinstance(others[0], str) and others[0].rstrip().endswith("?"):
            return others[0]
        prompt = dig(result, "prompt", "raw")
        if isinstance(prompt, str) and is_chat(chat := parse_nested(prompt)):
            prompt = last_said(chat, "user")
        if not variables:
            return prompt
        self._table.notes.add("No variable names the question, so it is each test's first prompt")
        return self._questions.setdefault(_json(variables), prompt)

    def _run(self, result: Record, provider: str) -> str:
        label = str(dig(result, "prompt", "label") or dig(result, "prompt", "display") or "")
        identity = label or str(result.get("promptId") or "")
        if identity not in self._prompts:
            tells = 0 < len(label) <= _LONGEST_LABEL and "{{" not in label and "\n" not in label
            self._prompts[identity] = label if tells else f"prompt {len(self._prompts) + 1}"
        name = f"{provider[:120]}, {self._prompts[identity]}"
        column = f"{name}\x1f{result.get('promptIdx')}"
        if column not in self._runs:  # one provider may be listed twice, with other settings
            copies = sum(key.startswith(f"{name}\x1f") for key in self._runs)
            self._runs[column] = f"{name} ({copies + 1})" if copies else name
        return self._runs[column]


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _asserted(result: Record, variables: Record) -> Any:
    graded = [
        dig(part, "assertion") for part in items(dig(result, "gradingResult", "componentResults"))
    ]
    assertions = items(dig(result, "testCase", "assert")) or graded
    assertions = [inner for outer in assertions for inner in items(dig(outer, "assert")) or [outer]]
    for kind in (*_ANSWERS, *_ALL_OF):
        values = [
            _filled_in(dig(a, "value"), variables) for a in assertions if dig(a, "type") == kind
        ]
        values = [value for value in values if not is_blank(value)]
        if not values:
            continue
        if kind in _ALL_OF or (kind.endswith("contains") and len(values) > 1):
            return AND.join(str(part) for value in values for part in items(value) or [value])
        return _json(values[0]) if isinstance(values[0], dict) else values[0]
    return None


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


LAYOUT = Layout(
    "promptfoo results",
    lambda record: (
        isinstance(record.get("prompt"), dict)
        and any(name in record for name in ("vars", "testCase", "gradingResult"))
    ),
    _Results,
    {"run": "run"},
)
