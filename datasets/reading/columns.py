"""Which column fills which field: the user's word first, then the layout, then the names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase

from .cells import dig, is_blank
from .faults import listed, quoted
from .fields import BY_NAME, bare, field_named, fields_for
from .model_columns import model_columns
from .rows import Purpose, Question
from .tables import Record, Table

_OPTION_PREFIXES = ("", "option", "choice", "opt", "op", "ending", "answer", "answeroption")
SEVERAL_COLUMNS = ("choices", "references", "incorrect_references", "response")
# In a run these as often hold a grade or an explanation, so they count only beside options.
_WEAK_REFERENCES = ("key", "label", "correct", "solution")
_REQUIRED: dict[Purpose, list[tuple[str, ...]]] = {
    Purpose.TASKS: [("input_text",), ("expected_output", "references")],
    Purpose.RUN: [("input_text",), ("expected_output", "references"), ("response",)],
    Purpose.RESPONSES: [("task_id", "input_text"), ("response",)],
    Purpose.DECISIONS: [("task_id",), ("decision",)],
}
_WORDS = {
    "task_id": "the task's id",
    "input_text": "the question",
    "expected_output": "the reference",
    "response": "the response",
    "choices": "the options",
}


@dataclass(slots=True)
class Plan:
    columns: dict[str, list[str]] = field(default_factory=dict)  # by field
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def mapping(self) -> dict[str, str]:
        return {name: ",".join(columns) for name, columns in self.columns.items() if columns}

    @property
    def taken(self) -> set[str]:
        return {column for columns in self.columns.values() for column in columns}

    def one(self, name: str) -> str | None:
        return next(iter(self.columns.get(name, ())), None)


def plan_columns(
    table: Table, head: list[Record], purpose: Purpose, given: Mapping[str, str]
) -> Plan:
    plan = Plan()
    _take_given(plan, table, head, purpose, given)
    settled = set(plan.columns)
    for name, column in table.mapping.items():
        if name not in plan.columns and column not in plan.taken:
            plan.columns[name] = [column]
    if purpose is not Purpose.DECISIONS:
        _take_series(plan, table.columns)
    for known in fields_for(purpose):
        if known.name not in plan.columns and known.name != "run":
            _take_by_name(plan, known.name, table.columns, head, purpose)
    if purpose is not Purpose.DECISIONS:
        _take_by_near_name(plan, table.columns)
    if purpose in (Purpose.RUN, Purpose.RESPONSES) and "response" not in plan.columns:
        _find_responses(plan, table.columns, head, purpose)
    _ask_for_missing(plan, table, purpose)
    _note_rivals(plan, table.columns, head, settled | set(table.mapping))
    renamed = [
        f"{_WORDS.get(name, name)} from {listed(columns)}"
        for name, columns in plan.columns.items()
        if name not in settled and columns and [bare(c) for c in columns] != [bare(name)]
    ]
    if renamed:
        plan.notes.insert(0, "Took " + "; ".join(renamed))
    return plan


def path_of(column: str) -> list[str | int]:
    """`output.choices[0].text` as steps."""
    steps = re.findall(r"[^.\[\]]+", column)
    return [int(step) if re.fullmatch(r"[0-9]{1,9}", step) else step for step in steps]


def _take_given(
    plan: Plan, table: Table, head: list[Record], purpose: Purpose, given: Mapping[str, str]
) -> None:
    names = [known.name for known in fields_for(purpose)]
    for word, wanted in given.items():
        name = next((n for n in names if bare(word) in BY_NAME[n].column_names), None)
        if name is None:
            text = f"there is no field {quoted(word)}. The fields are {', '.join(names)}."
            plan.questions.append(Question("column", text))
            continue
        columns = _columns_named(wanted, table.columns, head) if wanted else []
        if columns is None:
            text = f"there is no column {quoted(wanted)}. The columns are {listed(table.columns)}."
            plan.questions.append(Question("column", text, name))
        elif len(columns) > 1 and name not in SEVERAL_COLUMNS:
            plan.questions.append(
                Question("column", f"{name} takes one column, not several.", name)
            )
        plan.columns[name] = columns or []


def _columns_named(wanted: str, columns: list[str], head: list[Record]) -> list[str] | None:
    """One column, or several joined by commas. A column's own name may hold commas too."""
    found, parts = [], wanted.split(",")
    while parts:
        for length in range(len(parts), 0, -1):
            if column := _column_named(",".join(parts[:length]), columns, head, length == 1):
                found.append(column)
                parts = parts[length:]
                break
        else:
            return None
    return list(dict.fromkeys(found))


def _column_named(name: str, columns: list[str], head: list[Record], loosely: bool) -> str | None:
    if name in columns or name.strip() in columns:
        return name if name in columns else name.strip()
    if not loosely or not bare(name):
        return None
    if any(dig(record, *path_of(name)) is not None for record in head):
        return name
    return next((column for column in columns if bare(column) == bare(name)), None)


