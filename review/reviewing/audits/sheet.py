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
from review.ledger.scorecards.aspects import Aspect, column_key
from review.ledger.scorecards.cards import card_of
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
    "case": 12,
}
_CELL = 16_000  # half of what Excel holds, since an emoji counts twice
_REPLIES = {
    "yes_no": "Write yes or no.",
    "scale": "Write one of: {}.",
    "one_of": "Write one of: {}.",
    "any_of": "Write any of these, with semicolons between them, or none: {}.",
    "text": "Write in your own words.",
    "spans": 'Write [{{"label": "…", "text": "the words"}}], or none. The labels: {}.',
}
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
    file, aspects = io.BytesIO(), card_of(audit.dataset_id).aspects
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        _write_cases(book, rows, aspects)
        _write_instructions(book, audit.dataset.guidelines, aspects)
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


def _write_cases(book: Any, rows: list[dict[str, str]], aspects: Sequence[Aspect]) -> None:
    # What to fill in, each with the replies to choose from.
    asked: dict[str, Sequence[Any]] = {"decision": DECISIONS}
    asked |= {aspect.name: _choices(aspect) for aspect in aspects}
    asked |= {} if all(row["accepted answers"] for row in rows) else {"better answer": ()}
    asked |= {"note": ()}
    longest = {name: max(len(row[name]) for row in rows) for name in _WIDTHS}
    *shown, case = [(name, start) for name in _WIDTHS for start in range(0, longest[name], _CELL)]
    sheet = book.add_worksheet(CASES)
    plain = {"num_format": "@", "valign": "top", "text_wrap": True}
    text, blank = book.add_format(plain), book.add_format({**plain, "bg_color": "#FFF8DC"})
    bold, taken = book.add_format({"bold": True, "bottom": 1}), set(map(column_key, asked))
    places = [*enumerate(shown), (len(shown) + len(asked), case)]
    for place, (name, start) in places:
        sheet.set_column(place, place, _WIDTHS[name], text)
        # An aspect may be called `passages`, and its column must not be taken for this one.
        header = f"{name} (from {start + 1})" if start or column_key(name) in taken else name
        sheet.write_string(0, place, header, bold)
    for place, (name, choices) in enumerate(asked.items(), len(shown)):
        sheet.set_column(place, place, 15 if choices else 30, blank)
        sheet.write_string(0, place, name, bold)
        if choices:
            choice = {"validate": "list", "source": list(choices), "error_type": "warning"}
            sheet.data_validation(1, place, len(rows), place, choice)
    for number, row in enumerate(rows, 1):
        for place, (name, start) in places:
            if piece := row[name][start : start + _CELL]:
                sheet.write_string(number, place, _as_text(piece), text)
    sheet.freeze_panes(1, 0)


def _choices(aspect: Aspect) -> Sequence[str]:
    """Excel's list holds 255 characters, parted by commas."""
    values = ["yes", "no"] if aspect.kind == "yes_no" else list(map(str, aspect.values))
    fits = len(",".join(values)) < 255 and not set("".join(values)) & set(',"')
    return values if fits and aspect.kind in ("yes_no", "scale", "one_of") else ()


def _write_instructions(book: Any, guidelines: str, aspects: Sequence[Aspect]) -> None:
    sheet = book.add_worksheet("Instructions")
    sheet.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
    marks = ["", "Also answer these, each in its column:", *map(_how_to_mark, aspects)]
    own = ["", "This dataset's guidelines:", *guidelines.splitlines()] if guidelines else []
    for number, line in enumerate([*_HOW_TO, *(marks if aspects else ()), *own]):
        sheet.write_string(number, 0, _as_text(line[:_CELL]))


def _how_to_mark(aspect: Aspect) -> str:
    how = _REPLIES[aspect.kind].format("; ".join(map(str, aspect.values)))
    when = " Only for incorrect answers." * (aspect.when == "incorrect")
    return f"{aspect.name}: {aspect.question} {how}{when}"


def _as_text(text: str) -> str:
    """XlsxWriter 3.2 copies text that looks like its own rich text into the file unescaped."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
