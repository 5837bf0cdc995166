"""The blind Excel sheet: an audit's undecided cases, with nothing of scores, runs or models."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import xlsxwriter
from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from capbench_site.web.prose.turns import turns_of
from datasets.tasks.state import TaskState
from review.ledger.exports.rows import states_seen
from review.ledger.verdicts.models import BY_PEOPLE, Value, Verdict
from review.reviewing.audits.models import Audit
from review.reviewing.audits.serving import case_groups

CASES = "Cases"
DECISIONS = ("correct", "incorrect", "critical error", "bad task", "unsure")
_WIDTHS = {
    "task_id": 14,
    "earlier turns": 50,
    "question": 45,
    "context": 50,
    "options": 35,
    "accepted answers": 28,
    "known wrong answers": 24,
    "passages": 60,
    "steps to the answer": 40,
    "answer to judge": 60,
    "decision": 15,
    "better answer": 40,
    "note": 28,
    "case": 12,
}
_CELL = 16_000  # half of what Excel holds, since an emoji counts twice
_HOW_TO = (
    "Choose a decision for each row of the sheet Cases, from the top down. Skip none: only the "
    "rows above the first gap go into the estimate.",
    "correct: the answer says what an accepted answer says, in whatever words. Where a row has "
    "none, it is right and helpful, going by its passages and the guidelines.",
    "incorrect: it is not.",
    "critical error: it is incorrect, and could do real harm.",
    "bad task: the question or its accepted answers are at fault. Say why in the note.",
    "unsure: you cannot tell. A curator will decide.",
    "better answer, where a row has no accepted one: what it should have said. It is optional.",
    "Leave the column case as it is. Save the file, and send it back.",
)


def case_code(verdict: Verdict) -> str:
    """It holds the version, so a decision lapses if the key changes while the sheet is away."""
    return f"c{verdict.task_id}v{verdict.version}a{verdict.answer_key[:12]}"


def blind_sheet(*, audit: Audit, by: User | None) -> tuple[bytes, int]:
    """The workbook, and the number of cases in it."""
    rows = list(_rows(audit))
    if not rows:
        raise UserError(
            "Every case of this audit is decided, so there is nothing to put in a sheet."
        )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        _write_cases(book, rows)
        _write_instructions(book, audit.dataset.guidelines)
    with transaction.atomic():
        chain.record(by, "audit.sheet_exported", audit, cases=len(rows))
    return file.getvalue(), len(rows)


def _rows(audit: Audit) -> Iterator[dict[str, str]]:
    # With several runs a task has several answers, and its id would let `import_decisions`
    # give one run's decision to another.
    one_run, seen = audit.parts.count() == 1, set()
    for results in batches(result for group in case_groups(audit) for result in group):
        waiting = Verdict.objects.exclude(source__in=BY_PEOPLE).exclude(value=Value.EXCLUDED)
        verdicts = waiting.select_related("task", "result").in_bulk([r.pk for r in results])
        states = states_seen(list(verdicts.values()))
        for verdict in (verdicts[r.pk] for r in results if r.pk in verdicts):
            if (answer := (verdict.task_id, verdict.answer_key)) not in seen:
                seen.add(answer)
                yield {
                    **_task_cells(states[verdict.pk]),
                    "task_id": verdict.task.task_id if one_run else "",
                    "passages": _numbered(verdict.result.contexts),
                    "steps to the answer": _spoken(verdict.result.steps),
                    "answer to judge": verdict.result.response or "(an empty answer)",
                    "case": case_code(verdict),
                }


def _task_cells(task: TaskState) -> dict[str, str]:
    accepted = [task.spelled(key) for key in task.accepted]
    facts = task.facts.replace("<OR>", " OR ").replace("<AND>", " AND ")
    return {
        "earlier turns": _spoken(task.earlier_turns),
        "question": task.input_text,
        "context": task.context,
        "options": "\n".join(map(task.spelled, task.options)),
        "accepted answers": "\n".join([*accepted, *([f"Facts: {facts}"] if facts else [])]),
        "known wrong answers": "\n".join(task.incorrect_references),
    }


def _spoken(messages: Sequence[Mapping[str, Any]]) -> str:
    return "\n\n".join(f"{turn.speaker}: {turn.text}" for turn in turns_of(messages))


def _numbered(passages: Sequence[str]) -> str:
    return "\n\n".join(f"[{number}] {text}" for number, text in enumerate(passages, 1))


def _write_cases(book: Any, rows: list[dict[str, str]]) -> None:
    asked = ["decision", "note"]
    if not all(row["accepted answers"] for row in rows):
        asked.append("better answer")
    longest = {name: max(len(row.get(name, "")) for row in rows) for name in _WIDTHS}
    columns = [
        (name, start)
        for name in _WIDTHS
        for start in range(0, max(longest[name], name in asked), _CELL)
    ]
    sheet = book.add_worksheet(CASES)
    plain = {"num_format": "@", "valign": "top", "text_wrap": True}
    text, blank = book.add_format(plain), book.add_format({**plain, "bg_color": "#FFF8DC"})
    bold = book.add_format({"bold": True, "bottom": 1})
    for place, (name, start) in enumerate(columns):
        sheet.set_column(place, place, _WIDTHS[name], blank if name in asked else text)
        sheet.write_string(0, place, f"{name} (from {start + 1})" if start else name, bold)
    for number, row in enumerate(rows, 1):
        for place, (name, start) in enumerate(columns):
            if piece := row.get(name, "")[start : start + _CELL]:
                sheet.write_string(number, place, _as_text(piece), text)
    decision = columns.index(("decision", 0))
    choice = {"validate": "list", "source": list(DECISIONS), "error_type": "warning"}
    sheet.data_validation(1, decision, len(rows), decision, choice)
    sheet.freeze_panes(1, 0)


def _write_instructions(book: Any, guidelines: str) -> None:
    sheet = book.add_worksheet("Instructions")
    sheet.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
    own = ["", "This dataset's guidelines:", *guidelines.splitlines()] if guidelines else []
    for number, line in enumerate([*_HOW_TO, *own]):
        sheet.write_string(number, 0, _as_text(line[:_CELL]))


def _as_text(text: str) -> str:
    """XlsxWriter 3.2 copies text that looks like its own rich text into the file unescaped."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