def _take_series(plan: Plan, columns: list[str]) -> None:
    """Options in columns A to D or choice0 to choice3; references in reference_1, reference_2."""
    free = {bare(column): column for column in columns if column not in plan.taken}
    named = {field_named(column) for column in columns}
    if "choices" not in plan.columns and "choices" not in named:
        for prefix in _OPTION_PREFIXES:
            series = _series(free, prefix, numbered=prefix not in ("", "answer"))
            if len(series) >= (3 if prefix == "answer" else 2):
                plan.columns["choices"] = series
                break
    if "references" not in plan.columns and "references" not in named:
        for prefix in ("reference", "ref", "acceptedanswer", "alias"):
            if len(series := _series(free, prefix, numbered=True)) > 1:
                plan.columns["references"] = series
                break


def _series(free: dict[str, str], prefix: str, *, numbered: bool) -> list[str]:
    numbers = [str(number) for number in range(100)]
    for suffixes in (ascii_lowercase, numbers, numbers[1:]) if numbered else (ascii_lowercase,):
        series = []
        for suffix in suffixes:
            if prefix + suffix not in free:
                break
            series.append(free[prefix + suffix])
        if series:
            return series
    return []


def _take_by_name(
    plan: Plan, name: str, columns: list[str], head: list[Record], purpose: Purpose
) -> None:
    names = BY_NAME[name].column_names
    if name == "expected_output" and not any(field_named(c) == "choices" for c in columns):
        weak = () if plan.one("choices") else _WEAK_REFERENCES
        names = [n for n in names if n not in weak or (purpose is Purpose.TASKS and n != "correct")]
        if any(field_named(c) == "references" and bare(c) != "aliases" for c in columns):
            names = [n for n in names if n not in weak]
    if name == "decision" and "verdict_source" in columns:
        names.remove("verdict")  # an export's verdicts are mostly the metric's, not a person's
    taken = plan.taken
    found = [column for column in columns if bare(column) in names and column not in taken]
    if not found:
        return
    found.sort(key=lambda column: (column != name, names.index(bare(column))))
    best = found[0]
    if bare(best) != bare(name):
        best = next((column for column in found if _mostly_filled(column, head)), best)
    plan.columns[name] = [best]
    if f"{best} (2)" in columns:
        text = (
            f"two columns are named {quoted(best)}. Rename one, or choose with "
            f"--map {name}={quoted(best)} or --map {name}={quoted(best + ' (2)')}."
        )
        plan.questions.append(Question("column", text, name))


def _take_by_near_name(plan: Plan, columns: list[str]) -> None:
    """`Question (EN)`, `Expected answer(s)`, and `A` beside `Q`, where nothing else will do."""
    for name in ("input_text", "expected_output"):
        if name in plan.columns or (name == "expected_output" and "references" in plan.columns):
            continue
        names = [n for n in BY_NAME[name].column_names if n not in ("answer", *_WEAK_REFERENCES)]
        near = [c for c in columns if "(" in c and bare(c.partition("(")[0]) in names]
        if name == "expected_output":
            near += [
                c for c in columns if bare(c) == "a" and bare(plan.one("input_text") or "") == "q"
            ]
        if len(near) == 1 and near[0] not in plan.taken:
            plan.columns[name] = near


def _mostly_filled(column: str, head: list[Record]) -> bool:
    return 2 * sum(not is_blank(record.get(column)) for record in head) > len(head)


def _find_responses(plan: Plan, columns: list[str], head: list[Record], purpose: Purpose) -> None:
    """`answer` is the response where another column is the reference, or there is no question."""
    answer = next((c for c in columns if bare(c) == "answer"), None)
    if answer and answer == plan.one("expected_output"):
        references = bare(plan.one("references") or "")
        has_reference = references and "alias" not in references and not plan.one("choices")
        lacks_task = purpose is Purpose.RESPONSES and not plan.one("input_text")
        if lacks_task or (has_reference and references.startswith(("gro", "gold", "exp"))):
            del plan.columns["expected_output"]
    free = [column for column in columns if column not in plan.taken]
    if answer in free:
        plan.columns["response"] = [answer]
        return
    reference = plan.one("expected_output") or plan.one("references")
    if found := model_columns(free, head, reference):
        plan.columns["response"] = found
        if len(found) > 1:
            plan.notes.append(
                "Each column of responses is one run; --map response=COLUMN,COLUMN chooses others"
            )


def _note_rivals(plan: Plan, columns: list[str], head: list[Record], settled: set[str]) -> None:
    taken = plan.taken
    for column in columns:
        name = field_named(column) or ""
        used = plan.one(name)
        in_doubt = name in _WORDS and used and name not in settled and bare(used) != bare(name)
        if in_doubt and column not in taken and _mostly_filled(column, head):
            plan.notes.append(
                f"{quoted(column)} could hold {_WORDS[name]} too; --map {name}=COLUMN chooses"
            )


def _ask_for_missing(plan: Plan, table: Table, purpose: Purpose) -> None:
    asked = {question.field for question in plan.questions}
    only_responses = plan.one("response") and not plan.one("input_text") and plan.one("task_id")
    for group in _REQUIRED[purpose]:
        name = group[0]
        if asked.intersection(group) or any(plan.one(member) for member in group):
            continue
        what = _WORDS.get(name, f"the {name}")
        if group == ("task_id", "input_text"):
            what += " or the question"
        text = (
            f"no column holds {what} ({name}). The columns are {listed(table.columns)}. "
            f"Name it with --map {name}=COLUMN."
        )
        if only_responses and name == "input_text":
            text += " A file of ids and responses goes into an existing dataset, with --dataset."
        plan.questions.append(Question("column", text, name))
