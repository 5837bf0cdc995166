"""promptfoo's JSON and JSON Lines output. Each pair of a provider and a prompt is a run."""

import re
from collections.abc import Iterator
from typing import Any

from ..cells import dig, is_blank, items, members
from ..fields import column_for
from ..literals import parse_nested
from ..messages import is_chat, last_said, status_of
from ..tables import Record, Table
from .assertions import as_json, assertion_in, reference_in
from .layout import Layout, each, present, verdict

_CALL_FAILED = 2  # failureReason; `error` also holds the message of a failed assertion
_LONGEST_LABEL = 40
_SIGNED_THINKING = re.compile(
    r"(?:Thinking: .*?\nSignature: [^\n]*\n\n|Redacted Thinking: [^\n]*\n\n)++", re.DOTALL
)
_MUSING = re.compile(
    r"\b(?:hmm+|wait|maybe|perhaps|let me|let's|okay|the user|I(?:'ll| think| should| need| will|"
    r" recall| remember| believe| guess))\b|^(?:but|so|alternatively|actually)\b|\?\s",
    re.IGNORECASE,
)
_FROM_VARIABLES = ("task_id", "choices", "context", "category", "messages", "contexts")


class _Results:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._prompts: dict[str, str] = {}
        self._runs: dict[str, str] = {}
        self._questions: dict[str, Any] = {}

    def __call__(self, result: Record, row: int) -> Iterator[Record]:
        variables = members(result.get("vars") or dig(result, "testCase", "vars"))
        output = dig(result, "response", "output")
        thinking, output = _without_thinking(output) if isinstance(output, str) else ("", output)
        if thinking:
            self._table.notes.add(
                "`Thinking: …` before an answer was kept apart, as reasoning", row
            )
        broke = result.get("failureReason") == _CALL_FAILED
        failed = output is None or (broke and is_blank(output))
        reference = column_for("expected_output", variables) or column_for("references", variables)
        asserted = _asserted(result, variables)
        usage = dig(result, "response", "tokenUsage") or result.get("tokenUsage")
        provider = dig(result, "provider", "label") or dig(result, "provider", "id")
        yield {
            "input_text": self._question(result, variables, reference, asserted),
            "expected_output": variables.get(reference or "") if asserted is None else asserted,
            "response": output if not isinstance(output, dict | list) else as_json(output),
            "status": "failed" if failed else status_of(dig(result, "response", "finishReason")),
            "run": self._run(result, str(provider or result.get("provider") or "provider")),
            **present(
                **{f: variables.get(column_for(f, variables) or "") for f in _FROM_VARIABLES},
                metadata=dig(result, "testCase", "metadata"),
                model=provider,
                reasoning=thinking,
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
            # A system prompt alone is part of what is being tried, and differs between runs.
            prompt = chat if last_said(chat, "assistant") else last_said(chat, "user")
        if not variables:
            return prompt
        self._table.notes.add("No variable names the question, so it is each test's first prompt")
        return self._questions.setdefault(as_json(variables), prompt)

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


def _asserted(result: Record, variables: Record) -> Any:
    parts = items(dig(result, "gradingResult", "componentResults"))
    graded = [dig(part, "assertion") for part in parts]
    return reference_in(items(dig(result, "testCase", "assert")) or graded, variables)


def _without_thinking(output: str) -> tuple[str, str]:
    """The reasoning and the answer. Only a blank line parts them, and either may have others."""
    if signed := _SIGNED_THINKING.match(output):
        return signed[0].strip(), output[signed.end() :]
    if not output.startswith("Thinking: "):
        return "", output
    thinking, gap, answer = output.partition("\n\n\n")
    if gap:
        return thinking, answer.lstrip("\n")
    first, *rest = output.split("\n\n")
    end = max((at for at, part in enumerate(rest[:-1], 1) if _MUSING.search(part)), default=0)
    return "\n\n".join([first, *rest[:end]]), "\n\n".join(rest[end:])


def _test(record: Record) -> Record:
    """A row of a CSV file of tests: variables, and assertions in `__expected` columns."""
    variables = {name: value for name, value in record.items() if not name.startswith("__")}
    written = {name: cell for name, cell in record.items() if name.startswith("__expected")}
    assertions = [assertion_in(str(cell)) for cell in written.values() if not is_blank(cell)]
    if len(variables) == 1 and not column_for("input_text", variables):
        variables = {"input_text": next(iter(variables.values()))}
    own = {
        name.removeprefix("__").replace(":", "."): record[name]
        for name in record
        if name[:2] == "__"
    }
    cells = {name: cell for name, cell in own.items() if not name.startswith("expected")}
    if "providerOutput" in cells:
        cells["response"] = cells.pop("providerOutput")
    reference = reference_in(assertions, variables)
    return variables | cells | {"expected_output": reference, "assertions": assertions}


LAYOUTS = (
    Layout(
        "promptfoo results",
        lambda record: (
            isinstance(record.get("prompt"), dict)
            and any(name in record for name in ("vars", "testCase", "gradingResult"))
        ),
        _Results,
        {"run": "run"},
    ),
    Layout("promptfoo tests", lambda r: any(n.startswith("__expected") for n in r), each(_test)),
)
